// Package store keeps objects, corpora and jobs in SQLite or PostgreSQL, behind one set of queries.
//
// A call that changes something is one transaction, and is on disk when it returns. A deletion takes effect in one
// transaction too, and the rows that it leaves behind are swept up in steps.
package store

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"golang.org/x/sync/semaphore"
)

// Config says where the data is.
type Config struct {
	// Folder holds the embedded database. It is not used where there is a DatabaseURL.
	Folder, DatabaseURL string
	// QuotaBytes bounds what is stored. 0 is no bound.
	QuotaBytes int64
	// FewConnections suits a process that only works on jobs, of which one PostgreSQL may have many.
	FewConnections bool
	// Logger is told of waits and of trouble that no call returns. It may be nil.
	Logger *slog.Logger
}

// Store is safe for concurrent use.
type Store struct {
	database
	quotaBytes int64
	logger     *slog.Logger
	// newWork carries the names of the queues that a commit has added to.
	newWork chan string
}

// database is all that differs between SQLite and PostgreSQL.
type database struct {
	writer, readers *sql.DB
	// A transaction takes one of these turns, which leaves a connection free for single statements.
	writeTurns, readTurns *semaphore.Weighted
	queue                 riverdriver.Driver[*sql.Tx]
	dialect               goose.Dialect
	// columnTypes fills in the migrations, as pairs of old and new.
	columnTypes []string
	// bind rewrites a query's question marks.
	bind func(query string) string
	// beforeWriting starts each transaction.
	beforeWriting string
	disk          disk
	closers       []func() error
}

// Open opens the data, and creates it or brings it to this release's format.
func Open(ctx context.Context, config Config) (*Store, error) {
	const maxWakeUps = 16
	s := &Store{quotaBytes: config.QuotaBytes, logger: config.Logger, newWork: make(chan string, maxWakeUps)}
	if s.logger == nil {
		s.logger = slog.New(slog.DiscardHandler)
	}
	var err error
	if config.DatabaseURL != "" {
		err = s.openPostgres(ctx, config)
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

// QuotaBytes returns the bound on Usage, or 0.
func (s *Store) QuotaBytes() int64 { return s.quotaBytes }

// Usage returns the bytes that count against the quota. It fails promptly where the database is lost, does not answer
// or takes no writes.
func (s *Store) Usage(ctx context.Context) (int64, error) {
	if err := s.disk.present(); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, 2*time.Second, errAway)
	defer cancel()
	query := `SELECT stored_bytes FROM totals`
	if s.Shared() {
		// The update touches no row, and so waits for no lock, but a read-only database refuses it.
		query = `WITH probe AS (UPDATE totals SET last_id = last_id WHERE false) ` + query
	}
	var bytes int64
	_, err := s.read(ctx).row(query, nil, &bytes)
	if err != nil && ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	return bytes, err
}
