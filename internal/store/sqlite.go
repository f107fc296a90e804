package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riversqlite"

	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	// FileName is the embedded database in its folder.
	FileName      = "ncd.db"
	sqliteReaders = 4
	forReading    = "mode=ro&_pragma=busy_timeout(10000)"
	// The cache holds the index of a million objects, which an import writes at random. Each statement copies the pages
	// that it changes to a temporary journal.
	forWriting = "mode=rw&_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=auto_vacuum(FULL)&_pragma=journal_mode(WAL)" +
		"&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_pragma=cache_size(-32768)&_pragma=temp_store(MEMORY)"
)

func (s *Store) openSQLite(ctx context.Context, folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return fmt.Errorf("cannot make the data folder (--data-dir): %w", err)
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if locked, err := lock.TryLock(); err != nil {
		return fmt.Errorf("cannot use the data folder (--data-dir): %w", err)
	} else if !locked {
		return fmt.Errorf("another server is using %s; give this one its own --data-dir, or give both one --database-url", folder)
	}
	s.closers = append(s.closers, lock.Unlock)

	path := filepath.Join(folder, FileName)
	opened, err := touch(path)
	if err != nil {
		return fmt.Errorf("cannot use the data folder (--data-dir): %w", err)
	}
	if s.writer, err = openFile(path, forWriting, 1); err != nil {
		return err
	}
	s.closers = append(s.closers, s.writer.Close)
	if s.readers, err = openFile(path, forReading, sqliteReaders); err != nil {
		return err
	}
	s.closers = append(s.closers, s.readers.Close)
	s.committed, s.dialect = make(chan struct{}, 1), goose.DialectSQLite3
	s.queue = promptDriver{riversqlite.New(s.writer), riversqlite.New(s.readers), s.committed}
	s.columnTypes = []string{"{rowid}", "INTEGER", "{clustered}", "WITHOUT ROWID", "BYTEA", "BLOB"}
	s.bind = func(query string) string { return query }
	s.afterLargeChange = `PRAGMA wal_checkpoint(TRUNCATE)`
	s.present = func() error {
		if now, err := os.Stat(path); err != nil || !os.SameFile(opened, now) {
			return fault.New(fault.Unavailable, "database_unavailable", "the database file was moved or deleted; put it back and restart the server")
		}
		return nil
	}
	if err := s.migrate(ctx, `SELECT 1 FROM sqlite_schema WHERE name = ?`); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	// Under the folder's lock, whatever River thinks is running died with the last process.
	_, err = s.writer.ExecContext(ctx, `UPDATE river_job SET state = 'available' WHERE state = 'running'; DELETE FROM river_leader`)
	return err
}

// touch makes a file that only its owner can read, unless it exists.
func touch(path string) (os.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

func openFile(path, settings string, connections int) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

// Backup writes one moment of a folder's database to a new file. A server may be using the folder.
func Backup(ctx context.Context, folder, target string) error {
	source := filepath.Join(folder, FileName)
	if _, err := os.Stat(source); err != nil {
		return fmt.Errorf("there is no database to back up (--data-dir): %w", err)
	}
	if _, err := os.Stat(target); err == nil {
		return fmt.Errorf("%s exists; name a new file", target)
	}
	db, err := openFile(source, forReading, 1)
	if err != nil {
		return err
	}
	defer db.Close()
	partial, err := os.CreateTemp(filepath.Dir(target), ".backup-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, partial.Name())
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), target)
}
