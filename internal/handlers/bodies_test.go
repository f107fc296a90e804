package handlers

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func gzipBody(data []byte) *bytes.Buffer {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data)
	writer.Close()
	return &packed
}

func TestAGzippedBodyIsTheSameBody(t *testing.T) {
	s := newTestServer(t, func(c *engine.Config, _ *Config) { c.Limits.RequestBytes = 4 << 20 })
	post := func(path, mediaType string, body io.Reader) reply {
		return s.send(http.MethodPost, path, body, "Content-Type", mediaType, "Content-Encoding", "gzip")
	}
	x, y := testkit.Text(1, 1_500_000), testkit.Text(2, 1000)
	want := s.pair(x, y, "codec=s2")
	body, mediaType := form(part{"x", "x", x}, part{"y", "y", y})
	packed := gzipBody(body.Bytes()).Bytes()
	if got := decoded[api.Distance](post("/v1/ncd?codec=s2", mediaType, bytes.NewReader(packed))); got.NCD != want.NCD {
		t.Errorf("%+v, want %+v", got, want)
	}
	decoded[api.Distance](post("/v1/ncd", "application/json", gzipBody([]byte(twoTexts))))
	if stored := decoded[api.StoredObject](post("/v1/objects", "text/plain",
		gzipBody(x))); stored.Ref != object.Sum(x).Ref() {
		t.Errorf("%+v", stored)
	}
	body, mediaType = form(part{"files", "a.txt", y})
	if imported := decoded[api.Import](post("/v1/corpora/c/import", mediaType,
		gzipBody(body.Bytes()))); imported.Bytes != 1000 {
		t.Errorf("%+v", imported)
	}

	post("/v1/objects", "text/plain", bytes.NewReader(packed[:len(packed)-4])).refused(400, "broken_body", "gzip")
	post("/v1/ncd", "application/json", strings.NewReader(twoTexts)).refused(400, "broken_body", "gzip")
	post("/v1/ncd", "application/json", gzipBody(make([]byte, 5<<20))).refused(413, "request_too_large",
		"--max-request-size")
	s.postJSON("/v1/ncd", twoTexts, "Content-Encoding", "br").refused(415, "unsupported_encoding", "gzip")
}

func TestJSONThatIsNoContentIsBounded(t *testing.T) {
	s, long := newTestServer(t), strings.Repeat("k", 1<<20)
	var keys strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&keys, `"k%d": null, `, i)
	}
	for body, code := range map[string]string{
		`{"` + long + `": 1}`:                                  "option_too_long",
		`{"codec": "` + long + `"}`:                            "option_too_long",
		`{"items": [{"name": "` + long + `"}]}`:                "option_too_long",
		`{"matrix": {"a": [{"` + long + `": 1}]}}`:             "option_too_long",
		`{"codec": [` + strings.Repeat(`"",`, 70_000) + `""]}`: "option_too_long",
		`{` + keys.String() + `"k": null}`:                     "too_many_options",
	} {
		s.postJSON("/v1/tree", body).refused(413, code)
	}
	s.postJSON("/v1/tree", `{"k": null, "k": null}`).refused(400, "broken_json", "/k", "duplicate")
	s.upload("/v1/tree", part{long, "", nil}).refused(413, "name_too_long")
}

func TestAMistakeInAMatrixInputIsNamed(t *testing.T) {
	s := newTestServer(t)
	s.postJSON("/v1/tree", `{"matrix": {"base64": "not base64!"}}`).refused(400, "broken_base64", "/matrix/base64")
	s.postJSON("/v1/tree", `{"matrix": {"text": "a", "title": "b"}}`).refused(400, "bad_json", "/matrix/title")
	decoded[api.Tree](s.postJSON("/v1/tree", `{"matrix" : {"names": ["a", "b"], "distances": [[0, 1], [1, 0]]} }`))
}

func TestAcceptPicksTheFormat(t *testing.T) {
	s := newTestServer(t)
	for accept, want := range map[string]string{
		"":                                       "application/json",
		"text/*":                                 "text/csv",
		"image/*, application/json;q=0.5":        "image/svg+xml",
		"text/*, text/csv;q=0":                   "text/html",
		"*/*, application/json;q=0":              "text/csv",
		"application/json;q=0":                   "text/csv",
		"*/*, text/html":                         "text/html",
		"text/csv;q=0.2, */*;q=0.3":              "application/json",
		"text/csv;q=0, application/xml, broken;": "application/json",
	} {
		r := s.postJSON("/v1/sweep", twoTexts, "Accept", accept)
		if got := r.header.Get("Content-Type"); !strings.HasPrefix(got, want) {
			t.Errorf("%q gave %s, want %s", accept, got, want)
		}
	}
}

func TestAnOptionIsReadAlikeWhereverItIsSent(t *testing.T) {
	s, parts := newTestServer(t), asParts("corpus_files", relatives(3))
	inQuery := s.upload("/v1/search?k=%202&k=%202", parts...)
	inForm := s.upload("/v1/search", append(parts, part{"k", "", []byte(" 2")})...)
	if got := decoded[api.Search](inQuery); got.Options["k"] != "2" || !bytes.Equal(inQuery.body, inForm.body) {
		t.Errorf("%s\n%s", inQuery.body, inForm.body)
	}
}
