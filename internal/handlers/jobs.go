package handlers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/jobs"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/handlers/middleware"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/render"
)

// A stream repeats its last event this often, so that proxies keep it open.
const eventHeartbeat = 15 * time.Second

// prefersJob looks for respond-async among the preferences of RFC 7240.
func prefersJob(r *http.Request) bool {
	for preference := range strings.SplitSeq(strings.Join(r.Header.Values("Prefer"), ","), ",") {
		if name, _, _ := strings.Cut(preference, ";"); strings.EqualFold(strings.TrimSpace(name), "respond-async") {
			return true
		}
	}
	return false
}

func (s *Server) submit(w http.ResponseWriter, r *http.Request, ticket *pool.Ticket, submission jobs.Submission) error {
	submission.Key = r.Header.Get("Idempotency-Key")
	if middleware.CallerOf(r).ReadOnly {
		submission.IDPrefix = readersJobs
	}
	job, err := s.Jobs.Submit(r.Context(), ticket, submission)
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/v1/jobs/"+job.ID)
	w.Header().Set("Preference-Applied", "respond-async")
	writeJSON(w, http.StatusAccepted, job)
	return nil
}

// readersJobs starts the id of each job that a read token sent.
const readersJobs = "r-"

// ownJob lets a read token change only the jobs that such a token sent.
func (s *Server) ownJob(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if middleware.CallerOf(r).ReadOnly && !strings.HasPrefix(jobID(r), readersJobs) {
			s.fail(w, r, middleware.ErrReadOnly)
			return
		}
		next(w, r)
	}
}

var stateOption = options.Choice{
	Name: "state", Choices: []string{"queued", "running", "succeeded", "failed", "cancelled"},
	Help: "Lists only jobs in this state.",
}

// ListJobs answers GET /v1/jobs.
func (s *Server) ListJobs(w http.ResponseWriter, r *http.Request) {
	var list api.JobPage
	p, set, err := readPage(r, stateOption)
	if err == nil {
		list, err = s.Jobs.List(r.Context(), api.JobState(stateOption.Get(set)), p.after, p.limit)
	}
	s.answer(w, r, list, err)
}

// GetJob answers GET /v1/jobs/{id}.
func (s *Server) GetJob(w http.ResponseWriter, r *http.Request) {
	job, err := s.Jobs.Get(r.Context(), jobID(r))
	s.answer(w, r, job, err)
}

// CancelJob answers POST /v1/jobs/{id}/cancel.
func (s *Server) CancelJob(w http.ResponseWriter, r *http.Request) {
	job, err := s.Jobs.Cancel(r.Context(), jobID(r))
	s.answer(w, r, job, err)
}

// DeleteJob answers DELETE /v1/jobs/{id}.
func (s *Server) DeleteJob(w http.ResponseWriter, r *http.Request) {
	s.answer(w, r, nil, s.Jobs.Delete(r.Context(), jobID(r)))
}

// jobID leaves a real id as it is, and makes any other into text that a database will look for.
func jobID(r *http.Request) string { return url.PathEscape(request.Path(r, "id")) }

// GetJobResult answers GET /v1/jobs/{id}/result.
func (s *Server) GetJobResult(w http.ResponseWriter, r *http.Request) {
	s.withTicket(w, r, func(ticket *pool.Ticket) error {
		set, err := request.Options(r, compute.FormatOption)
		if err != nil {
			return err
		}
		result, err := s.Jobs.Result(r.Context(), ticket, jobID(r))
		if err != nil {
			return err
		}
		format, err := chooseFormat(r, result.Kind, compute.FormatOption.Get(set), result.Format)
		if err != nil {
			return err
		}
		if err := admitFormat(r, ticket, format, render.ExtentOf(result.Value)); err != nil {
			return err
		}
		return s.writeResult(w, r, ticket, format, result.Value)
	})
}

// GetJobEvents answers GET /v1/jobs/{id}/events. A stream that ends before its job does is to be opened again.
func (s *Server) GetJobEvents(w http.ResponseWriter, r *http.Request) {
	ctx, stop := context.WithCancelCause(r.Context())
	defer stop(nil)
	defer context.AfterFunc(s.draining, func() { stop(ErrStopping) })()
	var last api.Job
	var sentAt time.Time
	err := s.Jobs.Watch(ctx, jobID(r), func(job api.Job) error {
		if job.State == last.State && job.Progress == last.Progress && time.Since(sentAt) < eventHeartbeat {
			return nil
		}
		last, sentAt = job, time.Now()
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Accel-Buffering", "no")
		data, _ := json.Marshal(job) // the API's types always encode
		_, err := fmt.Fprintf(w, "data: %s\n\n", data)
		return cmp.Or(err, http.NewResponseController(w).Flush())
	})
	if sentAt.IsZero() {
		s.fail(w, r.WithContext(ctx), err)
	}
}
