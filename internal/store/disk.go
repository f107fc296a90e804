package store

import (
	"context"
	"database/sql"
	"os"
	"sync"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// disk looks after the room that a database takes.
type disk interface {
	// present reports whether what is written now would outlast the process.
	present() error
	// admit refuses a transaction that is about to commit, if that would leave no room to delete anything.
	admit(Tx) error
	// borrowReserve frees the room that is kept for deleting, until returnReserve.
	borrowReserve()
	returnReserve()
	// emptyLog frees the room of the write-ahead log, unless a reader needs it.
	emptyLog()
	// shrink gives the room of deleted rows back to the system.
	shrink(context.Context, *freeing) error
}

// remoteDisk is PostgreSQL's, which is its operator's to look after.
type remoteDisk struct{}

func (remoteDisk) present() error                         { return nil }
func (remoteDisk) admit(Tx) error                         { return nil }
func (remoteDisk) borrowReserve()                         {}
func (remoteDisk) returnReserve()                         {}
func (remoteDisk) emptyLog()                              {}
func (remoteDisk) shrink(context.Context, *freeing) error { return nil }

const (
	// ReserveName is the file in the data folder whose room is used to delete, and to start, on a full disk.
	ReserveName  = "reserve"
	reserveBytes = 8 << 20
	// Fewer free bytes than this stay in the database file, for the next write to use.
	minShrinkBytes = 4 << 20
	// pageBytes is SQLite's default, which no database of ours has changed.
	pageBytes = 4096
)

// localDisk is SQLite's. Two things keep a full disk from being a dead end: a reserve that only deleting and starting
// may use, and allocating the database file's growth before each commit, so that the log can always be emptied into it.
type localDisk struct {
	writer *sql.DB
	// database stays open until SQLite has closed it, because closing any descriptor drops the process's locks.
	database, reserve *os.File

	mutex         sync.Mutex
	reservedBytes int64
	borrowers     int
}

func (d *localDisk) present() error {
	opened, openedErr := d.database.Stat()
	named, namedErr := os.Stat(d.database.Name())
	if openedErr != nil || namedErr != nil || !os.SameFile(opened, named) {
		return fault.New(fault.Unavailable, "database_unavailable",
			"the database file was moved or deleted; put it back and restart the server")
	}
	return nil
}

func (d *localDisk) admit(tx Tx) error {
	if err := d.fillReserve(); err != nil {
		return err
	}
	var pages int64
	if _, err := tx.row(`PRAGMA page_count`, nil, &pages); err != nil {
		return err
	}
	file, err := d.database.Stat()
	if err != nil || pages*pageBytes <= file.Size() {
		return err
	}
	return allocatePastEnd(d.database, file.Size(), pages*pageBytes-file.Size())
}

// fillReserve grows the reserve to its full size, or as far as the disk allows.
func (d *localDisk) fillReserve() error {
	const pieceBytes = 64 << 10
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.borrowers > 0 {
		return errDiskFull
	}
	for ; d.reservedBytes < reserveBytes; d.reservedBytes += pieceBytes {
		if err := allocate(d.reserve, d.reservedBytes, pieceBytes); err != nil {
			return err
		}
	}
	return nil
}

func (d *localDisk) borrowReserve() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.borrowers++
	if d.reserve.Truncate(0) == nil {
		d.reservedBytes = 0
	}
}

func (d *localDisk) returnReserve() {
	d.emptyLog()
	d.mutex.Lock()
	d.borrowers--
	d.mutex.Unlock()
	_ = d.fillReserve() // the next write tries again, and is refused if it fails too
}

func (d *localDisk) emptyLog() {
	ctx := context.Background()
	connection, err := d.writer.Conn(ctx)
	if err != nil {
		return
	}
	defer connection.Close()
	// No write goes on meanwhile, so wait for a passing reader but not for a backup. Once the readers have gone,
	// journal_size_limit shrinks the log anyway.
	if _, err := connection.ExecContext(ctx, `PRAGMA busy_timeout = 50`); err != nil {
		return
	}
	defer connection.ExecContext(ctx, `PRAGMA busy_timeout = `+busyMilliseconds) //nolint:errcheck // it does no I/O
	var blocked bool
	err = connection.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&blocked, new(int), new(int))
	if err != nil || blocked {
		return
	}
	if file, err := d.database.Stat(); err == nil {
		_ = d.database.Truncate(file.Size()) // frees what was allocated past the end for a commit that failed
	}
}

func (d *localDisk) shrink(ctx context.Context, f *freeing) error {
	var freePages int
	if _, err := f.store.read(ctx).row(`PRAGMA freelist_count`, nil, &freePages); err != nil {
		return err
	}
	if freePages*pageBytes < minShrinkBytes && !f.usingReserve {
		return nil
	}
	defer d.emptyLog()
	for ; freePages > 0; freePages -= f.stepRows {
		if err := f.step(ctx, func(tx Tx) error { return tx.vacuum(f.stepRows) }); err != nil {
			return err
		}
	}
	return nil
}

// writeZeros allocates part of a file where the system has no call for it.
func writeZeros(file *os.File, offset, length int64) error {
	_, err := file.WriteAt(make([]byte, length), offset)
	return err
}
