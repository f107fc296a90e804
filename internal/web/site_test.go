package web_test

import (
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// prefix is the path under which the browser finds the server, so that an absolute URL in the page fails a test.
const prefix = "/behind/a/proxy"

var programFolder string

var program = sync.OnceValues(func() (string, error) { return rig.Build(programFolder) })

// site is the real program, behind a proxy with which a test can slow or break the link.
type site struct {
	t       *testing.T
	url     string
	folder  string
	args    []string
	process atomic.Pointer[rig.Process]
	// intercept may answer a request itself, and otherwise passes it on.
	intercept atomic.Pointer[interceptor]
}

type interceptor func(w http.ResponseWriter, r *http.Request, server http.Handler)

func newSite(t *testing.T, args ...string) *site {
	t.Helper()
	s := &site{t: t, folder: t.TempDir(), args: append([]string{"serve"}, args...)}
	s.start()
	t.Cleanup(s.stop)
	server := &httputil.ReverseProxy{
		ErrorLog: log.New(t.Output(), "proxy: ", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			target, _ := url.Parse(s.api().URL)
			r.SetURL(target)
			r.Out.Host = r.In.Host
		},
	}
	proxy := httptest.NewServer(http.StripPrefix(prefix, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Otherwise a quick answer closes the request's body before the proxy has read its end, which breaks the link.
		_ = http.NewResponseController(w).EnableFullDuplex()
		if intercept := s.intercept.Load(); intercept != nil {
			(*intercept)(w, r, server)
		} else {
			server.ServeHTTP(w, r)
		}
	})))
	t.Cleanup(proxy.Close)
	s.url = proxy.URL + prefix
	return s
}

func (s *site) start() {
	s.t.Helper()
	path, err := program()
	must(s.t, err)
	process, err := rig.Start(path, s.folder, s.args...)
	must(s.t, err)
	s.process.Store(process)
}

func (s *site) stop() { s.process.Load().Kill() }

// api calls the server as another client would.
func (s *site) api() rig.Client { return s.process.Load().Client }

func (s *site) interceptWith(intercept interceptor) { s.intercept.Store(&intercept) }

// writeFiles returns a new folder that holds the given files.
func writeFiles(t *testing.T, files map[string][]byte) string {
	t.Helper()
	folder := t.TempDir()
	for name, data := range files {
		path := filepath.Join(folder, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, data, 0o600))
	}
	return folder
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
