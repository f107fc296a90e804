package jobs

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
)

const mostKeyBytes = 255

// Submission is a request to be run as a job.
type Submission struct {
	engine.Request
	// Format is that of its result, unless another is asked for then. Key is its idempotency key, or empty.
	Format, Key string
	// IDPrefix starts the job's id.
	IDPrefix string
	// Resolve fixes the request's inputs. It is not called for a repeat, whose inputs may be gone by now.
	Resolve func() (plan.Task, error)
}

// Submit returns a job that is on disk. What a direct call would refuse before it starts is refused here.
func (m *Manager) Submit(ctx context.Context, ticket *pool.Ticket, s Submission) (api.Job, error) {
	if len(s.Key) > mostKeyBytes {
		return api.Job{}, fault.New(fault.Invalid, "bad_parameter", "Idempotency-Key is over %d bytes, which is the limit", mostKeyBytes)
	}
	now := time.Now().UnixMilli()
	job := store.Job{
		ID: s.IDPrefix + strings.ToLower(rand.Text()), Kind: s.Kind, Format: s.Format, Fingerprint: []byte{},
		CreatedAt: now, KeepFor: m.config.KeepFor.Milliseconds(), State: api.JobStateQueued,
	}
	if s.Key != "" {
		job.Fingerprint = fingerprint(s.Request)
		if first, err := m.repeated(ctx, s.Key, job.Fingerprint); !errors.Is(err, store.ErrUnknownJob) {
			return first, err
		}
	}
	task, err := s.Resolve()
	if err != nil {
		return api.Job{}, err
	}
	plan, err := m.config.Engine.Plan(ctx, ticket, task)
	if err != nil {
		return api.Job{}, err
	}
	document := encodeTask(task)
	err = m.store.Change(ctx, func(c *store.Change) error {
		if err := c.AddJob(&job, s.Key, m.config.MostUnfinished); err != nil {
			return err
		}
		if err := c.Hold(&job, document, slices.Collect(maps.Values(task.Inputs))...); err != nil {
			return err
		}
		return m.begin(ctx, c.Tx, &job, plan)
	})
	if errors.Is(err, store.ErrKeyTaken) {
		return m.repeated(ctx, s.Key, job.Fingerprint)
	}
	return describe(job), err
}

func (m *Manager) repeated(ctx context.Context, key string, fingerprint []byte) (api.Job, error) {
	first, err := m.store.JobWithKey(ctx, key)
	if err == nil && !bytes.Equal(first.Fingerprint, fingerprint) {
		err = fault.New(fault.Unprocessable, "idempotency_key_reused", "this Idempotency-Key was used for a different request, job %s; send a new key", first.ID)
	}
	return describe(first), err
}

// fingerprint is the same for a request in any encoding.
func fingerprint(request engine.Request) []byte {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q", request.Kind, request.Options) // fmt sorts a map's keys
	byName := func(a, b role.Role) int { return strings.Compare(a.Name, b.Name) }
	for _, r := range slices.SortedFunc(maps.Keys(request.Sources), byName) {
		for _, source := range request.Sources[r] {
			fmt.Fprintf(sum, "%q %q %q %q %d:", r.Name, source.Name, source.Label, source.Ref, len(source.Data))
			sum.Write(source.Data)
		}
	}
	return sum.Sum(nil)
}
