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
	"github.com/ncdserver/ncdserver/internal/engine/jobs"
	"github.com/ncdserver/ncdserver/internal/engine/options"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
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
	submission.IDPrefix, _ = r.Context().Value(jobPrefixKey{}).(string)
	job, err := s.Jobs.Submit(r.Context(), ticket, submission)
	if err != nil {
		return err
	}
	w.Header().Set("Location", "/v1/jobs/"+job.ID)
	w.Header().Set("Preference-Applied", "respond-async")
	writeJSON(w, http.StatusAccepted, job)
	return nil
}

// ListJobs answers GET /v1/jobs.
func (s *Server) ListJobs(w http.ResponseWriter, r *http.Request, _ api.ListJobsParams) {
	var p page
	var state api.JobState
	var list api.JobPage
	err := withOptions(r, func(reader *options.Reader) {
		p.read(reader)
		if state = api.JobState(reader.Text("state", "")); state != "" && !state.Valid() {
			reader.Refuse("state", "queued, running, succeeded, failed or cancelled")
		}
	})
	if err == nil {
		list, err = s.Jobs.List(r.Context(), state, p.after, p.limit)
	}
	s.answer(w, r, list, err)
}

// GetJob answers GET /v1/jobs/{id}.
func (s *Server) GetJob(w http.ResponseWriter, r *http.Request, id string) {
	job, err := s.Jobs.Get(r.Context(), jobID(id))
	s.answer(w, r, job, err)
}

// CancelJob answers POST /v1/jobs/{id}/cancel.
func (s *Server) CancelJob(w http.ResponseWriter, r *http.Request, id string) {
	job, err := s.Jobs.Cancel(r.Context(), jobID(id))
	s.answer(w, r, job, err)
}

// DeleteJob answers DELETE /v1/jobs/{id}.
func (s *Server) DeleteJob(w http.ResponseWriter, r *http.Request, id string) {
	s.answer(w, r, nil, s.Jobs.Delete(r.Context(), jobID(id)))
}

// jobID leaves a real id as it is, and makes any other into text that a database will look for.
func jobID(sent string) string { return url.PathEscape(sent) }

// GetJobResult answers GET /v1/jobs/{id}/result.
func (s *Server) GetJobResult(w http.ResponseWriter, r *http.Request, id string, _ api.GetJobResultParams) {
	s.withTicket(w, r, func(ticket *pool.Ticket) error {
		if err := onlyOptions(r, "format"); err != nil {
			return err
		}
		result, err := s.Jobs.Result(r.Context(), ticket, jobID(id))
		if err != nil {
			return err
		}
		name := r.URL.Query().Get("format")
		if accept := r.Header.Get("Accept"); accept == "" || accept == "*/*" {
			name = cmp.Or(name, result.Format)
		}
		chosen, err := chooseFormat(result.Kind, name, r)
		if err != nil {
			return err
		}
		return s.respond(w, ticket, chosen, result.Value)
	})
}

// GetJobEvents answers GET /v1/jobs/{id}/events. A stream that ends before its job does is to be opened again.
func (s *Server) GetJobEvents(w http.ResponseWriter, r *http.Request, id string) {
	ctx, stop := context.WithCancelCause(r.Context())
	defer stop(nil)
	defer context.AfterFunc(s.draining, func() { stop(ErrStopping) })()
	var last api.Job
	var sentAt time.Time
	err := s.Jobs.Watch(ctx, jobID(id), func(job api.Job) error {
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
