package store

import (
	"context"
	"time"
)

// A database logs each page that it changes, so deleting a large set at once needs as much free disk as the set takes.
// Instead the set is entered in the table garbage, which hides it, and its rows are deleted in steps as small as the
// disk demands. After a crash, the next sweep goes on where the last one stopped.

const (
	maxStepRows = 10_000
	// outputRows is how many rows of a step one row of a job's outputs counts as, since it is far larger.
	outputRows = 40
)

// Free runs a change that deletes, even on a full disk, and then gives the room back. run may be called again.
func (s *Store) Free(ctx context.Context, run func(*Change) error) error {
	attempts := s.newFreeing()
	defer attempts.end()
	c, err := attempts.change(ctx, run)
	if err != nil {
		return err
	}
	s.logLeftGarbage(attempts.sweep(context.WithoutCancel(ctx), c.leftGarbage))
	return nil
}

// Sweep deletes whatever garbage there is, and gives its room back to the system.
func (s *Store) Sweep(ctx context.Context) error {
	hasGarbage, err := s.read(ctx).row(`SELECT 1 FROM garbage LIMIT 1`, nil, new(int))
	if err != nil {
		return err
	}
	attempts := s.newFreeing()
	defer attempts.end()
	return attempts.sweep(ctx, hasGarbage)
}

// logLeftGarbage takes the error of a sweep, which does not undo the deletion before it.
func (s *Store) logLeftGarbage(err error) {
	if err != nil {
		s.logger.Warn("deleted data is left for the next sweep", "error", err)
	}
}

// freeing is a series of steps that free room. It learns how large a step the disk has room for.
type freeing struct {
	store        *Store
	stepRows     int
	usingReserve bool
}

func (s *Store) newFreeing() *freeing { return &freeing{store: s, stepRows: maxStepRows} }

func (f *freeing) end() {
	if f.usingReserve {
		f.store.disk.returnReserve()
	}
}

// step runs a transaction. On a full disk it tries again with the reserve, and then with fewer and fewer rows.
func (f *freeing) step(ctx context.Context, run func(Tx) error) error {
	for attempt := 1; ; attempt++ {
		err := f.store.transact(ctx, run)
		if !isDiskFull(err) || attempt > 1 && f.stepRows == 1 {
			return err
		}
		if attempt > 1 {
			f.stepRows = max(1, f.stepRows/8)
		}
		if !f.usingReserve {
			f.usingReserve = true
			f.store.disk.borrowReserve()
		}
		f.store.disk.emptyLog()
	}
}

func (f *freeing) change(ctx context.Context, run func(*Change) error) (*Change, error) {
	var c *Change
	err := f.step(ctx, func(tx Tx) error {
		c = &Change{stepRows: f.stepRows}
		if f.usingReserve && f.store.Shared() {
			// PostgreSQL needs no room in a table to delete its rows, but may need some to list a set as garbage.
			c.stepRows, c.unlimitedSteps = maxStepRows, true
		}
		return c.run(tx, run)
	})
	return c, err
}

func (f *freeing) sweep(ctx context.Context, hasGarbage bool) error {
	for hasGarbage {
		_, err := f.change(ctx, func(c *Change) (err error) {
			var set int64
			hasGarbage, err = c.row(`SELECT set_id FROM garbage LIMIT 1`, nil, &set)
			if err != nil || !hasGarbage {
				return err
			}
			empty, err := c.collect(set)
			if err != nil || !empty {
				return err
			}
			return c.exec(`DELETE FROM garbage WHERE set_id = ?`, set)
		})
		if err != nil {
			return err
		}
	}
	return f.store.disk.shrink(ctx, f)
}

// discard deletes as much of a set as one step allows, and hides the rest.
func (c *Change) discard(set int64) error {
	empty, err := c.collect(set)
	for c.unlimitedSteps && err == nil && !empty {
		c.stepRows = maxStepRows
		empty, err = c.collect(set)
	}
	if err != nil || empty {
		return err
	}
	c.leftGarbage = true
	return c.exec(`INSERT INTO garbage (set_id) VALUES (?) ON CONFLICT DO NOTHING`, set)
}

// collect deletes some rows of a discarded set, and reports whether they were the last.
func (c *Change) collect(set int64) (empty bool, err error) {
	if set < 0 {
		return c.collectJob(-set)
	}
	return c.dropSome(set, "")
}

// dropSome deletes a step's worth of the members that meet a condition, and reports whether that was all of them.
func (c *Change) dropSome(set int64, condition string, args ...any) (empty bool, err error) {
	var end []byte
	query := `SELECT name FROM members WHERE set_id = ?` + condition + ` ORDER BY name LIMIT 1 OFFSET ?`
	more, err := c.row(query, append(append([]any{set}, args...), c.stepRows), &end)
	if err != nil {
		return false, err
	}
	if more {
		condition, args = condition+` AND name < ?`, append(args, end)
	}
	dropped, _, err := c.drop(set, condition, args...)
	c.stepRows = max(0, c.stepRows-int(dropped))
	return !more, err
}

// collectJob deletes what an ended job no longer needs: all but its result or, once it has expired, the job itself.
func (c *Change) collectJob(number int64) (empty bool, err error) {
	var keepsOutputs bool
	const find = `SELECT keeps_outputs FROM jobs WHERE number = ? AND expires_at > ?`
	kept, err := c.row(find, []any{number, time.Now().UnixMilli()}, &keepsOutputs)
	if err != nil {
		return false, err
	}
	if kept {
		empty, err = c.dropSome(-number, ` AND name <> ?`, blob(resultName))
	} else {
		empty, err = c.dropSome(-number, "")
	}
	if err != nil || !empty || keepsOutputs {
		return empty, err
	}
	limit := 1 + c.stepRows/outputRows
	deleted, err := c.count(`DELETE FROM outputs WHERE job = ? AND first_tile IN
		(SELECT first_tile FROM outputs WHERE job = ? ORDER BY first_tile LIMIT ?)`, number, number, limit)
	if err != nil || deleted == limit || kept {
		return deleted < limit, err
	}
	var charged int64
	_, err = c.row(`DELETE FROM jobs WHERE number = ? RETURNING charged_bytes`, []any{number}, &charged)
	c.storedBytes -= charged
	return true, err
}
