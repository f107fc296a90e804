package handlers

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

const (
	twoTexts   = `{"x": {"text": "a"}, "y": {"text": "b"}}`
	threeTexts = `{"items": [{"text": "a"}, {"text": "b"}, {"text": "c"}]}`
)

var badJSON = []struct {
	path, body string
	status     int
	code, word string
}{
	{"ncd", `{"x": {"text": "a"}}`, 400, "missing_input", "y is missing"},
	{"ncd", ``, 400, "missing_input", "x is missing"},
	{"ncd", ` `, 400, "broken_json", "blank"},
	{"ncd", `{"x": {"text": "a"}, "y": `, 400, "broken_json", "byte"},
	{"ncd", twoTexts + `{}`, 400, "broken_json", "goes on"},
	{"ncd", `{"x": {"text": "a"}, "x": {"text": "b"}}`, 400, "broken_json", "duplicate"},
	{"ncd", "{\"x\": {\"text\": \"\xff\"}}", 400, "broken_json", "UTF-8"},
	{"ncd", `[]`, 400, "bad_json", "an object"},
	{"ncd", `{"x": "notes.txt"}`, 400, "bad_json", "/x must be an input"},
	{"ncd", `{"x": {"text": "a", "ref": "c/a"}}`, 400, "bad_json", "exactly one"},
	{"ncd", `{"x": {"url": "a"}}`, 400, "bad_json", "/x/url"},
	{"ncd", `{"codec": ` + strings.Repeat("[", 100_000), 400, "bad_json", "/codec"},
	{"tree", `{"matrix": ` + strings.Repeat("[", 100_000), 400, "broken_json", "depth"},
	{"ncd", `{"x": {"base64": "a*b"}}`, 400, "broken_base64", "/x/base64"},
	{"ncd", threeTexts, 400, "unexpected_input", "x, y"},
	{"ncd", `{"x": {"ref": "a"}, "y": {"text": "b"}}`, 400, "bad_ref", "CORPUS/NAME"},
	{"ncd", `{"x": {"ref": "sha256:12"}, "y": {"text": "b"}}`, 400, "bad_ref", "64 hex"},
	{"ncd", `{"x": {"ref": "d/a"}, "y": {"text": "b"}}`, 404, "unknown_corpus", `"d"`},
	{"ncd", `{"x": {"ref": "c/../a"}, "y": {"text": "b"}}`, 404, "unknown_object", "../a"},
	{"ncd?codec=rar", twoTexts, 400, "unknown_codec", "mix, gzip"},
	{"ncd?codec=gzip:0", twoTexts, 400, "unknown_level", "1 to 9"},
	{"ncd?codec=gzip,mix", twoTexts, 400, "bad_option", "one codec"},
	{"ncd?codec=,", twoTexts, 400, "bad_option", "codec"},
	{"ncd?codex=gzip", twoTexts, 400, "unknown_option", "codex"},
	{"ncd?codec=gzip&codec=s2", twoTexts, 400, "conflicting_option", "codec"},
	{"ncd?codec=gzip", `{"codec": "s2"}`, 400, "conflicting_option", "codec"},
	{"ncd?formula=median", twoTexts, 400, "bad_option", "max, classic"},
	{"ncd?overhead=NaN", twoTexts, 400, "bad_option", "overhead"},
	{"ncd?overhead=-500", twoTexts, 422, "bad_overhead", "-500"},
	{"ncd?format=svg", twoTexts, 400, "bad_option", "json"},
	{"ncd?codec=%zz", twoTexts, 400, "bad_query", "%zz"},
	{"sweep?points=5000", twoTexts, 413, "too_many_points", "4096"},
	{"sweep?step=1", `{"corpus": "c"}`, 413, "too_many_points", "4096"},
	{"sweep?points=many", twoTexts, 400, "bad_option", "points"},
	{"sweep?points=3&step=3", twoTexts, 400, "conflicting_option", "only one"},
	{"sweep?lengths=1,x", twoTexts, 400, "bad_option", "lengths"},
	{"sweep?edits=2", twoTexts, 400, "bad_option", "0 to 1"},
	{"sweep?edits=0.1", twoTexts, 400, "conflicting_option", "edits"},
	{"audit", `{"items": [{"text": "a"}, {"text": "b"}]}`, 422, "too_few_items", "at least 3"},
	{"explain?window=0", twoTexts, 400, "bad_option", "from 1"},
	{"explain", `{"x": {"ref": "c/a"}}`, 413, "too_long_to_explain", "256"},
	{"matrix", `{"items": [{"text": "a", "name": "n"}, {"text": "b", "name": "n"}]}`, 422, "doubled_name", "1 and 2"},
	{"matrix?corpus=c", threeTexts, 400, "doubled_input", `"c"`},
	{"matrix?against=c&format=phylip", threeTexts, 400, "bad_option", "square"},
	{"matrix?against=c&condensed=true", threeTexts, 400, "bad_option", "condensed"},
	{"tree", `{"items": [{"text": "a"}]}`, 422, "too_few_items", "at least 2"},
	{"search", threeTexts, 400, "missing_input", "corpus"},
	{"search?corpus=c", ``, 422, "too_few_items", "leave-one-out"},
	{"nothing", ``, 404, "unknown_endpoint", "/docs"},
	{"codecs", ``, 405, "wrong_method", "GET"},
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	mounted, folder := mounting(t, "c", map[string][]byte{"a": testkit.Text(1, 5000)})
	s := newTestServer(t, mounted)
	for _, c := range badJSON {
		r := s.postJSON("/v1/"+c.path, c.body)
		r.refused(c.status, c.code, c.word)
		if bytes.Contains(r.body, []byte(folder)) {
			t.Errorf("%s shows a path: %s", c.path, r.body)
		}
	}

	x, y, packed := part{"x", "x", []byte("a")}, part{"y", "y", []byte("b")}, gzipped(testkit.Text(1, 5000))
	s.upload("/v1/ncd", x, x, y).refused(400, "doubled_input", "x")
	s.upload("/v1/ncd", x, y, part{"y_ref", "", []byte("c/a")}).refused(400, "doubled_input", "y")
	s.upload("/v1/ncd", x, part{"file", "y", nil}).refused(400, "unknown_part", "file")
	if r := s.upload("/v1/ncd", x, part{"y", "cut.gz", packed[:len(packed)/2]}); r.status != 422 ||
		!bytes.Contains(r.body, []byte("cut.gz")) {
		t.Errorf("a cut-off gzip file: %d %s", r.status, r.body)
	}
	body, mediaType := form(x, y)
	for _, length := range []int{10, body.Len() - 10, body.Len() - 68} {
		s.send(http.MethodPost, "/v1/ncd", bytes.NewReader(body.Bytes()[:length]), "Content-Type",
			mediaType).refused(400, "broken_form")
	}
	s.postJSON("/v1/ncd", twoTexts, "Content-Type", "text/plain").refused(415, "unsupported_type", "text/plain")
	s.postJSON("/v1/ncd", twoTexts, "Content-Type", "application/x-www-form-urlencoded").refused(415,
		"unsupported_type", "--json")
	eventually(t, "all memory is given back", func() bool { return s.Engine.Pool.AdmittedBytes() == 0 })
}

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestLimitsAreNamed(t *testing.T) {
	s := newTestServer(t, func(c *engine.Config, _ *Config) {
		c.Limits = engine.Limits{
			ObjectBytes: 1 << 20, RequestBytes: 4 << 20, Items: 10, DirectWork: time.Second, JobWork: time.Hour,
		}
	})
	y, large := part{"y", "y", nil}, make([]byte, 1<<20+1)
	s.pair(large[1:], nil, "")
	s.upload("/v1/ncd", part{"x", "big", large}, y).refused(413, "object_too_large", "big", "1 MiB")
	s.postJSON("/v1/ncd", `{"x": {"text": "`+strings.Repeat("a", len(large))+`"}}`).refused(413, "object_too_large")
	s.upload("/v1/ncd", part{"x", "bomb", gzipped(large)}, y).refused(413, "object_too_large", "bomb",
		"--max-object-size")
	s.upload("/v1/ncd", part{"x", "x", make([]byte, 5<<20)}).refused(413, "request_too_large", "4 MiB")
	s.send(http.MethodPost, "/v1/ncd", endless{}, "Content-Type", "application/json").refused(413, "request_too_large")
	s.upload("/v1/matrix", asParts("files", make([][]byte, 11))...).refused(413, "too_many_items", "10")
	s.upload("/v1/sweep?codec=bzip2&points=100", part{"x", "x", large[1:]}).refused(413, "too_much_work",
		"Prefer: respond-async")

	tight := newTestServer(t, func(c *engine.Config, _ *Config) { c.Pool.MemoryBytes = 1 << 20 })
	tight.upload("/v1/ncd", part{"x", "x", large}, y).refused(413, "memory_limit", "--memory")
}

func FuzzRequestBodies(f *testing.F) {
	const multipartType = "multipart/form-data; boundary=b"
	for _, c := range badJSON {
		if len(c.body) < 1000 {
			f.Add(c.body, false)
		}
	}
	f.Add("--b\r\nContent-Disposition: form-data; name=\"files\"; filename=\"a\"\r\n\r\n"+
		">a\nACGT\n>b\nACGA\n\r\n--b--\r\n", true)
	f.Add(`{"matrix": {"names": ["a", "b"], "distances": [[0, 1], [1, 0]]}, "format": "newick"}`, false)
	handler, err := New(Config{
		Logger: slog.New(slog.DiscardHandler), Registry: prometheus.NewRegistry(), StallTimeout: time.Second,
		Engine: engine.New(engine.Config{
			Pool: pool.Config{Workers: 1, MemoryBytes: 256 << 20, Queue: 64},
			Limits: engine.Limits{
				ObjectBytes: 1 << 20, RequestBytes: 1 << 20, Items: 100, DirectWork: time.Second, JobWork: time.Second,
			},
		}),
	})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, body string, isForm bool) {
		for _, computation := range compute.All {
			kind := computation.Name
			request := httptest.NewRequest(http.MethodPost, "http://localhost/v1/"+kind, strings.NewReader(body))
			answer := httptest.NewRecorder()
			request.Header.Set("Content-Type", "application/json")
			if isForm {
				request.Header.Set("Content-Type", multipartType)
			}
			handler.ServeHTTP(answer, request)
			if text, _ := io.ReadAll(answer.Body); !slices.Contains([]int{200, 400, 404, 413, 422}, answer.Code) {
				t.Errorf("%s: %d %s", kind, answer.Code, text)
			}
		}
	})
}
