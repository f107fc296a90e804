package handlers

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/render"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

var writeFormat = flag.Bool("write-format", false, "write the sample databases of a new store.Format")

// sample is what a sample database answered when it was written. Later releases may add to the answers, and no more.
type sample struct {
	JSON    map[string]any    `json:"json"`
	SHA256  map[string]string `json:"sha256"`
	HalfRun string            `json:"half_run_job"`
}

func samplePath(format int, where store.Config, suffix string) string {
	kind := "sqlite"
	if where.DatabaseURL != "" {
		kind = "postgres"
	}
	return filepath.Join("testdata", "format"+strconv.Itoa(format), kind+suffix)
}

func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	for format := 1; format <= store.Format; format++ {
		testdb.Each(t, func(t *testing.T, where store.Config) {
			if *writeFormat && format == store.Format {
				writeSample(t, where)
				return
			}
			rig(t, func(context.Context) error { return nil })
			restore(t, where, samplePath(format, where, ".gz"))
			var want sample
			answers, err := os.ReadFile(samplePath(format, where, ".json"))
			must(t, err)
			must(t, json.Unmarshal(answers, &want))
			s := newServerOn(t, where, 2)
			for path, value := range want.JSON {
				if got := decoded[any](s.get(path)); !includes(got, value) {
					t.Errorf("%s:\n%v\n%v", path, got, value)
				}
				if job, isResult := strings.CutSuffix(path, "/result"); isResult {
					checkOldResult(s, job)
				}
			}
			for path, digest := range want.SHA256 {
				if fmt.Sprintf("%x", sha256.Sum256(s.get(path).body)) != digest {
					t.Errorf("%s has changed", path)
				}
			}
			if !bytes.Equal(s.result(want.HalfRun), s.postJSON(riggedMatrix, "{}").body) {
				t.Error("the unfinished job differs from the direct call")
			}
		})
	}
}

// checkOldResult checks that a result comes in today's formats, and that a field that it lacked is not served as 0.
func checkOldResult(s *testServer, job string) {
	kind := s.job(job).Kind
	for _, format := range render.Served(kind) {
		s.get(job + "/result?format=" + format.Name).is(http.StatusOK)
	}
	if kind != "search" {
		return
	}
	if got := decoded[search.Result](s.get(job + "/result")); got.Scored != len(got.Results) || got.MacroF1 == nil {
		s.t.Errorf("%d labelled queries have the grades %+v", len(got.Results), got.Grades)
	}
	if labels := s.get(job + "/result?format=labels").body; bytes.Contains(labels, []byte(",0.0000,")) {
		s.t.Errorf("a winning label has no weight:\n%s", labels)
	}
}

func includes(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			if !includes(fields[name], value) {
				return false
			}
		}
		return fields != nil
	case []any:
		list, _ := got.([]any)
		for i := range min(len(list), len(want)) {
			if !includes(list[i], want[i]) {
				return false
			}
		}
		return len(list) == len(want)
	}
	return got == want
}

func restore(t *testing.T, where store.Config, file string) {
	packed, err := os.ReadFile(file)
	must(t, err)
	content, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	if where.DatabaseURL != "" {
		psql := exec.Command(testkit.Tool(t, "psql"), "-q", "-v", "ON_ERROR_STOP=1", where.DatabaseURL)
		psql.Stdin = content
		must(t, psql.Run())
		return
	}
	database, err := io.ReadAll(content)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(where.Folder, store.FileName), database, 0o600))
}

func writeSample(t *testing.T, where store.Config) {
	var g gate
	rig(t, g.pass)
	s := newServerOn(t, where, 2)
	s.importTexts("c", 8, 60)
	s.put("odd%20%C3%BC", "long", strings.Repeat("over one chunk ", 100_000))
	s.put("odd%20%C3%BC", "a%2Fb", "")
	s.send(http.MethodPatch, "/v1/corpora/odd%20%C3%BC/objects/a%2Fb?label=%E6%97%A5", nil).is(http.StatusOK)
	loose := s.send(http.MethodPost, "/v1/objects", strings.NewReader("by itself")).header.Get("Location")
	paths := []string{"/v1/corpora", "/v1/corpora/c", "/v1/corpora/c/objects", "/v1/corpora/odd%20%C3%BC/objects"}
	for _, call := range []string{
		"ncd", "explain", "sweep?points=2", "audit?sample=3", "matrix?", "matrix?condensed=true", "tree?", "search?k=1",
	} {
		body := `{"corpus": "c"}`
		if !strings.Contains(call, "?") {
			body = `{"x": {"text": "abab"}, "y": {"text": "aba"}}`
		}
		location := s.submit("/v1/"+call, body)
		s.result(location)
		paths = append(paths, location, location+"/result")
	}
	// Its numbers stay in its tiles' outputs. The sample has only their digest.
	s.importTexts("many", 200, 20)
	outlined := s.submit("/v1/matrix?corpus=many&formula=mean&overhead=-1&format=npy", "{}")
	s.result(outlined)
	s.delete("/v1/corpora/many")
	cancelled := s.submit(riggedMatrix, "{}")
	s.send(http.MethodPost, cancelled+"/cancel", nil)
	eventually(t, "the cancelled job stops", func() bool { return s.Engine.Pool.Busy() == 0 })
	g.rows.Store(5)
	written := sample{JSON: map[string]any{}, SHA256: map[string]string{}, HalfRun: s.submit(riggedMatrix, "{}")}
	eventually(t, "some tiles are done", func() bool { return s.job(written.HalfRun).Progress.Done > 8 })
	must(t, s.Jobs.Stop())
	must(t, s.Store.Transact(t.Context(), func(tx store.Tx) error {
		// The sample must never expire, nor wait for a worker of its own release, nor name the machine that wrote it.
		_, err := tx.SQL.Exec(`UPDATE jobs SET keep_for = 9000000000000, expires_at = changed_at + 9000000000000;
			UPDATE jobs SET changed_at = 0 WHERE state = 'running';
			UPDATE river_job SET attempted_by = NULL; DELETE FROM river_leader; DELETE FROM workers;
			DELETE FROM river_notification`)
		return err
	}))
	for _, path := range append(paths, cancelled) {
		written.JSON[path] = decoded[any](s.get(path))
	}
	for _, path := range []string{
		loose, outlined + "/result", "/v1/corpora/c/objects/1%2Ft7",
		"/v1/corpora/odd%20%C3%BC/objects/long", "/v1/corpora/odd%20%C3%BC/objects/a%2Fb",
	} {
		written.SHA256[path] = fmt.Sprintf("%x", sha256.Sum256(s.get(path).is(http.StatusOK).body))
	}
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(dump(t, where))
	packer.Close()
	answers, _ := json.Marshal(written)
	must(t, os.MkdirAll(filepath.Dir(samplePath(store.Format, where, "")), 0o755))
	must(t, os.WriteFile(samplePath(store.Format, where, ".gz"), packed.Bytes(), 0o644))
	must(t, os.WriteFile(samplePath(store.Format, where, ".json"), answers, 0o644))
}

func dump(t *testing.T, where store.Config) (database []byte) {
	var err error
	if where.DatabaseURL != "" {
		database, err = exec.Command(testkit.Tool(t, "pg_dump"), "--no-owner", where.DatabaseURL).Output()
	} else {
		file := filepath.Join(t.TempDir(), "backup")
		must(t, store.Backup(t.Context(), where.Folder, file))
		database, err = os.ReadFile(file)
	}
	must(t, err)
	return database
}
