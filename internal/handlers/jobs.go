package handlers

import (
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

const (
	// A stream repeats its last event this often, so that proxies keep it open.
	eventHeartbeat = 15 * time.Second
	// lastEventID marks the event that shows a job's end.
	lastEventID = "ended"
)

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
	key, err := idempotencyKey(r)
	if err != nil {
		return err
	}
	submission.Key, submission.SentKey = key, r.Header.Get(idempotencyHeader)
	submission.ByReader = middleware.CallerOf(r).ReadOnly
	job, err := s.Jobs.Submit(r.Context(), ticket, submission)
	if err != nil {
		return err
	}
	w.Header().Set("Location", middleware.PrefixOf(r)+"/v1/jobs/"+job.ID)
	w.Header().Set("Preference-Applied", "respond-async")
	writeJSON(w, http.StatusAccepted, job)
	return nil
}

// ownJob lets a read token change only the jobs that such a token sent.
func (s *Server) ownJob(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if middleware.CallerOf(r).ReadOnly {
			byReader, err := s.Jobs.SentByReader(r.Context(), jobID(r))
			if err == nil && !byReader {
				err = middleware.ErrReadOnly
			}
			if err != nil {
				s.fail(w, r, err)
				return
			}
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
	if r.Header.Get("Last-Event-ID") == lastEventID {
		w.WriteHeader(http.StatusNoContent) // which alone stops an EventSource from reconnecting
		return
	}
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
		event := fmt.Appendf(nil, "data: %s\n", data)
		if job.FinishedAt != nil {
			event = fmt.Appendf(event, "id: %s\n", lastEventID)
		}
		if _, err := w.Write(append(event, '\n')); err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	})
	if sentAt.IsZero() {
		s.fail(w, r.WithContext(ctx), err)
	}
}
