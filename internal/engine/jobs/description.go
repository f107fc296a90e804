package jobs

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/store"
)

// A list shows many jobs, so a description has only the start of long texts and lists.
const namedInputs, shownCharacters = 3, 100

// description says what a job works on. It is stored data.
type description struct {
	Subject string            `json:"subject"`
	Options map[string]string `json:"options"`
}

func encodeDescription(request engine.Request, task plan.Task) []byte {
	d := description{Options: map[string]string{}}
	for name, value := range request.Options {
		d.Options[name] = shorten(value)
	}
	computation, _ := compute.Find(task.Kind) // it has been planned
	var subjects []string
	for _, input := range computation.Inputs {
		if len(task.Inputs[input.Role]) > 0 {
			subjects = append(subjects, subjectOf(input, request, task))
		}
	}
	d.Subject = strings.Join(subjects, "; ")
	encoded, _ := json.Marshal(d) // strings always encode
	return encoded
}

// subjectOf names one role's inputs, as in "corpus news (5485 items)" or "a.txt, b.txt, c.txt and 2 more".
func subjectOf(input compute.Input, request engine.Request, task plan.Task) string {
	sources, items := request.Sources[input.Role], task.Inputs[input.Role]
	var names []string
	if corpus := request.Options[input.Corpus]; corpus != "" {
		names = append(names, "corpus "+shorten(corpus))
	}
	for i, source := range sources[:min(len(sources), namedInputs)] {
		name := source.Name
		if name == "" {
			name = items[min(i, len(items)-1)].Name
		}
		names = append(names, shorten(name))
	}
	subject := strings.Join(names, ", ")
	if len(sources) > namedInputs {
		subject += fmt.Sprintf(" and %d more", len(sources)-namedInputs)
	}
	if len(items) != len(sources) && len(items) > 1 {
		subject += fmt.Sprintf(" (%d items)", len(items))
	}
	return subject
}

func shorten(text string) string {
	short := fmt.Sprintf("%.*s", shownCharacters, text)
	if len(short) < len(text) {
		short += "…"
	}
	return short
}

func describe(job store.Job) api.Job {
	utc := func(milliseconds int64) time.Time { return time.UnixMilli(milliseconds).UTC() }
	var d description
	_ = json.Unmarshal(job.Description, &d) // a job of format 1 has none
	described := api.Job{
		ID: job.ID, Kind: job.Kind, Subject: d.Subject, Options: d.Options, State: job.State,
		Progress: api.Progress{Done: job.Done, Total: job.Total}, CreatedAt: utc(job.CreatedAt),
	}
	if job.Ended() {
		described.FinishedAt, described.ExpiresAt = new(utc(job.ChangedAt)), new(utc(job.ExpiresAt()))
	}
	if job.State == api.JobStateFailed {
		described.Error = &api.JobError{Code: job.ErrorCode, Detail: job.ErrorDetail}
	}
	return described
}
