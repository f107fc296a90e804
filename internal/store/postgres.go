package store

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"golang.org/x/sync/semaphore"
)

// Nothing here outlives a transaction: no session lock, setting or LISTEN. So it works behind a pooler, such as
// PgBouncer, that gives each transaction another session.

const (
	// A server runs this many transactions of each kind at once, and has one more connection for single statements.
	serverWriters, serverReaders = 4, 3
	// A connection that is needed only now and then is given back.
	longestIdle    = 10 * time.Second
	connectTimeout = 5 * time.Second
	migrationLock  = 0x6e6364 // "ncd"
	// lockPatience is how long to wait for another process to migrate the data.
	lockPatience = 2 * time.Minute
	hasTable     = `SELECT 1 WHERE to_regclass(?) IS NOT NULL`
)

// A plan that scans a table, made while it was small, would be kept as an import fills it. Ruling scans out inflates
// the costs, which would start the compiler. The timeout frees the locks of a process that has frozen or been cut off.
const writingSettings = `SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off;
	SET LOCAL enable_mergejoin = off; SET LOCAL enable_material = off; SET LOCAL jit = off;
	SET LOCAL idle_in_transaction_session_timeout = '30s'`

func (s *Store) openPostgres(ctx context.Context, config Config) error {
	settings, err := connectionSettings(ctx, config.DatabaseURL)
	if err != nil {
		return err
	}
	dog := startWatchdog(settings, s.logger)
	settings.DialFunc = dog.dial
	db := stdlib.OpenDB(*settings)
	s.closers = append(s.closers, dog.stop, db.Close)
	connections := serverWriters + serverReaders + 1
	s.writeTurns, s.readTurns = semaphore.NewWeighted(serverWriters), semaphore.NewWeighted(serverReaders)
	if config.FewConnections {
		oneTransaction := semaphore.NewWeighted(1)
		s.writeTurns, s.readTurns, connections = oneTransaction, oneTransaction, 2
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	db.SetConnMaxIdleTime(longestIdle)
	s.writer, s.readers, s.disk = db, db, remoteDisk{}
	s.queue, s.dialect = riverdatabasesql.New(db), goose.DialectPostgres
	s.columnTypes = []string{"{rowid}", "BIGINT", "{clustered}", "", "{postgres}", ""}
	s.bind, s.beforeWriting = numberPlaceholders, writingSettings

	found, err := s.storedFormat(ctx, hasTable)
	if err != nil || found == Format {
		return err
	}
	return s.migrateAlone(ctx, settings)
}

// connectionSettings reads a URL, and tries it to see whether there is a pooler behind it.
func connectionSettings(ctx context.Context, address string) (*pgx.ConnConfig, error) {
	parsed, err := pgxpool.ParseConfig(address) // which, unlike pgx's, takes a URL with pool_ parameters
	if err != nil {
		// The error's own text may quote the password.
		return nil, errors.New("--database-url is not a PostgreSQL URL such as " +
			"postgres://USER:PASSWORD@HOST/DATABASE, or names a file that cannot be read")
	}
	settings := parsed.ConnConfig
	if settings.ConnectTimeout == 0 {
		settings.ConnectTimeout = connectTimeout
	}
	// A connection that has turned read-only is closed, since a new one may reach the new primary.
	keepsOpen := settings.OnPgError
	settings.OnPgError = func(connection *pgconn.PgConn, err *pgconn.PgError) bool {
		return err.Code != postgresReadOnly && keepsOpen(connection, err)
	}
	pooled, err := probe(ctx, settings)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the database (--database-url): %w", err)
	}
	if pooled && settings.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		settings.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe // a named statement belongs to one session
	}
	return settings, nil
}

// probe runs a query on a new connection. It reports whether that went through a pooler, which makes up the process id
// that it greets its clients with.
func probe(ctx context.Context, settings *pgx.ConnConfig) (pooled bool, err error) {
	connection, err := pgx.ConnectConfig(ctx, settings)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, settings.ConnectTimeout)
	defer cancel()
	defer connection.Close(ctx)
	var process uint32
	err = connection.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeSimpleProtocol).Scan(&process)
	return process != connection.PgConn().PID(), err
}

// migrateAlone migrates under a lock, which neither migrator takes by itself.
func (s *Store) migrateAlone(ctx context.Context, settings *pgx.ConnConfig) error {
	locker, err := pgx.ConnectConfig(ctx, settings)
	if err != nil {
		return fmt.Errorf("cannot reach the database (--database-url): %w", err)
	}
	defer locker.Close(ctx)
	// Between tries no transaction is open, so those who wait cannot use up a pooler's sessions.
	for start, tries := time.Now(), 0; time.Since(start) < lockPatience; tries++ {
		var locked bool
		err := pgx.BeginFunc(ctx, locker, func(tx pgx.Tx) error {
			err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1)`, migrationLock).Scan(&locked)
			if err != nil || !locked {
				return err
			}
			found, err := s.storedFormat(ctx, hasTable)
			if err != nil || found == Format {
				return err
			}
			return s.migrate(ctx)
		})
		if err != nil || locked {
			return err
		}
		if tries == 0 {
			s.logger.Info("waiting for another process to migrate the database")
		}
		time.Sleep(100 * time.Millisecond)
	}
	return fmt.Errorf("another session has held the migration lock for %s; pg_locks shows it as advisory lock %d",
		lockPatience, migrationLock)
}

func numberPlaceholders(query string) string {
	numbered := make([]byte, 0, 2*len(query))
	number := 0
	for piece := range strings.SplitSeq(query, "?") {
		if number > 0 {
			numbered = strconv.AppendInt(append(numbered, '$'), int64(number), 10)
		}
		numbered = append(numbered, piece...)
		number++
	}
	return string(numbered)
}
