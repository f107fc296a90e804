package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/render"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// memoryBytes is the --memory of these tests. They take time in proportion to it.
const memoryBytes = 160 << 20

// load is a kind of input, which is made at any size from largest down.
type load struct {
	name    string
	largest int
	// options are sent to the computations that take them.
	options map[string]string
	items   func(size int) []rig.File
}

var loads = []load{
	{"many items with long names", 64_000, map[string]string{
		"k": "1000", "top": "100", "sample": "100", "max_pairs": "2000000", "labels": "folder",
	}, func(count int) []rig.File {
		items, padding := make([]rig.File, count), strings.Repeat("<'& ", 15)
		for i := range items {
			// Each item has its label for a folder, and all are much alike.
			items[i].Name = fmt.Sprintf("%s%d/%s%d", padding, i%200, padding, i)
			items[i].Data = fmt.Appendf(nil, "much the same text as the others, but for %d", i)
		}
		return items
	}},
	{"a few large items", 16 << 20, map[string]string{"points": "2", "labels": "folder"}, func(size int) []rig.File {
		text := longText()[:size]
		return []rig.File{{Name: "a/1", Data: text}, {Name: "a/2", Data: text[1:]}, {Name: "b/3", Data: text[2:]}}
	}},
}

var longText = sync.OnceValue(func() []byte { return testkit.Text(1, 16<<20) })

// probe sends one computation, under one load, to a server.
type probe struct {
	t           *testing.T
	server      *rig.Process
	computation *compute.Computation
	load        load
}

// body gives the items the role that the computation has for them.
func (p probe) body(size int) rig.Body {
	items := p.load.items(size)
	parts := []role.Role{role.X, role.Y}
	for _, many := range []role.Role{role.Items, role.Corpus} {
		if p.computation.Takes(many) {
			parts = slices.Repeat([]role.Role{many}, len(items))
		}
	}
	items = items[:min(len(items), len(parts))]
	for i := range items {
		items[i].Part = parts[i].Part
	}
	return rig.Form(items...)
}

func (p probe) path(format string) string {
	query := url.Values{"format": {format}}
	for _, option := range p.computation.AllOptions() {
		if name := option.Spec().Name; p.load.options[name] != "" {
			query.Set(name, p.load.options[name])
		}
	}
	return "/v1/" + p.computation.Name + "?" + query.Encode()
}

// firstAdmitted tries smaller and smaller sizes, and returns the first that is not refused as too large.
func (p probe) firstAdmitted(size int, factor float64, send func(rig.Body) error) int {
	for ; size > 2; size = int(float64(size) * factor) {
		err := send(p.body(size))
		if refusal, ok := errors.AsType[rig.Refusal](err); ok && refusal.Status == http.StatusRequestEntityTooLarge {
			continue
		}
		if err != nil {
			p.t.Fatalf("at %d: %v", size, err)
		}
		return size
	}
	p.t.Fatal("nothing was admitted")
	return 0
}

func (p probe) checkPeak(what string, size int) {
	peak := p.server.PeakBytes()
	p.t.Logf("%s at %d: the peak so far is %d MiB", what, size, peak>>20)
	if peak > memoryBytes {
		p.t.Fatalf("%s took the server past its %d MiB", what, memoryBytes>>20)
	}
}

// direct returns the size that the default format admits.
func (p probe) direct() (largest int) {
	const fine = 0.9
	for i, format := range render.Served(p.computation.Name) {
		send := func(body rig.Body) error {
			return p.server.Stream(io.Discard, http.MethodPost, p.path(format.Name), body)
		}
		if i == 0 {
			largest = p.firstAdmitted(p.load.largest, 0.5, send)
			if largest < p.load.largest {
				largest = p.firstAdmitted(2*largest, fine, send)
			}
			p.checkPeak(format.Name, largest)
		} else {
			p.checkPeak(format.Name, p.firstAdmitted(largest, fine, send))
		}
	}
	return largest
}

// findsItsNeedsLate has the computations whose memory depends on what their work finds: a vocabulary, or close pairs.
// They reserve it as they go, so a job of theirs may be refused after it was accepted.
var findsItsNeedsLate = map[*compute.Computation]bool{compute.Classify: true, compute.Groups: true}

// asJob checks that a job that is accepted succeeds, and that its result can be read.
func (p probe) asJob(size int) {
	var job string
	size = p.firstAdmitted(size, 0.9, func(body rig.Body) (err error) {
		if job, err = p.server.Submit(p.path(""), body); err != nil {
			return err
		}
		events, err := p.server.Get(job + "/events")
		if findsItsNeedsLate[p.computation] && bytes.Contains(events, []byte(`"code":"memory_limit"`)) {
			return rig.Refusal{Status: http.StatusRequestEntityTooLarge}
		}
		return err
	})
	for i, format := range render.Served(p.computation.Name) {
		err := p.server.Stream(io.Discard, http.MethodGet, job+"/result?format="+format.Name, rig.Body{})
		// A format that the job was not sent with may need more memory than there is.
		if refusal, _ := errors.AsType[rig.Refusal](err); i == 0 || refusal.Status != http.StatusRequestEntityTooLarge {
			must(p.t, err)
		}
		p.checkPeak("a job as "+format.Name, size)
	}
}

func TestTheLargestInputOfEachComputationAndFormatStaysInsideMemory(t *testing.T) {
	if runtime.GOOS != "linux" || testing.Short() {
		t.Skip("this is long, and reads the peak from /proc")
	}
	for _, computation := range compute.All {
		t.Run(computation.Name, func(t *testing.T) {
			server := start(t, t.TempDir(), "--memory", strconv.Itoa(memoryBytes), "--workers", "2")
			for _, load := range loads {
				t.Log(load.name)
				p := probe{t, server, computation, load}
				p.asJob(p.direct())
			}
		})
	}
}

func gzipFile(part, name string, write func(io.Writer)) rig.Body {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	write(writer)
	writer.Close()
	return rig.Form(rig.File{Part: part, Name: name + ".gz", Data: packed.Bytes()})
}

func tableOfLongNames(part string, rows int, padding string) rig.Body {
	return gzipFile(part, "table.csv", func(w io.Writer) {
		fmt.Fprintln(w, "name,text")
		for i := range rows {
			fmt.Fprintf(w, "%d%s,text number %[1]d\n", i, padding)
		}
	})
}

func matrixWith(key, opening, entry string, count int, closing string) rig.Body {
	return gzipFile("matrix", "matrix.json", func(w io.Writer) {
		fmt.Fprintf(w, `{"names": ["a", "b"], "distances": [[0, 1], [1, 0]], %q: %s`, key, opening)
		fmt.Fprint(w, strings.Repeat(entry, count), closing, "}")
	})
}

func TestSmallRequestsThatAskForMuchStayInsideMemory(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this reads the peak from /proc")
	}
	server, padding := start(t, t.TempDir(), "--memory", strconv.Itoa(memoryBytes)), strings.Repeat("<", 4000)
	const queuedAudit = "audit?sample=60&codec=bzip2" // slow enough to be queued
	for _, c := range []struct {
		what, path string
		body       rig.Body
		// asCall and asJob are the codes of the refusals, if any.
		asCall, asJob string
	}{
		{"250 MB of neighbours", "search?k=1000", tableOfLongNames("corpus_files", 250, padding), "", "memory_limit"},
		{"a task of 13 MB", queuedAudit, tableOfLongNames("files", 2400, padding), "", ""},
		{"a task of 27 MB", queuedAudit, tableOfLongNames("files", 5000, padding), "", "memory_limit"},
		{
			"empty warnings", "tree", matrixWith("warnings", "[", "{},", 500_000, "{}]"), "too_many_items",
			"too_many_items",
		},
		{
			"a long warning", "tree", matrixWith("warnings", `[{"message": "`, "é", 2<<20, `"}]`), "name_too_long",
			"name_too_long",
		},
	} {
		callErr := server.Stream(io.Discard, http.MethodPost, "/v1/"+c.path, c.body)
		job, jobErr := server.Submit("/v1/"+c.path, c.body)
		if jobErr == nil {
			_, err := server.Await(job)
			must(t, err)
		}
		// A job that is quicker to compute than to store is computed at once, as a call is.
		jobAsExpected := codeOf(jobErr) == c.asJob || codeOf(jobErr) == c.asCall
		if codeOf(callErr) != c.asCall || !jobAsExpected || server.PeakBytes() > memoryBytes {
			t.Errorf("%s: %v; as a job, %v; the peak is %d MiB", c.what, callErr, jobErr, server.PeakBytes()>>20)
		}
	}
}

func TestAFormatThatCannotFitIsRefusedBeforeTheWork(t *testing.T) {
	server, body := start(t, t.TempDir(), "--memory", strconv.Itoa(memoryBytes)), tableOfLongNames("files", 1100, "")
	_, err := server.Post("/v1/matrix?format=svg", body)
	if work, _ := server.Metric("ncd_codec_input_bytes_total"); codeOf(err) != "memory_limit" || work != 0 {
		t.Errorf("%v, after %v bytes were compressed", err, work)
	}
	must(t, server.Stream(io.Discard, http.MethodPost, "/v1/matrix?format=npy", body))
}

// codeOf returns a refusal's code, the text of any other error, and nothing for nil.
func codeOf(err error) string {
	var problem api.Problem
	if refusal, ok := errors.AsType[rig.Refusal](err); ok && json.Unmarshal([]byte(refusal.Body), &problem) == nil {
		return problem.Code
	}
	if err != nil {
		return err.Error()
	}
	return ""
}
