package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"golang.org/x/sync/semaphore"
	"modernc.org/sqlite"
)

const (
	// FileName is the embedded database in its folder.
	FileName         = "ncd.db"
	sqliteReaders    = 4
	busyMilliseconds = "10000"
	forReading       = "mode=ro&_pragma=busy_timeout(" + busyMilliseconds + ")"
	// The cache holds the index of a million objects, which an import writes at random. Each statement copies the pages
	// that it changes to a temporary journal. The log's size limit is just over the size at which SQLite empties it.
	forWriting = "mode=rw&_txlock=immediate&_pragma=busy_timeout(" + busyMilliseconds + ")&_pragma=journal_mode(WAL)" +
		"&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_pragma=cache_size(-32768)&_pragma=temp_store(MEMORY)" +
		"&_pragma=journal_size_limit(5000000)"
	// forCreating can only be set before the first page is written.
	forCreating = "&_pragma=auto_vacuum(INCREMENTAL)"
)

func (s *Store) openSQLite(ctx context.Context, folder string) error {
	disk, err := s.openFolder(folder)
	if err != nil {
		return err
	}
	file, err := disk.database.Stat()
	if err != nil {
		return err
	}
	path, settings := disk.database.Name(), forWriting
	if file.Size() == 0 {
		settings += forCreating
	}
	if s.writer, err = openFile(path, settings, 1); err != nil {
		return err
	}
	s.closers = append(s.closers, s.writer.Close)
	if s.readers, err = openFile(path, forReading, sqliteReaders); err != nil {
		return err
	}
	s.closers = append(s.closers, s.readers.Close)
	s.writeTurns, s.readTurns = semaphore.NewWeighted(1), semaphore.NewWeighted(sqliteReaders-1)
	s.disk, disk.writer = disk, s.writer
	s.queue, s.dialect = riversqlite.New(s.writer), goose.DialectSQLite3
	s.columnTypes = []string{"{rowid}", "INTEGER", "{clustered}", "WITHOUT ROWID", "BYTEA", "BLOB", "{postgres}", "--"}
	s.bind = func(query string) string { return query }

	disk.borrowReserve()
	defer disk.returnReserve()
	if err := s.startSQLite(ctx); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// openFolder locks the data folder, and opens its files, which only their owner can read.
func (s *Store) openFolder(folder string) (*localDisk, error) {
	unusable := func(err error) error { return fmt.Errorf("cannot use the data folder (--data-dir): %w", err) }
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, unusable(err)
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, unusable(err)
	}
	if !locked {
		return nil, fmt.Errorf(
			"another server is using %s; give this one its own --data-dir, or give both one --database-url", folder)
	}
	disk := &localDisk{}
	s.closers = append(s.closers, lock.Unlock)
	if disk.database, err = os.OpenFile(filepath.Join(folder, FileName), os.O_CREATE|os.O_RDWR, 0o600); err != nil {
		return nil, unusable(err)
	}
	s.closers = append(s.closers, disk.database.Close)
	if disk.reserve, err = os.OpenFile(filepath.Join(folder, ReserveName), os.O_CREATE|os.O_RDWR, 0o600); err != nil {
		return nil, unusable(err)
	}
	s.closers = append(s.closers, disk.reserve.Close)
	return disk, nil
}

func (s *Store) startSQLite(ctx context.Context) error {
	found, err := s.storedFormat(ctx, `SELECT 1 FROM sqlite_schema WHERE name = ?`)
	if err != nil {
		return err
	}
	s.disk.emptyLog() // which a crash may have left large
	if found < Format {
		// Format 1 shrank the file in the transaction that deleted, which needed room on the disk.
		if _, err := s.writer.ExecContext(ctx, `PRAGMA auto_vacuum = INCREMENTAL`); err != nil {
			return explain(err)
		}
		if err := s.migrate(ctx); err != nil {
			return err
		}
	}
	// Under the folder's lock, whatever River thinks is running died with the last process.
	err = s.transact(ctx, func(tx Tx) error {
		if err := tx.exec(`DELETE FROM river_leader`); err != nil {
			return err
		}
		return tx.requeue("")
	})
	if isDiskFull(err) { // River's own rescuer will find them, and there must be a server to delete with
		s.logger.Warn("interrupted jobs must wait for room on the disk", "error", err)
		return nil
	}
	return err
}

// vacuum moves up to so many pages from the end of the file into its gaps.
func (tx Tx) vacuum(pages int) error {
	return tx.each(fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, pages), nil, nil, func() error { return nil })
}

func openFile(path, settings string, connections int) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}
	connector, err := sqlite.NewConnector(address.String())
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(cachingConnector{connector})
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}
