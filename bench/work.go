package main

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// work is one computation, which can be sent through every interface.
type work struct {
	kind, query string
	// inputs are x and y of a pair, and otherwise the items. Only a search has a corpus.
	inputs, corpus [][]byte
}

func (w work) with(query string) work {
	w.query += "&" + query
	return w
}

func (w work) path() string { return "/v1/" + w.kind + "?" + w.query }

func (w work) files() []rig.File {
	files := append(rig.Files("files", w.inputs), rig.Files("corpus_files", w.corpus)...)
	if w.kind == "ncd" || w.kind == "overlap" {
		files[0].Part, files[1].Part = "x", "y"
	}
	return files
}

// Each of these does what a user would have done beforehand, and returns the part that is timed.

func (w work) overHTTP(server *rig.Process) func() {
	body := rig.Form(w.files()...)
	return func() { check(server.Stream(io.Discard, http.MethodPost, w.path(), body)) }
}

func (w work) asJob(server *rig.Process) func() {
	body := rig.Form(w.files()...)
	return func() {
		job := must(server.Submit(w.path(), body))
		must(server.Get(job + "/events"))
		check(server.Stream(io.Discard, http.MethodGet, job+"/result", rig.Body{}))
	}
}

func (w work) asCommand(l *lab) func() {
	args, folder := []string{w.kind, "--format=json", "--output=" + os.DevNull}, l.writeFolder(w.inputs)
	for name, values := range must(url.ParseQuery(w.query)) {
		args = append(args, "--"+name+"="+values[0])
	}
	switch w.kind {
	case "ncd", "overlap":
		args = append(args, must(filepath.Glob(folder+"/*"))...)
	case "search":
		args = append(args, folder, "--corpus", l.writeFolder(w.corpus))
	default:
		args = append(args, folder)
	}
	return func() {
		command := exec.Command(l.program, args...)
		command.Env = rig.Environment()
		output, err := command.CombinedOutput()
		expect(err == nil, "%v: %s", err, output)
	}
}

// inEngine goes from bytes in memory to a result in memory.
func (w work) inEngine() func() {
	const plenty = 1 << 40
	computer := engine.New(engine.Config{
		Pool:   pool.Config{Workers: runtime.GOMAXPROCS(0), MemoryBytes: plenty},
		Limits: engine.Limits{ObjectBytes: plenty, RequestBytes: plenty, Items: plenty, DirectWork: time.Hour, JobWork: time.Hour},
	})
	request := engine.Request{Kind: w.kind, Options: options.Values{}, Sources: map[role.Role][]engine.Source{}}
	for name, values := range must(url.ParseQuery(w.query)) {
		request.Options[name] = values[0]
	}
	for _, file := range w.files() {
		r, _ := role.OfPart(file.Part)
		request.Sources[r] = append(request.Sources[r], engine.Source{Name: file.Name, Data: file.Data})
	}
	return func() {
		ticket := computer.Pool.Ticket()
		defer ticket.Close()
		must(computer.Compute(context.Background(), ticket, must(computer.Resolve(context.Background(), ticket, request))))
	}
}
