// Package handlers is the HTTP face of the engine: it decodes requests, guards them, and writes results and problems.
package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/jobs"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/web"
)

// Config sets up a server.
type Config struct {
	Engine *engine.Engine
	// Store and Jobs are nil where only direct computations are asked for.
	Store    *store.Store
	Jobs     *jobs.Manager
	Imports  ImportLimits
	Access   Access
	Logger   *slog.Logger
	Registry *prometheus.Registry
	Version  string
	// StallTimeout is how long a client may keep the server waiting for its body, or for it to take the answer.
	StallTimeout time.Duration
}

// Server implements the API.
type Server struct {
	Config

	router   *chi.Mux
	requests *requestMetrics
	scrape   http.Handler
	// draining ends when the server is told to stop.
	draining context.Context
	drain    context.CancelFunc
}

// New returns the server's handler.
func New(config Config) (*Server, error) {
	s := &Server{
		Config: config, router: chi.NewRouter(), requests: newRequestMetrics(config.Registry),
		scrape: promhttp.HandlerFor(config.Registry, promhttp.HandlerOpts{}),
	}
	s.draining, s.drain = context.WithCancel(context.Background())
	guard, err := s.newGuard()
	if err != nil {
		return nil, err
	}
	s.router.Use(s.observe, guard.protect, normalize, middleware.GetHead)
	notFound := func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, fault.New(fault.NotFound, "unknown_endpoint", "there is no such endpoint; /docs lists them"))
	}
	s.router.NotFound(notFound)
	s.router.MethodNotAllowed(s.wrongMethod)
	s.router.Get("/openapi.yaml", serveSpec)
	pages := web.Handler(notFound)
	for _, pattern := range []string{"/", "/docs", "/assets/*"} {
		s.router.Get(pattern, pages.ServeHTTP)
	}
	api.HandlerWithOptions(s, api.ChiServerOptions{BaseRouter: s.router, ErrorHandlerFunc: s.badParameter})
	return s, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

// Probes returns a handler for a process that takes no requests but those for its health and its metrics.
func (s *Server) Probes() http.Handler {
	router := chi.NewRouter()
	router.Use(middleware.GetHead)
	router.Get("/healthz", s.GetHealth)
	router.Get("/readyz", s.GetReadiness)
	router.Get("/metrics", s.GetMetrics)
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, fault.New(fault.NotFound, "unknown_endpoint", "this is a worker, which serves only /healthz, /readyz and /metrics"))
	})
	return router
}

// Drain makes /readyz fail and ends event streams. Requests are still answered.
func (s *Server) Drain() { s.drain() }

// normalize readies a request for the generated router, which unescapes path parameters only where there is a raw path,
// and refuses an option that is repeated even with the same value.
func normalize(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawPath = r.URL.EscapedPath()
		if query, err := parseForm(r.URL.RawQuery); err == nil && len(query) > 0 {
			for name, values := range query {
				if query[name] = slices.Compact(values); len(query[name]) == 1 && values[0] == "" {
					delete(query, name)
				}
			}
			r.URL.RawQuery = query.Encode()
		}
		next.ServeHTTP(w, r)
	})
}

var methods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete, http.MethodOptions}

func (s *Server) wrongMethod(w http.ResponseWriter, r *http.Request) {
	allowed := slices.DeleteFunc(slices.Clone(methods), func(method string) bool {
		return !s.router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath())
	})
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	writeProblem(w, http.StatusMethodNotAllowed, "wrong_method", "this endpoint takes "+strings.Join(allowed, " or "))
}
