package handlers

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/jobs"
	"github.com/ncdserver/ncdserver/internal/engine/metrics"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/handlers/problem"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/store/catalog"
	"github.com/ncdserver/ncdserver/internal/store/mount"
	"github.com/ncdserver/ncdserver/internal/testkit/conform"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

// testServer is a real server on loopback, and a client that holds each response to openapi.yaml.
type testServer struct {
	*Server
	t      *testing.T
	url    string
	client *http.Client
	log    *lockedBuffer
}

type setup func(*engine.Config, *Config)

func newTestServer(t *testing.T, setups ...setup) *testServer {
	t.Helper()
	return newServerOn(t, store.Config{Folder: t.TempDir()}, 2, setups...)
}

// newServerOn returns a server that works on jobs with so many workers, which may be none.
func newServerOn(t *testing.T, where store.Config, jobWorkers int, setups ...setup) *testServer {
	t.Helper()
	data := testdb.Open(t, where)
	registry, log := prometheus.NewRegistry(), &lockedBuffer{}
	engineConfig := engine.Config{
		Pool: pool.Config{Workers: 2, MemoryBytes: 2 << 30, Queue: 64}, CacheBytes: 64 << 20,
		Limits: engine.Limits{
			ObjectBytes: 256 << 20, RequestBytes: 1 << 30, Items: 100_000, DirectWork: 30 * time.Minute,
			JobWork: 720 * time.Hour,
		},
	}
	config := Config{
		Logger: slog.New(slog.NewTextHandler(log, nil)), Registry: registry, Version: "test",
		StallTimeout: 10 * time.Second,
	}
	config.Store, config.Imports = data, ImportLimits{Bytes: 4 << 30, Entries: 10_000_000}
	for _, change := range setups {
		change(&engineConfig, &config)
	}
	if config.Catalog == nil {
		config.Catalog = catalog.New(data, nil, nil)
	}
	engineConfig.Store = config.Catalog
	config.Engine = metrics.NewEngine(engineConfig, registry)
	var err error
	config.Jobs, err = jobs.Start(jobs.Config{
		Engine: config.Engine, Store: data, Catalog: config.Catalog, Logger: config.Logger, Metrics: registry,
		Workers: jobWorkers, KeepFor: time.Hour, MaxUnfinished: 20, RetryDelay: time.Millisecond,
		Detail: problem.Detail,
	})
	must(t, err)
	t.Cleanup(func() { must(t, config.Jobs.Stop()) })
	handler, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &testServer{Server: handler, t: t, url: server.URL, client: conform.Client(t), log: log}
}

// mounting mounts files as a corpus, and returns their folder.
func mounting(t *testing.T, corpus string, files map[string][]byte) (setup, string) {
	t.Helper()
	folder := t.TempDir()
	for name, data := range files {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, data, 0o600))
	}
	folders, err := mount.New(map[string]string{corpus: folder})
	must(t, err)
	return func(e *engine.Config, c *Config) {
		c.Catalog = catalog.New(c.Store, folders, func(name string, size int64) error {
			return e.Limits.CheckObjectSize(name, size)
		})
	}, folder
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type lockedBuffer struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

type reply struct {
	t      *testing.T
	status int
	header http.Header
	body   []byte
}

// send makes a request. headers are names and values in turn.
func (s *testServer) send(method, path string, body io.Reader, headers ...string) reply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, body)
	must(s.t, err)
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := s.client.Do(request)
	must(s.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(s.t, err)
	return reply{s.t, response.StatusCode, response.Header, answer}
}

func (s *testServer) postJSON(path, body string, headers ...string) reply {
	s.t.Helper()
	return s.send(http.MethodPost, path, strings.NewReader(body),
		append([]string{"Content-Type", "application/json"}, headers...)...)
}

// part is a file or, without a name, a plain field.
type part struct {
	field, name string
	data        []byte
}

func form(parts ...part) (*bytes.Buffer, string) {
	var body bytes.Buffer
	writer := multipart.NewWriter(&body)
	for _, p := range parts {
		if p.name == "" {
			_ = writer.WriteField(p.field, string(p.data))
		} else {
			file, _ := writer.CreateFormFile(p.field, p.name)
			_, _ = file.Write(p.data)
		}
	}
	writer.Close()
	return &body, writer.FormDataContentType()
}

// asParts names each input by its place.
func asParts(field string, inputs [][]byte) (parts []part) {
	for i, data := range inputs {
		parts = append(parts, part{field, field[:1] + strconv.Itoa(100+i), data})
	}
	return parts
}

func (s *testServer) upload(path string, parts ...part) reply {
	s.t.Helper()
	body, mediaType := form(parts...)
	return s.send(http.MethodPost, path, body, "Content-Type", mediaType)
}

func (s *testServer) pair(x, y []byte, query string) api.Distance {
	s.t.Helper()
	return decoded[api.Distance](s.upload("/v1/ncd?"+query, part{"x", "x", x}, part{"y", "y", y}))
}

func decoded[Result any](r reply) (result Result) {
	r.t.Helper()
	if r.status >= http.StatusMultipleChoices {
		r.t.Fatalf("status %d: %s", r.status, r.body)
	}
	must(r.t, json.Unmarshal(r.body, &result))
	return result
}

// refused checks for a problem whose detail has each of the given words.
func (r reply) refused(status int, code string, words ...string) {
	r.t.Helper()
	var problem api.Problem
	_ = json.Unmarshal(r.body, &problem)
	if r.status != status || problem.Code != code || slices.ContainsFunc(words, func(w string) bool {
		return !strings.Contains(problem.Detail, w)
	}) {
		r.t.Errorf("want %d %s with %q, got %d %.400s", status, code, words, r.status, r.body)
	}
}

func warningCodes(warnings []api.Warning) string {
	var codes []string
	for _, warning := range warnings {
		codes = append(codes, string(warning.Code))
	}
	return strings.Join(codes, " ")
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never: %s", what)
		}
	}
}
