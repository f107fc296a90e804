package handlers

import (
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"
	chimiddleware "github.com/go-chi/chi/v5/middleware"

	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/handlers/middleware"
	"github.com/ncdserver/ncdserver/internal/handlers/problem"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/web"
)

// route is one operation of openapi.yaml, to which a test holds the table.
type route struct {
	method, pattern string
	access          middleware.Level
	handler         http.HandlerFunc
}

func (s *Server) routes() []route {
	const probe, read, write = middleware.Probe, middleware.Read, middleware.Write
	routes := []route{
		{"GET", "/healthz", probe, s.GetHealth},
		{"GET", "/readyz", probe, s.GetReadiness},
		{"GET", "/metrics", read, s.GetMetrics},
		{"GET", "/v1/access", read, s.GetAccess},
		{"GET", "/v1/codecs", read, s.ListCodecs},
		{"POST", "/v1/item", read, s.ExtractItem},

		{"POST", "/v1/objects", write, s.CreateObject},
		{"GET", "/v1/objects/{sha256}", read, s.GetObject},
		{"DELETE", "/v1/objects/{sha256}", write, s.DeleteObject},

		{"GET", "/v1/corpora", read, s.ListCorpora},
		{"GET", "/v1/corpora/{corpus}", read, s.GetCorpus},
		{"DELETE", "/v1/corpora/{corpus}", write, s.DeleteCorpus},
		{"POST", "/v1/corpora/{corpus}/import", write, s.ImportCorpus},
		{"POST", "/v1/corpora/{corpus}/import/cancel", write, s.CancelImport},
		{"GET", "/v1/corpora/{corpus}/objects", read, s.ListMembers},
		{"GET", "/v1/corpora/{corpus}/objects/{name}", read, s.GetMember},
		{"GET", "/v1/corpora/{corpus}/excerpts/{name}", read, s.GetMemberExcerpt},
		{"PUT", "/v1/corpora/{corpus}/objects/{name}", write, s.PutMember},
		{"PATCH", "/v1/corpora/{corpus}/objects/{name}", write, s.PatchMember},
		{"DELETE", "/v1/corpora/{corpus}/objects/{name}", write, s.DeleteMember},

		{"GET", "/v1/jobs", read, s.ListJobs},
		{"GET", "/v1/jobs/{id}", read, s.GetJob},
		{"GET", "/v1/jobs/{id}/result", read, s.GetJobResult},
		{"GET", "/v1/jobs/{id}/events", read, s.GetJobEvents},
		{"POST", "/v1/jobs/{id}/cancel", read, s.ownJob(s.CancelJob)},
		{"DELETE", "/v1/jobs/{id}", read, s.ownJob(s.DeleteJob)},
	}
	for _, computation := range compute.All {
		routes = append(routes, route{"POST", "/v1/" + computation.Name, read, s.compute(computation.Name)})
	}
	return routes
}

func (s *Server) newRouter(guard *middleware.Guard) *chi.Mux {
	router := chi.NewRouter()
	router.Use(middleware.Observe(s.Logger, s.Registry, s.StallTimeout), guard.Headers)
	router.Use(request.KeepEscaped, chimiddleware.GetHead)
	for _, route := range s.routes() {
		router.Method(route.method, route.pattern, guard.Require(route.access, route.handler))
	}
	// The page must load to ask for the token.
	pages := web.Handler(s.notFound)
	for _, pattern := range []string{"/", "/docs", "/assets/*"} {
		router.Get(pattern, guard.Require(middleware.Public, pages.ServeHTTP))
	}
	router.Get("/openapi.yaml", guard.Require(middleware.Public, serveSpec))
	router.NotFound(guard.Require(middleware.Public, s.notFound))
	router.MethodNotAllowed(guard.Require(middleware.Public, s.wrongMethod))
	return router
}

func (s *Server) notFound(w http.ResponseWriter, r *http.Request) {
	s.fail(w, r, fault.New(fault.NotFound, "unknown_endpoint", "there is no such endpoint; /docs lists them"))
}

func (s *Server) wrongMethod(w http.ResponseWriter, r *http.Request) {
	allowed := slices.DeleteFunc(slices.Clone(middleware.Methods), func(method string) bool {
		return !s.router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath())
	})
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	problem.Write(w, http.StatusMethodNotAllowed, "wrong_method", "this endpoint takes "+strings.Join(allowed, " or "))
}
