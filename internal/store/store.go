// Package store keeps objects, corpora and jobs in SQLite or PostgreSQL, behind one set of queries.
//
// A call that changes something is one transaction, and is on disk when it returns.
package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
)

// Config says where the data is.
type Config struct {
	// Folder holds the embedded database. It is not used where there is a DatabaseURL.
	Folder, DatabaseURL string
	// QuotaBytes bounds what is stored. 0 is no bound.
	QuotaBytes int64
}

// Store is safe for concurrent use.
type Store struct {
	database
	quotaBytes int64
}

// database is all that differs between SQLite and PostgreSQL.
type database struct {
	writer, readers *sql.DB
	queue           riverdriver.Driver[*sql.Tx]
	dialect         goose.Dialect
	// columnTypes fills in the migrations, as pairs of old and new.
	columnTypes []string
	// bind rewrites a query's question marks.
	bind func(query string) string
	// beforeWriting starts each transaction, and afterLargeChange follows a large change.
	beforeWriting, afterLargeChange string
	// present reports whether what is written now would outlast the process.
	present func() error
	// committed, if there is one, is told of each commit.
	committed chan struct{}
	closers   []func() error
}

// Open opens the data, and creates it or brings it to this release's format.
func Open(ctx context.Context, config Config) (*Store, error) {
	s := &Store{quotaBytes: config.QuotaBytes}
	var err error
	if config.DatabaseURL != "" {
		err = s.openPostgres(ctx, config.DatabaseURL)
	} else {
		err = s.openSQLite(ctx, config.Folder)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close ends the connections, and frees the folder for another server.
func (s *Store) Close() error {
	var err error
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	s.closers = nil
	return err
}

// Shared reports whether other processes may use the same data.
func (s *Store) Shared() bool { return s.dialect == goose.DialectPostgres }

// Queue returns River's driver for the database.
func (s *Store) Queue() riverdriver.Driver[*sql.Tx] { return s.queue }

// QuotaBytes returns the bound on Usage, or 0.
func (s *Store) QuotaBytes() int64 { return s.quotaBytes }

// Usage returns the bytes that count against the quota. It fails where the database is lost, or does not answer.
func (s *Store) Usage(ctx context.Context) (bytes int64, err error) {
	if err := s.present(); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 2*time.Second, errAway)
	defer cancel()
	if _, err = s.read(ctx).row(`SELECT stored_bytes FROM totals`, nil, &bytes); err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return bytes, err
}
