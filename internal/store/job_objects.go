package store

import (
	"context"
	"database/sql"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// A job's set has its task and its inputs, named by their digests, until it ends. After that it has only its result.
const taskName, resultName = "task", "result"

// Hold keeps a new job's task and inputs, whatever happens to the corpora that they came from. The inputs' digests
// must differ.
func (c *Change) Hold(j *Job, task object.Input, inputs Entries) error {
	task.Name = taskName
	_, err := c.put(-j.Number, func(yield func(Entry, error) bool) {
		if !yield(Entry{Input: task}, nil) {
			return
		}
		for entry, err := range inputs {
			if !yield(Entry{Input: byDigest(entry.Input)}, err) {
				return
			}
		}
	})
	return err
}

// HoldResult keeps a job's result. The quota does not refuse it, since the job was charged when it was accepted.
func (c *Change) HoldResult(j *Job, result object.Input) error {
	quotaBytes := c.quotaBytes
	result.Name, c.quotaBytes = resultName, 0
	_, err := c.put(-j.Number, Only(result))
	c.quotaBytes = quotaBytes
	return err
}

// AdmitJob refuses a new job that the quota has no room for. Read tokens leave a tenth of it to the others.
func (c *Change) AdmitJob(j *Job) error {
	limit, whose := c.quotaBytes, "the storage quota"
	if j.ByReader {
		limit, whose = limit-limit/10, "read tokens' share of the storage quota"
	}
	if c.quotaBytes == 0 || c.storedBytes <= limit {
		return nil
	}
	return fault.StorageQuota.Fault(fault.StorageFull, "quota_exceeded",
		"this job and its result would take %s, and %s is %s, of which %s is in use; "+
			"delete jobs first, or send this as a direct call",
		fault.Bytes(c.storedBytes-c.bytesBefore), whose, fault.Bytes(limit), fault.Bytes(c.bytesBefore))
}

// Document returns an unfinished job's task, or a succeeded job's result. admit is first told its size.
func (s *Store) Document(ctx context.Context, j *Job, admit func(bytes int64) error) (document []byte, err error) {
	name := taskName
	if j.Ended() {
		name = resultName
	}
	found, err := s.read(ctx).members(-j.Number, ` AND name = ?`, blob(name))
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, ErrUnknownJob
	}
	if err := admit(found[0].Size); err != nil {
		return nil, err
	}
	err = s.Read(ctx, []object.Digest{found[0].Digest}, func(_ object.Digest, data []byte) error {
		document = data
		return nil
	})
	return document, err
}

// AddOutputs writes the outputs of a job's tiles from firstTile on, and reports whether they were not there yet. The
// job need not be locked until afterwards, so that workers write their outputs side by side.
func (tx Tx) AddOutputs(j *Job, firstTile int, data []byte) (added bool, err error) {
	rows, err := tx.count(`INSERT INTO outputs (job, first_tile, data) SELECT number, ?, ? FROM jobs WHERE number = ?
		ON CONFLICT DO NOTHING`, firstTile, data, j.Number)
	if isParentGone(err) {
		return false, ErrUnknownJob
	}
	return rows > 0, err
}

// DeleteOutputs forgets a locked job's outputs.
func (tx Tx) DeleteOutputs(j *Job) error {
	return tx.exec(`DELETE FROM outputs WHERE job = ?`, j.Number)
}

// Outputs hands over what AddOutputs wrote from the tiles before a tile, as long as the job is in the same generation.
// take must be quick, and must not keep the data.
func (s *Store) Outputs(ctx context.Context, j *Job, before int, take func(firstTile int, data []byte) error) error {
	var firstTile int
	var data sql.RawBytes
	const query = `SELECT first_tile, data FROM outputs JOIN jobs ON number = job
		WHERE job = ? AND generation = ? AND first_tile < ?`
	return s.snapshot(ctx, func(tx session) error {
		return tx.each(query, []any{j.Number, j.Generation, before}, []any{&firstTile, &data}, func() error {
			return take(firstTile, data)
		})
	})
}
