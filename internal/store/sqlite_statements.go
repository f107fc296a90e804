package store

import (
	"context"
	"database/sql/driver"
	"strings"
)

// SQLite's driver compiles a statement each time that it runs, which for most of ours and River's takes longer than
// the run. These wrappers keep the compiled statements, as PostgreSQL's driver does by itself.

// maxCachedStatements is several times what a job and an import use together. Lists of other lengths add more.
const maxCachedStatements = 128

type cachingConnector struct{ driver.Connector }

func (c cachingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &cachingConn{opened.(sqliteConn), map[string]sqliteStatement{}}, nil
}

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

type sqliteStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// cachingConn needs no lock, since database/sql makes one call at a time on a connection and its rows.
type cachingConn struct {
	sqliteConn
	// idle has the statements that are not running, by their text.
	idle map[string]sqliteStatement
}

func (c *cachingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	statement, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	defer c.putBack(query, statement)
	return statement.ExecContext(ctx, args)
}

func (c *cachingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	statement, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := statement.QueryContext(ctx, args)
	if err != nil {
		c.putBack(query, statement)
		return nil, err
	}
	return cachingRows{rows, func() { c.putBack(query, statement) }}, nil
}

func (c *cachingConn) Close() error {
	c.closeIdle()
	return c.sqliteConn.Close()
}

func (c *cachingConn) take(ctx context.Context, query string) (sqliteStatement, error) {
	if statement, found := c.idle[query]; found {
		delete(c.idle, query)
		return statement, nil
	}
	statement, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.(sqliteStatement), nil
}

func (c *cachingConn) putBack(query string, statement sqliteStatement) {
	// Some pragmas take effect when they are compiled.
	if c.idle[query] != nil || strings.HasPrefix(query, "PRAGMA") {
		statement.Close()
		return
	}
	if len(c.idle) == maxCachedStatements {
		c.closeIdle()
	}
	c.idle[query] = statement
}

func (c *cachingConn) closeIdle() {
	for _, statement := range c.idle {
		statement.Close()
	}
	clear(c.idle)
}

type cachingRows struct {
	driver.Rows
	putBack func()
}

func (r cachingRows) Close() error {
	defer r.putBack()
	return r.Rows.Close()
}
