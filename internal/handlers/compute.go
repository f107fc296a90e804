package handlers

import (
	"cmp"
	"net/http"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/jobs"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
)

// An option may also come as a form field or a JSON key, so these take all of them from the request and leave the
// generated parameters aside.

// NCD answers POST /v1/ncd.
func (s *Server) NCD(w http.ResponseWriter, r *http.Request, _ api.NCDParams) { s.compute(w, r, "ncd") }

// Sweep answers POST /v1/sweep.
func (s *Server) Sweep(w http.ResponseWriter, r *http.Request, _ api.SweepParams) {
	s.compute(w, r, "sweep")
}

// Audit answers POST /v1/audit.
func (s *Server) Audit(w http.ResponseWriter, r *http.Request, _ api.AuditParams) {
	s.compute(w, r, "audit")
}

// Explain answers POST /v1/explain.
func (s *Server) Explain(w http.ResponseWriter, r *http.Request, _ api.ExplainParams) {
	s.compute(w, r, "explain")
}

// Matrix answers POST /v1/matrix.
func (s *Server) Matrix(w http.ResponseWriter, r *http.Request, _ api.MatrixParams) {
	s.compute(w, r, "matrix")
}

// Tree answers POST /v1/tree.
func (s *Server) Tree(w http.ResponseWriter, r *http.Request, _ api.TreeParams) {
	s.compute(w, r, "tree")
}

// Search answers POST /v1/search.
func (s *Server) Search(w http.ResponseWriter, r *http.Request, _ api.SearchParams) {
	s.compute(w, r, "search")
}

func (s *Server) compute(w http.ResponseWriter, r *http.Request, kind string) {
	s.withTicket(w, r, func(ticket *pool.Ticket) error {
		request, err := s.decode(r, ticket, kind)
		if err != nil {
			return err
		}
		chosen, err := chooseFormat(kind, request.Options["format"], r)
		if err != nil {
			return err
		}
		resolve := func() (engine.Task, error) {
			task, err := s.Engine.Resolve(r.Context(), ticket, request)
			return task, cmp.Or(err, chosen.checkShape(len(task.Inputs[engine.RoleAgainst]) > 0))
		}
		if prefersJob(r) {
			return s.submit(w, r, ticket, jobs.Submission{Request: request, Format: chosen.name, Resolve: resolve})
		}
		task, err := resolve()
		if err != nil {
			return err
		}
		result, err := s.Engine.Compute(r.Context(), ticket, task)
		if err != nil {
			return err
		}
		return s.respond(w, ticket, chosen, result)
	})
}

// withTicket runs a handler that needs the pool. It returns an error only while nothing has been written.
func (s *Server) withTicket(w http.ResponseWriter, r *http.Request, handle func(*pool.Ticket) error) {
	ticket := s.Engine.Pool.Ticket()
	defer ticket.Close()
	if err := handle(ticket); err != nil {
		s.fail(w, r, err)
	}
}
