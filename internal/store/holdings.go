package store

import (
	"context"
	"database/sql"

	"github.com/ncdserver/ncdserver/internal/engine/object"
)

// A job's set has its task and its inputs, named by their digests, until it ends. After that it has only its result.
const taskName, resultName = "task", "result"

// Hold keeps a new job's task and inputs, whatever happens to the corpora that they came from.
func (c *Change) Hold(j *Job, task object.Input, inputs ...[]object.Input) error {
	task.Name = taskName
	held, seen := []object.Input{task}, map[object.Digest]bool{}
	for _, list := range inputs {
		for _, input := range list {
			if !seen[input.Digest] {
				seen[input.Digest], held = true, append(held, byDigest(input))
			}
		}
	}
	_, err := c.put(-j.Number, Only(held...))
	return err
}

// Release drops all that a job holds.
func (c *Change) Release(j *Job) error {
	if err := c.DeleteOutputs(j); err != nil {
		return err
	}
	return c.empty(-j.Number)
}

// HoldResult keeps a released job's result. The quota does not refuse it, since that would lose the work.
func (c *Change) HoldResult(j *Job, result object.Input) error {
	result.Name, c.quotaBytes = resultName, 0
	_, err := c.put(-j.Number, Only(result))
	return err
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

// AddOutputs writes the outputs of a locked job's tiles from firstTile on, and reports whether they were not there yet.
func (tx Tx) AddOutputs(j *Job, firstTile int, data []byte) (added bool, err error) {
	return tx.row(`INSERT INTO outputs (job, first_tile, data) VALUES (?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1`, []any{j.Number, firstTile, data}, new(int))
}

// DeleteOutputs forgets a locked job's outputs.
func (tx Tx) DeleteOutputs(j *Job) error {
	return tx.exec(`DELETE FROM outputs WHERE job = ?`, j.Number)
}

// Outputs hands over what AddOutputs wrote for the tiles before a tile, as long as the job is in the same generation.
func (s *Store) Outputs(ctx context.Context, j *Job, before int, take func(firstTile int, data []byte) error) error {
	var firstTile int
	var data sql.RawBytes
	query := `SELECT first_tile, data FROM outputs JOIN jobs ON number = job WHERE job = ? AND generation = ? AND first_tile < ?`
	return s.read(ctx).each(query, []any{j.Number, j.Generation, before}, []any{&firstTile, &data}, func() error { return take(firstTile, data) })
}
