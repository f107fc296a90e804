package store

import (
	"cmp"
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
	Fingerprint        []byte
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

const jobColumns = `number, id, kind, format, fingerprint, created_at, keep_for,
	state, version, generation, total, queued, done, bundles, changed_at, error_code, error_detail`

// jobs runs a query that ends in jobColumns, or selects them.
func (s session) jobs(query string, args ...any) (jobs []Job, err error) {
	var j Job
	columns := []any{
		&j.Number, &j.ID, &j.Kind, &j.Format, &j.Fingerprint, &j.CreatedAt, &j.KeepFor,
		&j.State, &j.Version, &j.Generation, &j.Total, &j.Queued, &j.Done, &j.Bundles, &j.ChangedAt, &j.ErrorCode, &j.ErrorDetail,
	}
	err = s.each(query, args, columns, func() error {
		jobs = append(jobs, j)
		return nil
	})
	return jobs, err
}

// unexpired returns the jobs that meet a condition, which may also order and limit them.
func (s session) unexpired(condition string, args ...any) ([]Job, error) {
	return s.jobs(`SELECT `+jobColumns+` FROM jobs WHERE expires_at > ? AND `+condition, append([]any{time.Now().UnixMilli()}, args...)...)
}

// ErrUnknownJob is the fault for a job that is not there.
var ErrUnknownJob = fault.New(fault.NotFound, "unknown_job", "there is no such job; it may have expired or been deleted, and GET /v1/jobs lists the rest")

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
	if state == "" {
		return s.read(ctx).unexpired(`number < ? ORDER BY number DESC LIMIT ?`, before, limit)
	}
	return s.read(ctx).unexpired(`state = ? AND number < ? ORDER BY number DESC LIMIT ?`, string(state), before, limit)
}

// ExpiredJobs returns some of the jobs that are only waiting to be deleted.
func (s *Store) ExpiredJobs(ctx context.Context) ([]Job, error) {
	return s.read(ctx).jobs(`SELECT `+jobColumns+` FROM jobs WHERE expires_at <= ? LIMIT ?`, time.Now().UnixMilli(), batchRows)
}

// CountJobs returns how many jobs are in each state.
func (s *Store) CountJobs(ctx context.Context) (map[api.JobState]int, error) {
	counts := map[api.JobState]int{}
	var state api.JobState
	var count int
	return counts, s.read(ctx).each(`SELECT state, count(*) FROM jobs GROUP BY state`, nil, []any{&state, &count}, func() error {
		counts[state] = count
		return nil
	})
}

// ErrKeyTaken says that a job with the same idempotency key came first.
var ErrKeyTaken = fault.New(fault.Conflict, "idempotency_key_taken", "another request has just used this Idempotency-Key; send this again")

// AddJob numbers and writes a new job, unless mostUnfinished are already waiting or running. key may be empty.
func (c *Change) AddJob(j *Job, key string, mostUnfinished int) error {
	var storedKey any
	if key != "" {
		storedKey = blob(key)
		if err := c.exec(`UPDATE jobs SET idempotency_key = NULL WHERE idempotency_key = ? AND expires_at <= ?`, storedKey, time.Now().UnixMilli()); err != nil {
			return err
		}
		if taken, err := c.row(`SELECT 1 FROM jobs WHERE idempotency_key = ?`, []any{storedKey}, new(int)); err != nil || taken {
			return cmp.Or(err, ErrKeyTaken)
		}
	}
	var unfinished int
	if _, err := c.row(`SELECT count(*) FROM jobs WHERE state IN ('queued', 'running')`, nil, &unfinished); err != nil {
		return err
	}
	if unfinished >= mostUnfinished {
		return fault.New(fault.Busy, "too_many_jobs", "%d jobs are unfinished, which is the limit (--max-jobs); cancel some, or send this again later", unfinished)
	}
	j.Number = c.newID()
	row := []any{
		storedKey, j.ExpiresAt(), j.Number, j.ID, j.Kind, j.Format, j.Fingerprint, j.CreatedAt, j.KeepFor,
		string(j.State), j.Version, j.Generation, j.Total, j.Queued, j.Done, j.Bundles, j.ChangedAt, j.ErrorCode, blob(j.ErrorDetail),
	}
	return c.exec(`INSERT INTO jobs (idempotency_key, expires_at, `+jobColumns+`) VALUES `+among(row), row...)
}

// LockJob finds a job, and keeps others from changing it until the transaction ends.
func (tx Tx) LockJob(id string) (Job, error) {
	return onlyJob(tx.jobs(`UPDATE jobs SET done = done WHERE id = ? RETURNING `+jobColumns, id))
}

// SaveJob writes how far a locked job has got.
func (tx Tx) SaveJob(j *Job) error {
	j.ChangedAt = time.Now().UnixMilli()
	return tx.exec(`UPDATE jobs SET state = ?, version = ?, generation = ?, total = ?, queued = ?, done = ?, bundles = ?,
		changed_at = ?, expires_at = ?, error_code = ?, error_detail = ? WHERE number = ?`,
		string(j.State), j.Version, j.Generation, j.Total, j.Queued, j.Done, j.Bundles,
		j.ChangedAt, j.ExpiresAt(), j.ErrorCode, blob(j.ErrorDetail), j.Number)
}

// DeleteJob deletes a job and all that it holds.
func (c *Change) DeleteJob(j *Job) error {
	if err := c.Release(j); err != nil {
		return err
	}
	return c.exec(`DELETE FROM jobs WHERE number = ?`, j.Number)
}
