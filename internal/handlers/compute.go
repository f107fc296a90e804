package handlers

import (
	"net/http"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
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
	if err := s.tryCompute(w, r, kind); err != nil {
		s.fail(w, r, err)
	}
}

func (s *Server) tryCompute(w http.ResponseWriter, r *http.Request, kind string) error {
	ticket := s.Engine.Pool.Ticket()
	defer ticket.Close()
	request, err := s.decode(r, ticket, kind)
	if err != nil {
		return err
	}
	chosen, err := chooseFormat(kind, request.Options["format"], r)
	if err != nil {
		return err
	}
	task, err := s.Engine.Resolve(r.Context(), ticket, request)
	if err != nil {
		return err
	}
	if err := chosen.checkShape(len(task.Inputs[engine.RoleAgainst]) > 0); err != nil {
		return err
	}
	result, err := s.Engine.Compute(r.Context(), ticket, task)
	if err != nil {
		return err
	}
	return s.respond(w, chosen, result)
}
