package handlers

import (
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	// A client that moves fewer bytes than this each second runs out of time.
	leastBytesPerSecond = 16 << 10
	writePieceBytes     = 128 << 10
	// Many clients read no answer until they have sent their whole body, so a refused body is let through this long.
	lingerTime = 3 * time.Second
)

// exchange paces a request's body and its answer, so that a slow or stalled client holds nothing for long. Waiting for
// the client spends its credit of time, and moving bytes earns it back. The server's own work costs the client nothing.
type exchange struct {
	http.ResponseWriter
	control       *http.ResponseController
	body          io.Reader
	unread        bool
	stall, credit time.Duration
	status        int
}

func newExchange(w http.ResponseWriter, r *http.Request, stall time.Duration) *exchange {
	e := &exchange{ResponseWriter: w, control: http.NewResponseController(w), body: r.Body, unread: r.ContentLength != 0, stall: stall, credit: stall}
	r.Body = io.NopCloser(e)
	return e
}

// within runs one read or write under the credit. Errors from setting a deadline mean that there is no connection to
// stall, as in a call within the process.
func (e *exchange) within(setDeadline func(time.Time) error, move func() (int, error)) (int, error) {
	start := time.Now()
	_ = setDeadline(start.Add(e.credit))
	n, err := move()
	if err == nil || errors.Is(err, io.EOF) {
		_ = setDeadline(time.Time{})
	}
	e.credit = min(e.stall, e.credit-time.Since(start)+time.Duration(n)*time.Second/leastBytesPerSecond)
	return n, err
}

func (e *exchange) Read(p []byte) (int, error) {
	if !e.unread {
		return 0, io.EOF
	}
	n, err := e.within(e.control.SetReadDeadline, func() (int, error) { return e.body.Read(p) })
	switch {
	case err == nil:
	case errors.Is(err, io.EOF):
		e.unread = false
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = fault.New(fault.TimedOut, "slow_client", "the body stalled for %s (--stall-timeout), or came slower than %s a second",
			e.stall, fault.Bytes(leastBytesPerSecond))
	default:
		err = fault.New(fault.Invalid, "broken_body", "the body broke off before its end; send it again")
	}
	return n, err
}

func (e *exchange) WriteHeader(status int) {
	if e.status != 0 {
		return
	}
	e.status, e.credit = status, e.stall
	if e.unread {
		// Otherwise net/http would wait for the rest of the body before it sent the answer.
		_ = e.control.EnableFullDuplex()
		e.Header().Set("Connection", "close")
	}
	e.ResponseWriter.WriteHeader(status)
}

func (e *exchange) Write(p []byte) (written int, err error) {
	e.WriteHeader(http.StatusOK)
	for written < len(p) && err == nil {
		var n int
		n, err = e.within(e.control.SetWriteDeadline, func() (int, error) {
			return e.ResponseWriter.Write(p[written:min(len(p), written+writePieceBytes)])
		})
		written += n
	}
	return written, err
}

// FlushError is what http.ResponseController's Flush calls.
func (e *exchange) FlushError() error {
	e.WriteHeader(http.StatusOK)
	_, err := e.within(e.control.SetWriteDeadline, func() (int, error) { return 0, e.control.Flush() })
	return err
}

func (e *exchange) finish() {
	_ = e.control.SetWriteDeadline(time.Now().Add(e.stall))
	if e.unread && e.FlushError() == nil && e.control.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.Copy(io.Discard, e.body) // however it ends, the connection closes
	}
}
