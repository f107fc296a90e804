package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/cmd/ncdserver/machine"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/handlers"
)

// usualServer is where the commands on stored data look when they are not told.
const usualServer = "http://127.0.0.1:8080"

type serverFlags struct {
	Server string `help:"The server to call." placeholder:"URL"`
	Token  string `help:"Its bearer token." placeholder:"TOKEN"`
}

// connect returns a client of the server or, where none is named, of handlers in this process.
func (f serverFlags) connect(limits machine.Flags) (*api.Client, error) {
	if f.Server != "" {
		return f.connectToServer()
	}
	config, err := limits.Alone().Config()
	if err != nil {
		return nil, err
	}
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	handler, err := handlers.New(handlers.Config{
		Engine: engine.New(config), Logger: logger, Registry: prometheus.NewRegistry(), StallTimeout: time.Hour,
	})
	if err != nil {
		return nil, err
	}
	return api.NewClient("http://localhost", api.WithHTTPClient(inProcess{handler}))
}

func (f serverFlags) connectToServer() (*api.Client, error) {
	server := cmp.Or(f.Server, usualServer)
	if address, err := url.Parse(server); err != nil || address.Host == "" ||
		!strings.HasPrefix(address.Scheme, "http") {
		return nil, Usage("--server takes a URL such as %s, not %q", usualServer, server)
	}
	return api.NewClient(server, api.WithRequestEditorFn(func(_ context.Context, request *http.Request) error {
		if f.Token != "" {
			request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(f.Token))
		}
		return nil
	}))
}

// inProcess answers a client's requests from a handler, with no socket between them.
type inProcess struct{ handler http.Handler }

func (p inProcess) Do(request *http.Request) (*http.Response, error) {
	reader, writer := io.Pipe()
	w := &pipedResponse{
		PipeWriter: writer, response: http.Response{Header: http.Header{}, Body: reader}, started: make(chan struct{}),
	}
	body := &watchedBody{Reader: cmp.Or[io.Reader](request.Body, http.NoBody)}
	request.Body = io.NopCloser(body)
	go func() {
		defer func() {
			if recover() != nil { // the handlers have logged it
				writer.CloseWithError(errors.New("the answer was cut short"))
			}
			w.WriteHeader(http.StatusOK)
			writer.Close()
		}()
		p.handler.ServeHTTP(w, request)
	}()
	select {
	case <-w.started:
		return &w.response, body.err
	case <-request.Context().Done(): // the handler may be waiting for standard input
		return nil, request.Context().Err()
	}
}

// watchedBody keeps the cause that the handlers would report only as a broken body.
type watchedBody struct {
	io.Reader
	err error
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if _, failed := errors.AsType[readError](err); failed {
		b.err = err
	}
	return n, err
}

type pipedResponse struct {
	*io.PipeWriter
	response http.Response
	start    sync.Once
	started  chan struct{}
}

func (w *pipedResponse) Header() http.Header { return w.response.Header }

func (w *pipedResponse) WriteHeader(status int) {
	w.start.Do(func() {
		w.response.StatusCode = status
		close(w.started)
	})
}
