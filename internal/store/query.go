package store

import (
	"context"
	"database/sql"
	"strings"
)

// batchRows is how many rows one statement takes. SQLite's driver binds n values in n² steps.
const batchRows = 64

// session runs queries on the readers or in one transaction.
type session struct {
	ctx  context.Context
	bind func(string) string
	db   interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
}

func (s *Store) read(ctx context.Context) session { return session{ctx, s.bind, s.readers} }

// snapshot runs several queries on one moment of the data.
func (s *Store) snapshot(ctx context.Context, run func(session) error) error {
	if err := s.readTurns.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.readTurns.Release(1)
	tx, err := s.readers.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return explain(err)
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return run(session{ctx, s.bind, tx})
}

func (s session) exec(query string, args ...any) error {
	_, err := s.count(query, args...)
	return err
}

// count runs a statement, and returns how many rows it wrote.
func (s session) count(query string, args ...any) (int, error) {
	result, err := s.db.ExecContext(s.ctx, s.bind(query), args...)
	if err != nil {
		return 0, explain(err)
	}
	rows, err := result.RowsAffected()
	return int(rows), err
}

// each scans every row into columns, and then calls take.
func (s session) each(query string, args, columns []any, take func() error) error {
	rows, err := s.db.QueryContext(s.ctx, s.bind(query), args...)
	if err != nil {
		return explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return explain(err)
		}
		if err := take(); err != nil {
			return err
		}
	}
	return explain(rows.Err())
}

// row scans a query that has one row at most.
func (s session) row(query string, args []any, columns ...any) (found bool, err error) {
	err = s.each(query, args, columns, func() error {
		found = true
		return nil
	})
	return found && err == nil, err
}

// marks returns the placeholders for values, as rows of a width: "(?,?),(?,?)".
func marks(values []any, width int) string {
	row := ",(?" + strings.Repeat(",?", width-1) + ")"
	return strings.Repeat(row, len(values)/width)[1:]
}

// among returns the placeholders for the right side of IN.
func among(values []any) string { return marks(values, len(values)) }

// blob returns users' text as a value that is never NULL.
func blob(text string) []byte { return append([]byte{}, text...) }
