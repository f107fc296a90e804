package store

import (
	"context"
	"database/sql"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// rowBytes is what each object and each member counts against the quota beside its own bytes.
const rowBytes = 100

// Tx is a transaction.
type Tx struct {
	session
	// SQL lets River write in the same transaction.
	SQL *sql.Tx
	// queuesToWake is a set of names.
	queuesToWake map[string]bool
}

// Change is a transaction that may change objects and members. Only one runs at a time, on all servers together.
type Change struct {
	Tx
	id, lastID               int64
	bytesBefore, storedBytes int64
	quotaBytes               int64
	// stepRows is how many more rows of garbage this transaction may delete.
	stepRows int
	// unlimitedSteps has it delete a whole set nonetheless, and leftGarbage says that it has not.
	unlimitedSteps, leftGarbage bool
}

// Transact runs a transaction, which is committed unless run fails. It must not compress, wait for a client, or call
// the store.
func (s *Store) Transact(ctx context.Context, run func(Tx) error) error {
	err := s.transact(ctx, func(tx Tx) error {
		if err := run(tx); err != nil {
			return err
		}
		return s.disk.admit(tx)
	})
	if fault.KindOf(err) == fault.StorageFull {
		s.disk.emptyLog() // of what the transaction wrote before it failed
	}
	return err
}

// transact is Transact for deletions, which a full disk must not refuse.
func (s *Store) transact(ctx context.Context, run func(Tx) error) error {
	if err := s.disk.present(); err != nil {
		return err
	}
	if err := s.writeTurns.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.writeTurns.Release(1)
	begun, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return explain(err)
	}
	defer begun.Rollback() //nolint:errcheck // a transaction that is not committed is gone either way
	tx := Tx{session: session{ctx, s.bind, begun}, SQL: begun, queuesToWake: map[string]bool{}}
	if s.beforeWriting != "" {
		if err := tx.exec(s.beforeWriting); err != nil {
			return err
		}
	}
	if err := run(tx); err != nil {
		return explain(err)
	}
	if err := begun.Commit(); err != nil {
		return explain(err)
	}
	s.wake(tx.queuesToWake)
	return nil
}

// Change runs a change, as Transact does.
func (s *Store) Change(ctx context.Context, run func(*Change) error) error {
	c := &Change{quotaBytes: s.quotaBytes, stepRows: maxStepRows}
	err := s.Transact(ctx, func(tx Tx) error { return c.run(tx, run) })
	if err == nil && c.leftGarbage {
		s.logLeftGarbage(s.Sweep(context.WithoutCancel(ctx)))
	}
	return err
}

func (c *Change) run(tx Tx, change func(*Change) error) error {
	c.Tx = tx
	const lock = `UPDATE totals SET last_id = last_id + 1 RETURNING last_id, stored_bytes`
	if _, err := c.row(lock, nil, &c.id, &c.bytesBefore); err != nil {
		return err
	}
	c.lastID, c.storedBytes = c.id, c.bytesBefore
	if err := change(c); err != nil {
		return err
	}
	return c.exec(`UPDATE totals SET last_id = ?, stored_bytes = ?`, c.lastID, c.storedBytes)
}

func (c *Change) newID() int64 {
	c.lastID++
	return c.lastID
}

// checkQuota refuses a change that has grown the data past the quota. One that shrinks it is always welcome.
func (c *Change) checkQuota() error {
	if c.quotaBytes == 0 || c.storedBytes <= max(c.quotaBytes, c.bytesBefore) {
		return nil
	}
	return fault.StorageQuota.Fault(fault.StorageFull, "quota_exceeded",
		"this would pass the storage quota of %s, of which %s is in use; "+
			"delete corpora or jobs first", fault.Bytes(c.quotaBytes), fault.Bytes(c.bytesBefore))
}
