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
	errDiskFull = fault.New(fault.StorageFull, "disk_full", "the server's disk is full, and nothing was stored; delete corpora or jobs, or ask its operator for more room")
	errAway     = fault.New(fault.Unavailable, "database_unavailable", "the database cannot be reached or read; send this again shortly")
	// errGone is for what was found a moment ago.
	errGone = fault.New(fault.Conflict, "object_deleted", "an object was replaced or deleted while this request was using it; send this again")
)

// explain puts a fault in front of a database's error, where users can act on it. The error stays behind it for the log.
func explain(err error) error {
	if fault.KindOf(err) != 0 || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	embeddedCode, postgresCode := 0, ""
	if found, ok := errors.AsType[*sqlite.Error](err); ok {
		embeddedCode = found.Code() & 0xff
	} else if found, ok := errors.AsType[*pgconn.PgError](err); ok {
		postgresCode = found.Code
	}
	_, cannotConnect := errors.AsType[*pgconn.ConnectError](err)
	_, networkFailed := errors.AsType[*net.OpError](err)
	switch {
	case embeddedCode == sqlitecodes.SQLITE_FULL, postgresCode == "53100", errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("%w: %w", errDiskFull, err)
	case embeddedCode == sqlitecodes.SQLITE_IOERR, embeddedCode == sqlitecodes.SQLITE_CANTOPEN, embeddedCode == sqlitecodes.SQLITE_BUSY,
		strings.HasPrefix(postgresCode, "08"), strings.HasPrefix(postgresCode, "57P"), postgresCode == "25P03", cannotConnect, networkFailed,
		errors.Is(err, driver.ErrBadConn), errors.Is(err, pgconn.ErrConnClosed), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w: %w", errAway, err)
	}
	return err
}

func unknownCorpus(name string) error {
	return fault.New(fault.NotFound, "unknown_corpus", "there is no corpus %.200q; GET /v1/corpora lists them", name)
}
