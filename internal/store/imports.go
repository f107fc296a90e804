package store

import (
	"context"
	"time"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// importMemory is how long an import's idempotency key is remembered.
const importMemory = 24 * time.Hour

var (
	errImportStored = fault.New(fault.Conflict, "already_stored",
		"the import with this idempotency key has already been stored")
	errImportCancelled = fault.New(fault.Conflict, "import_cancelled",
		"the import with this idempotency key was cancelled, and nothing was stored")
)

// CancelImport makes sure that the import with an idempotency key is never stored, unless that is too late.
func (s *Store) CancelImport(ctx context.Context, key string) error {
	return s.Free(ctx, func(c *Change) error {
		found, stored, err := c.settleImport(key, false)
		if found && stored {
			return errImportStored
		}
		return err
	})
}

// claimImport refuses an import whose idempotency key was cancelled or has been stored. The key may be empty.
func (c *Change) claimImport(key string) error {
	if key == "" {
		return nil
	}
	found, stored, err := c.settleImport(key, true)
	switch {
	case !found:
		return err
	case stored:
		return errImportStored
	default:
		return errImportCancelled
	}
}

// settleImport records what became of an import. If that was settled before, it returns the earlier outcome instead.
func (c *Change) settleImport(key string, store bool) (found, stored bool, err error) {
	now := time.Now()
	if err := c.exec(`DELETE FROM imports WHERE expires_at <= ?`, now.UnixMilli()); err != nil {
		return false, false, err
	}
	found, err = c.row(`SELECT stored FROM imports WHERE idempotency_key = ?`, []any{blob(key)}, &stored)
	if err != nil || found {
		return found, stored, err
	}
	const insert = `INSERT INTO imports (idempotency_key, stored, expires_at) VALUES (?, ?, ?)`
	return false, false, c.exec(insert, blob(key), store, now.Add(importMemory).UnixMilli())
}
