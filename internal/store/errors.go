package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlitecodes "modernc.org/sqlite/lib"

	"github.com/ncdserver/ncdserver/internal/fault"
)

var (
	errDiskFull = fault.New(fault.StorageFull, "disk_full",
		"the server's disk is full, and nothing was stored; delete corpora or jobs, or ask its operator for more room")
	errAway = fault.New(fault.Unavailable, "database_unavailable",
		"the database cannot be reached or read; send this again shortly")
	errReadOnly = fault.New(fault.Unavailable, "database_unavailable",
		"the database is read-only, as during a switchover; send this again shortly")
	// errGone is for what was found a moment ago.
	errGone = fault.New(fault.Conflict, "object_deleted",
		"an object was replaced or deleted while this request was using it; send this again")
)

// PostgreSQL's error codes, and two classes of them.
const (
	postgresDiskFull        = "53100"
	postgresForeignKey      = "23503"
	postgresReadOnly        = "25006"
	postgresIdleTimeout     = "25P03"
	postgresRecoveryClash   = "40001"
	postgresDeadlock        = "40P01"
	postgresConnectionClass = "08"
	postgresShutdownClass   = "57P"
)

// explain puts a fault in front of a database's error, where users can act on it. The log gets both.
func explain(err error) error {
	if err == nil || fault.KindOf(err) != 0 || errors.Is(err, context.Canceled) {
		return err
	}
	if found := faultFor(err); found != nil {
		return fmt.Errorf("%w: %w", found, err)
	}
	return err
}

func faultFor(err error) error {
	if _, cannotConnect := errors.AsType[*pgconn.ConnectError](err); cannotConnect {
		return errAway
	}
	if found, ok := errors.AsType[*sqlite.Error](err); ok {
		return faultForSQLite(found.Code())
	}
	if found, ok := errors.AsType[*pgconn.PgError](err); ok {
		return faultForPostgres(found.Code)
	}
	_, networkFailed := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return errDiskFull
	case networkFailed, errors.Is(err, driver.ErrBadConn), errors.Is(err, pgconn.ErrConnClosed),
		errors.Is(err, io.ErrUnexpectedEOF):
		return errAway
	}
	return nil
}

func faultForSQLite(code int) error {
	const primaryBits = 0xff
	if code == sqlitecodes.SQLITE_IOERR_SHMSIZE { // the log's index could not grow
		return errDiskFull
	}
	switch code & primaryBits {
	case sqlitecodes.SQLITE_FULL:
		return errDiskFull
	case sqlitecodes.SQLITE_IOERR, sqlitecodes.SQLITE_CANTOPEN, sqlitecodes.SQLITE_BUSY:
		return errAway
	case sqlitecodes.SQLITE_READONLY:
		return errReadOnly
	}
	return nil
}

func faultForPostgres(code string) error {
	switch {
	case code == postgresDiskFull:
		return errDiskFull
	case code == postgresReadOnly:
		return errReadOnly
	case code == postgresIdleTimeout, code == postgresRecoveryClash, code == postgresDeadlock,
		strings.HasPrefix(code, postgresConnectionClass), strings.HasPrefix(code, postgresShutdownClass):
		return errAway
	}
	return nil
}

func isDiskFull(err error) bool { return errors.Is(err, errDiskFull) }

// isParentGone reports whether a row was refused because the row that it refers to has just been deleted.
func isParentGone(err error) bool {
	found, ok := errors.AsType[*pgconn.PgError](err)
	return ok && found.Code == postgresForeignKey
}

func unknownCorpus(name string) error {
	return fault.New(fault.NotFound, "unknown_corpus", "there is no corpus %.200q; GET /v1/corpora lists them", name)
}
