package store

import (
	"context"
	"math"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// Job is a job's row. Times are in Unix milliseconds.
type Job struct {
	// Number orders jobs, and ID names them to users.
	Number           int64
	ID, Kind, Format string
	// Fingerprint is of the request, to tell a repeat from another use of its idempotency key.
	Fingerprint []byte
	// Description says what the job works on, in JSON. It is empty for a job of format 1.
	Description []byte
	// ByReader says that a read token sent the job.
	ByReader           bool
	CreatedAt, KeepFor int64

	State api.JobState
	// Version is that of the plan, and Generation counts the times that the job began again under another.
	Version    string
	Generation int
	// Of Total tiles, the first Queued have been handed to River, and Done have outputs. Bundles are with River now.
	Total, Queued, Done, Bundles int
	// ChangedAt is when the job last got further, and so when a finished job finished.
	ChangedAt              int64
	ErrorCode, ErrorDetail string

	// ChargedBytes count against the quota beside the job's objects: first for its result, later for kept outputs.
	ChargedBytes int64
	// KeepsOutputs says that the tiles' outputs are part of the result.
	KeepsOutputs bool
	// Crashes counts the processes that died while they worked on the job, since it was last cleared of suspicion.
	Crashes int
	// Trial is River's id of the bundle that is running alone, to see whether it is the cause, or else 0.
	Trial int64
}

// Ended reports whether the job will change no more.
func (j *Job) Ended() bool { return j.State != api.JobStateQueued && j.State != api.JobStateRunning }

// ExpiresAt returns when an ended job is forgotten.
func (j *Job) ExpiresAt() int64 {
	if !j.Ended() {
		return math.MaxInt64
	}
	return j.ChangedAt + j.KeepFor
}

const (
	fixedColumns    = `number, id, kind, format, fingerprint, description, by_reader, created_at, keep_for`
	changingColumns = `state, version, generation, total, queued, done, bundles, changed_at, error_code, error_detail,
		charged_bytes, keeps_outputs, crashes, trial`
	jobColumns = fixedColumns + `, ` + changingColumns
)

// changingValues returns the values of changingColumns, and then of expires_at.
func (j *Job) changingValues() []any {
	return []any{
		string(j.State), j.Version, j.Generation, j.Total, j.Queued, j.Done, j.Bundles, j.ChangedAt,
		j.ErrorCode, blob(j.ErrorDetail), j.ChargedBytes, j.KeepsOutputs, j.Crashes, j.Trial, j.ExpiresAt(),
	}
}

// jobs runs a query that returns jobColumns.
func (s session) jobs(query string, args ...any) (jobs []Job, err error) {
	var j Job
	columns := []any{
		&j.Number, &j.ID, &j.Kind, &j.Format, &j.Fingerprint, &j.Description, &j.ByReader, &j.CreatedAt, &j.KeepFor,
		&j.State, &j.Version, &j.Generation, &j.Total, &j.Queued, &j.Done, &j.Bundles, &j.ChangedAt,
		&j.ErrorCode, &j.ErrorDetail, &j.ChargedBytes, &j.KeepsOutputs, &j.Crashes, &j.Trial,
	}
	err = s.each(query, args, columns, func() error {
		jobs = append(jobs, j)
		return nil
	})
	return jobs, err
}

// unexpired returns the jobs that meet a condition, which may also order and limit them.
func (s session) unexpired(condition string, args ...any) ([]Job, error) {
	query := `SELECT ` + jobColumns + ` FROM jobs WHERE expires_at > ? AND ` + condition
	return s.jobs(query, append([]any{time.Now().UnixMilli()}, args...)...)
}

// ErrUnknownJob is the fault for a job that is not there.
var ErrUnknownJob = fault.New(fault.NotFound, "unknown_job",
	"there is no such job; it may have expired or been deleted, and GET /v1/jobs lists the rest")

func onlyJob(jobs []Job, err error) (Job, error) {
	if err != nil {
		return Job{}, err
	}
	if len(jobs) == 0 {
		return Job{}, ErrUnknownJob
	}
	return jobs[0], nil
}

// Job finds a job.
func (s *Store) Job(ctx context.Context, id string) (Job, error) {
	return onlyJob(s.read(ctx).unexpired(`id = ?`, id))
}

// JobWithKey finds the job that was sent with an idempotency key.
func (s *Store) JobWithKey(ctx context.Context, key string) (Job, error) {
	return onlyJob(s.read(ctx).unexpired(`idempotency_key = ?`, blob(key)))
}

// Jobs returns those numbered below before, newest first. An empty state is any.
func (s *Store) Jobs(ctx context.Context, state api.JobState, before int64, limit int) ([]Job, error) {
	const page = `number < ? ORDER BY number DESC LIMIT ?`
	if state == "" {
		return s.read(ctx).unexpired(page, before, limit)
	}
	return s.read(ctx).unexpired(`state = ? AND `+page, string(state), before, limit)
}

// CountJobs returns how many jobs are in each state.
func (s *Store) CountJobs(ctx context.Context) (map[api.JobState]int, error) {
	counts := map[api.JobState]int{}
	var state api.JobState
	var count int
	const query = `SELECT state, count(*) FROM jobs GROUP BY state`
	err := s.read(ctx).each(query, nil, []any{&state, &count}, func() error {
		counts[state] = count
		return nil
	})
	return counts, err
}

// ErrKeyTaken says that a job with the same idempotency key came first.
var ErrKeyTaken = fault.New(fault.Conflict, "idempotency_key_taken",
	"another request has just used this idempotency key; send this again")

// AddJob numbers and writes a new job, and charges the quota its ChargedBytes. key may be empty.
func (c *Change) AddJob(j *Job, key string) error {
	var storedKey any
	if key != "" {
		storedKey = blob(key)
		if err := c.claimJobKey(blob(key)); err != nil {
			return err
		}
	}
	j.Number = c.newID()
	c.storedBytes += j.ChargedBytes
	row := []any{storedKey, j.Number, j.ID, j.Kind, j.Format, j.Fingerprint, j.Description, j.ByReader, j.CreatedAt}
	row = append(append(row, j.KeepFor), j.changingValues()...)
	return c.exec(`INSERT INTO jobs (idempotency_key, `+jobColumns+`, expires_at) VALUES `+among(row), row...)
}

func (c *Change) claimJobKey(key []byte) error {
	const release = `UPDATE jobs SET idempotency_key = NULL WHERE idempotency_key = ? AND expires_at <= ?`
	if err := c.exec(release, key, time.Now().UnixMilli()); err != nil {
		return err
	}
	taken, err := c.row(`SELECT 1 FROM jobs WHERE idempotency_key = ?`, []any{key}, new(int))
	if taken {
		return ErrKeyTaken
	}
	return err
}

// CountUnfinishedJobs returns how many jobs are waiting or running.
func (tx Tx) CountUnfinishedJobs() (int, error) {
	var count int
	_, err := tx.row(`SELECT count(*) FROM jobs WHERE state IN ('queued', 'running')`, nil, &count)
	return count, err
}

// LockJob finds a job, and keeps others from changing it until the transaction ends.
func (tx Tx) LockJob(id string) (Job, error) {
	query := `UPDATE jobs SET done = done WHERE id = ? AND expires_at > ? RETURNING ` + jobColumns
	return onlyJob(tx.jobs(query, id, time.Now().UnixMilli()))
}

// SaveJob writes how far a locked job has got.
func (tx Tx) SaveJob(j *Job) error {
	j.ChangedAt = time.Now().UnixMilli()
	values := j.changingValues()
	query := `UPDATE jobs SET (` + changingColumns + `, expires_at) = ` + among(values) + ` WHERE number = ?`
	return tx.exec(query, append(values, j.Number)...)
}

// SaveTrial writes a locked job's Trial. That is no progress, so ChangedAt stays as it is.
func (tx Tx) SaveTrial(j *Job) error {
	return tx.exec(`UPDATE jobs SET trial = ? WHERE number = ?`, j.Trial, j.Number)
}

// EndJob saves a locked job in its last state, and discards all that is no part of its result.
func (c *Change) EndJob(j *Job) error {
	if err := c.SaveEndedJob(j); err != nil {
		return err
	}
	return c.discard(-j.Number)
}

// SaveEndedJob is EndJob for a job that holds nothing but its result. The quota is now charged its real size.
func (c *Change) SaveEndedJob(j *Job) error {
	c.storedBytes -= j.ChargedBytes
	j.ChargedBytes = 0
	if j.KeepsOutputs {
		const sum = `SELECT coalesce(sum(length(data)), 0) FROM outputs WHERE job = ?`
		if _, err := c.row(sum, []any{j.Number}, &j.ChargedBytes); err != nil {
			return err
		}
		c.storedBytes += j.ChargedBytes
	}
	return c.SaveJob(j)
}

// DeleteJob deletes a job and all that it holds.
func (s *Store) DeleteJob(ctx context.Context, id string) error {
	return s.Free(ctx, func(c *Change) error {
		if s.Shared() {
			// A worker that has added outputs keeps the row from being deleted, and is about to lock it. LockJob would
			// get in between, and deadlock. This lock waits for the worker instead.
			if err := c.exec(`SELECT 1 FROM jobs WHERE id = ? FOR UPDATE`, id); err != nil {
				return err
			}
		}
		job, err := c.LockJob(id)
		if err != nil {
			return err
		}
		const hide = `UPDATE jobs SET state = 'cancelled', expires_at = 0 WHERE number = ?`
		if err := c.exec(hide, job.Number); err != nil {
			return err
		}
		return c.discard(-job.Number)
	})
}

// DeleteExpiredJobs deletes the jobs that have been kept long enough, and any other garbage.
func (s *Store) DeleteExpiredJobs(ctx context.Context) error {
	now := time.Now().UnixMilli()
	found, err := s.read(ctx).row(`SELECT 1 FROM jobs WHERE expires_at <= ? LIMIT 1`, []any{now}, new(int))
	if err != nil {
		return err
	}
	if !found {
		return s.Sweep(ctx)
	}
	return s.Free(ctx, func(c *Change) error {
		c.leftGarbage = true
		return c.exec(`INSERT INTO garbage SELECT -number FROM jobs WHERE expires_at <= ? ON CONFLICT DO NOTHING`, now)
	})
}
