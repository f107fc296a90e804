package handlers

import (
	"net/http"

	"github.com/ncdserver/ncdserver/internal/arena"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/jobs"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/render"
)

// compute returns the handler of POST /v1/KIND.
func (s *Server) compute(kind string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.withTicket(w, r, func(ticket *pool.Ticket) error { return s.answerComputation(w, r, ticket, kind) })
	}
}

func (s *Server) answerComputation(w http.ResponseWriter, r *http.Request, ticket *pool.Ticket, kind string) error {
	var borrowed *arena.Arena
	// A job's uploads outlast its request.
	if !prefersJob(r) && r.ContentLength > 0 && r.ContentLength <= arena.MaxUploadBytes {
		borrowed = arena.Borrow()
		defer borrowed.Return()
	}
	sent, err := request.Computation(r, s.Engine, ticket, borrowed, kind)
	if err != nil {
		return err
	}
	format, err := chooseFormat(r, kind, sent.Options[compute.FormatOption.Name], "")
	if err != nil {
		return err
	}
	resolve := func() (plan.Task, error) {
		task, err := s.Engine.Resolve(r.Context(), ticket, sent)
		if err != nil {
			return plan.Task{}, err
		}
		extent := render.Extent{Items: len(task.Inputs[role.Items]), Against: len(task.Inputs[role.Against])}
		return task, admitFormat(r, ticket, format, extent)
	}
	if prefersJob(r) {
		return s.submit(w, r, ticket, jobs.Submission{Request: sent, Format: format.Name, Resolve: resolve})
	}
	task, err := resolve()
	if err != nil {
		return err
	}
	result, err := s.Engine.Compute(r.Context(), ticket, task)
	if err != nil {
		return err
	}
	return s.writeResult(w, r, ticket, format, result)
}
