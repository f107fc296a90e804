package store

import (
	"context"
	"database/sql"

	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	// rowBytes is what each object and each member counts against the quota beside its own bytes.
	rowBytes = 100
	// After a change of this size, SQLite's log is worth shrinking.
	largeChangeBytes = 4 << 20
)

// Tx is a transaction.
type Tx struct {
	session
	// SQL lets River write in the same transaction.
	SQL *sql.Tx
}

// Change is a transaction that may change objects and members. Only one runs at a time, on all servers together.
type Change struct {
	Tx
	id, lastID               int64
	bytesBefore, storedBytes int64
	quotaBytes               int64
}

// Transact runs a transaction, which is committed unless run fails. It must not compress, or wait for a client.
func (s *Store) Transact(ctx context.Context, run func(Tx) error) error {
	if err := s.present(); err != nil {
		return err
	}
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // a transaction that is not committed is gone either way
	if s.beforeWriting != "" {
		if _, err := tx.ExecContext(ctx, s.beforeWriting); err != nil {
			return explain(err)
		}
	}
	if err := run(Tx{session{ctx, s.bind, tx}, tx}); err != nil {
		return explain(err)
	}
	err = tx.Commit()
	select {
	case s.committed <- struct{}{}:
	default:
	}
	return explain(err)
}

// Change runs a change, as Transact does.
func (s *Store) Change(ctx context.Context, run func(*Change) error) error {
	c := &Change{quotaBytes: s.quotaBytes}
	err := s.Transact(ctx, func(tx Tx) error {
		c.Tx = tx
		if _, err := c.row(`UPDATE totals SET last_id = last_id + 1 RETURNING last_id, stored_bytes`, nil, &c.id, &c.bytesBefore); err != nil {
			return err
		}
		c.lastID, c.storedBytes = c.id, c.bytesBefore
		if err := run(c); err != nil {
			return err
		}
		return c.exec(`UPDATE totals SET last_id = ?, stored_bytes = ?`, c.lastID, c.storedBytes)
	})
	if moved := c.storedBytes - c.bytesBefore; s.afterLargeChange != "" && max(moved, -moved) > largeChangeBytes {
		_, _ = s.writer.ExecContext(context.WithoutCancel(ctx), s.afterLargeChange) // failing that, the next large change will
	}
	return err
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
	return fault.New(fault.StorageFull, "quota_exceeded", "this would pass the storage quota of %s (--storage-quota), of which %s is in use; delete corpora or jobs first",
		fault.Bytes(c.quotaBytes), fault.Bytes(c.bytesBefore))
}
