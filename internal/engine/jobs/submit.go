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
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
)

// Submission is a request to be run as a job.
type Submission struct {
	engine.Request
	// Format is that of its result, unless another is asked for then.
	Format string
	// Key is its idempotency key, made its sender's own, and SentKey the same as it was sent. Both may be empty.
	Key, SentKey string
	// ByReader says that a read token sends it.
	ByReader bool
	// Resolve fixes the request's inputs. It is not called for a repeat, whose inputs may be gone by now.
	Resolve func() (plan.Task, error)
}

// Submit returns a job that is on disk. What a direct call would refuse before it starts is refused here.
func (m *Manager) Submit(ctx context.Context, ticket *pool.Ticket, s Submission) (api.Job, error) {
	job := store.Job{
		ID: strings.ToLower(rand.Text()), Kind: s.Kind, Format: s.Format, Fingerprint: []byte{}, ByReader: s.ByReader,
		CreatedAt: time.Now().UnixMilli(), KeepFor: m.config.KeepFor.Milliseconds(), State: api.JobStateQueued,
	}
	if s.Key != "" {
		job.Fingerprint = fingerprint(s.Request)
		first, err := m.repeated(ctx, s, job.Fingerprint)
		if !errors.Is(err, store.ErrUnknownJob) {
			return first, err
		}
	}
	task, err := s.Resolve()
	if err != nil {
		return api.Job{}, err
	}
	start := time.Now()
	p, err := m.config.Engine.Plan(ctx, ticket, task)
	if err != nil {
		return api.Job{}, err
	}
	job.Description = encodeDescription(s.Request, task)
	inputs := heldInputs(task)
	if result, done := m.runAtOnce(ctx, p, inputs, time.Since(start)); done {
		err = m.addFinished(ctx, &job, s.Key, p, result)
	} else {
		err = m.enqueue(ctx, ticket, &job, s.Key, task, inputs, p)
	}
	if errors.Is(err, store.ErrKeyTaken) {
		return m.repeated(ctx, s, job.Fingerprint)
	}
	return describe(job), err
}

// heldInputs returns those that the job needs as objects in the database, each content once.
func heldInputs(task plan.Task) (inputs []*object.Input) {
	seen := map[object.Digest]bool{}
	for _, list := range task.Inputs {
		for i := range list {
			if !seen[list[i].Digest] && !insideTask(&list[i]) {
				seen[list[i].Digest] = true
				inputs = append(inputs, &list[i])
			}
		}
	}
	return inputs
}

// runAtOnce computes a job whose work takes less time than storing its inputs, queueing it and planning it again would.
// If that fails, or the server is too busy to do it soon, the job is queued like any other.
func (m *Manager) runAtOnce(
	ctx context.Context, p *plan.Plan, inputs []*object.Input, planning time.Duration,
) (result newResult, done bool) {
	const (
		// What it takes to queue a job, and to write and read back each input and each byte that is not stored yet.
		queueing = 25 * time.Millisecond
		perInput = 20 * time.Microsecond
		perByte  = 10 * time.Nanosecond
		// Planning may also have taken long because the server is busy.
		maxPlanning = time.Second
	)
	saved := queueing + min(planning, maxPlanning) + perInput*time.Duration(len(inputs))
	for _, input := range inputs {
		if input.Data != nil || input.Mounted {
			saved += perByte * time.Duration(input.Size)
		}
	}
	if p.TotalWork() >= saved*time.Duration(min(m.config.Workers, 2)) {
		return newResult{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(m.atOncePatience)*saved)
	defer cancel()
	outputs := make(plan.Outputs, p.Tiles())
	if runSpan(ctx, p, plan.Span{To: p.Tiles()}, outputs) != nil {
		return newResult{}, false
	}
	result, err := makeResult(ctx, p, outputs, 0)
	return result, err == nil
}

func (m *Manager) addFinished(ctx context.Context, job *store.Job, key string, p *plan.Plan, result newResult) error {
	job.Version, job.Total = p.Version(), p.Tiles()
	err := m.store.Change(ctx, func(c *store.Change) error {
		if err := c.AddJob(job, key); err != nil {
			return err
		}
		if err := result.store(c, job); err != nil {
			return err
		}
		if err := c.SaveEndedJob(job); err != nil {
			return err
		}
		return c.AdmitJob(job)
	})
	if err == nil {
		m.metrics.countTiles("done", job.Total)
		m.reportEnd(job)
	}
	return err
}

func (m *Manager) enqueue(
	ctx context.Context, ticket *pool.Ticket, job *store.Job, key string,
	task plan.Task, inputs []*object.Input, p *plan.Plan,
) error {
	var largestMounted int64
	for _, input := range inputs {
		if input.Mounted {
			largestMounted = max(largestMounted, input.Size)
		}
	}
	if err := ticket.Reserve(ctx, largestMounted); err != nil {
		return err
	}
	document, err := encodeTask(ctx, ticket, task)
	if err != nil {
		return err
	}
	job.ChargedBytes = p.ResultBytes()
	var started *sharedPlan
	err = m.store.Change(ctx, func(c *store.Change) error {
		if err := m.checkRoomInQueue(c.Tx); err != nil {
			return err
		}
		if err := c.AddJob(job, key); err != nil {
			return err
		}
		if err := c.AdmitJob(job); err != nil { // before the inputs are written, and then with them
			return err
		}
		queued, err := m.begin(ctx, c.Tx, job, p)
		if err != nil {
			return err
		}
		started = m.startEarly(queued[0], p)
		if err := c.Hold(job, document, m.withContent(ctx, inputs)); err != nil {
			return err
		}
		return c.AdmitJob(job)
	})
	ticket.Release(largestMounted + document.Size)
	if started != nil {
		m.plans.release(started, err == nil)
	}
	return err
}

func (m *Manager) checkRoomInQueue(tx store.Tx) error {
	unfinished, err := tx.CountUnfinishedJobs()
	if err != nil || unfinished < m.config.MaxUnfinished {
		return err
	}
	return fault.Jobs.Fault(fault.Busy, "too_many_jobs",
		"%d jobs are unfinished, which is the limit; cancel some, or send this again later", unfinished)
}

// withContent yields inputs with the content of those that are mounted, since a worker has only the database.
func (m *Manager) withContent(ctx context.Context, inputs []*object.Input) store.Entries {
	return func(yield func(store.Entry, error) bool) {
		for _, input := range inputs {
			entry := store.Entry{Input: *input}
			var err error
			if input.Mounted && input.Data == nil {
				entry.Data, err = m.config.Catalog.ReadMounted(ctx, input.Digest)
			}
			if !yield(entry, err) {
				return
			}
		}
	}
}

// repeated returns the job that was first sent with a submission's key.
func (m *Manager) repeated(ctx context.Context, s Submission, fingerprint []byte) (api.Job, error) {
	first, err := m.store.JobWithKey(ctx, s.Key)
	if errors.Is(err, store.ErrUnknownJob) && s.SentKey != s.Key {
		// Format 1 stored keys as they were sent, and no more of their senders than the kind of token.
		first, err = m.store.JobWithKey(ctx, s.SentKey)
		if err == nil && (first.ByReader != s.ByReader || !bytes.Equal(first.Fingerprint, fingerprint)) {
			err = store.ErrUnknownJob
		}
	}
	if err == nil && !bytes.Equal(first.Fingerprint, fingerprint) {
		err = fault.New(fault.Unprocessable, "idempotency_key_reused",
			"this idempotency key was used for a different request, job %s; send a new key", first.ID)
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
