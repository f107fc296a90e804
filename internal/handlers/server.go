// Package handlers is the HTTP face of the engine: it decodes requests, guards them, and writes results and problems.
package handlers

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	chimiddleware "github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/jobs"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/handlers/middleware"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/store/catalog"
)

// Access says who may use the server.
type Access = middleware.Access

// Config sets up a server.
type Config struct {
	Engine *engine.Engine
	// Store, Catalog and Jobs are nil where only direct computations are asked for.
	Store    *store.Store
	Catalog  *catalog.Catalog
	Jobs     *jobs.Manager
	Imports  ImportLimits
	Access   Access
	Logger   *slog.Logger
	Registry *prometheus.Registry
	Version  string
	// PathPrefix is the path under which a proxy serves the server, if there is one.
	PathPrefix string
	// StallTimeout is how long a client may keep the server waiting for its body, or for it to take the answer.
	StallTimeout time.Duration
}

// Server implements the API.
type Server struct {
	Config

	router  *chi.Mux
	handler http.Handler
	scrape  http.Handler
	// draining ends when the server is told to stop.
	draining context.Context
	drain    context.CancelFunc
}

// ErrStopping is the cause with which to cancel requests that outlast a shutdown.
var ErrStopping = fault.New(fault.Unavailable, "shutting_down", "the server is shutting down; send this again shortly")

// New returns the server's handler.
func New(config Config) (*Server, error) {
	s := &Server{Config: config, scrape: promhttp.HandlerFor(config.Registry, promhttp.HandlerOpts{})}
	s.draining, s.drain = context.WithCancel(context.Background())
	guard, err := middleware.NewGuard(config.Access, config.Logger)
	if err != nil {
		return nil, err
	}
	underPrefix, err := middleware.PathPrefix(config.PathPrefix)
	if err != nil {
		return nil, err
	}
	s.router = s.newRouter(guard)
	s.handler = underPrefix(s.router)
	return s, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	growStack()
	s.handler.ServeHTTP(w, r)
}

// Probes returns a handler for a process that takes no requests but those for its health and its metrics.
func (s *Server) Probes() http.Handler {
	router := chi.NewRouter()
	router.Use(chimiddleware.GetHead)
	router.Get("/healthz", s.GetHealth)
	router.Get("/readyz", s.GetReadiness)
	router.Get("/metrics", s.GetMetrics)
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, fault.New(fault.NotFound, "unknown_endpoint",
			"this is a worker, which serves only /healthz, /readyz and /metrics"))
	})
	return router
}

// Drain makes /readyz fail and ends event streams. Requests are still answered.
func (s *Server) Drain() { s.drain() }
