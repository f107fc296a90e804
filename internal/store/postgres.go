package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

const (
	// A process has this many connections for writing, as many for reading, and one for River's notifications.
	postgresConnections = 4
	connectTimeout      = 5 * time.Second
	migrationLock       = 0x6e6364 // "ncd"
)

func (s *Store) openPostgres(ctx context.Context, address string) error {
	config, err := pgxpool.ParseConfig(address)
	if err != nil { // whose text may quote the password
		return errors.New("--database-url is not a PostgreSQL URL such as postgres://USER:PASSWORD@HOST/DATABASE, or names a file that cannot be read")
	}
	config.MaxConns, config.ConnConfig.ConnectTimeout = 1, cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	listener, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	s.writer, s.readers = stdlib.OpenDB(*config.ConnConfig), stdlib.OpenDB(*config.ConnConfig)
	s.closers = append(s.closers, s.writer.Close, s.readers.Close, func() error { listener.Close(); return nil })
	s.writer.SetMaxOpenConns(postgresConnections)
	s.writer.SetMaxIdleConns(postgresConnections)
	s.readers.SetMaxOpenConns(postgresConnections)
	s.readers.SetMaxIdleConns(postgresConnections)
	s.queue, s.dialect = riverdatabasesql.NewWithPgxListener(s.writer, listener), goose.DialectPostgres
	s.columnTypes = []string{"{rowid}", "BIGINT", "{clustered}", ""}
	s.bind = numberPlaceholders
	// A plan that scans a table, made while it was small, would be kept as an import fills it. Ruling scans out inflates
	// the costs, which would start the compiler. The timeout frees the locks of a process that has frozen or been cut off.
	s.beforeWriting = `SET LOCAL enable_seqscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
		SET LOCAL enable_material = off; SET LOCAL jit = off; SET LOCAL idle_in_transaction_session_timeout = '30s'`
	s.present = func() error { return nil }

	// Neither migrator locks. Closing the connection frees the lock.
	locker, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return fmt.Errorf("cannot reach the database (--database-url): %w", err)
	}
	defer locker.Close(ctx)
	if _, err := locker.Exec(ctx, `SELECT pg_advisory_lock($1)`, migrationLock); err != nil {
		return err
	}
	return s.migrate(ctx, `SELECT 1 WHERE to_regclass(?) IS NOT NULL`)
}

func numberPlaceholders(query string) string {
	numbered := make([]byte, 0, 2*len(query))
	number := 0
	for piece := range strings.SplitSeq(query, "?") {
		if number > 0 {
			numbered = strconv.AppendInt(append(numbered, '$'), int64(number), 10)
		}
		numbered, number = append(numbered, piece...), number+1
	}
	return string(numbered)
}
