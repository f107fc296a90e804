package middleware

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
	minBytesPerSecond = 16 << 10
	writePieceBytes   = 128 << 10
	// Many clients read no answer until they have sent their whole body, so a refused body is let through this long.
	lingerTime = 3 * time.Second
)

// deadlineWriter puts deadlines on a request's body and its answer, so that a slow or stalled client holds nothing for
// long. Waiting for the client spends its credit of time, and moving bytes earns it back. The server's own work costs
// the client nothing.
type deadlineWriter struct {
	http.ResponseWriter
	control       *http.ResponseController
	body          io.Reader
	unread        bool
	stall, credit time.Duration
	status        int
}

func newDeadlineWriter(w http.ResponseWriter, r *http.Request, stall time.Duration) *deadlineWriter {
	d := &deadlineWriter{
		ResponseWriter: w, control: http.NewResponseController(w), body: r.Body, unread: r.ContentLength != 0,
		stall: stall, credit: stall,
	}
	r.Body = io.NopCloser(d)
	return d
}

// within runs one read or write under the credit. Errors from setting a deadline mean that there is no connection to
// stall, as in a call within the process.
func (d *deadlineWriter) within(setDeadline func(time.Time) error, move func() (int, error)) (int, error) {
	start := time.Now()
	_ = setDeadline(start.Add(d.credit))
	n, err := move()
	if err == nil || errors.Is(err, io.EOF) {
		_ = setDeadline(time.Time{})
	}
	d.credit = min(d.stall, d.credit-time.Since(start)+time.Duration(n)*time.Second/minBytesPerSecond)
	return n, err
}

func (d *deadlineWriter) Read(p []byte) (int, error) {
	if !d.unread {
		return 0, io.EOF
	}
	n, err := d.within(d.control.SetReadDeadline, func() (int, error) { return d.body.Read(p) })
	switch {
	case err == nil:
	case errors.Is(err, io.EOF):
		d.unread = false
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = fault.New(fault.TimedOut, "slow_client",
			"the body stalled for %s (--stall-timeout), or came slower than %s a second",
			d.stall, fault.Bytes(minBytesPerSecond))
	default:
		err = fault.New(fault.Invalid, "broken_body", "the body broke off before its end; send it again")
	}
	return n, err
}

func (d *deadlineWriter) WriteHeader(status int) {
	if d.status != 0 {
		return
	}
	d.status, d.credit = status, d.stall
	if d.unread {
		// Otherwise net/http would wait for the rest of the body before it sent the answer.
		_ = d.control.EnableFullDuplex()
		d.Header().Set("Connection", "close")
	}
	d.ResponseWriter.WriteHeader(status)
}

func (d *deadlineWriter) Write(p []byte) (written int, err error) {
	d.WriteHeader(http.StatusOK)
	for written < len(p) && err == nil {
		var n int
		n, err = d.within(d.control.SetWriteDeadline, func() (int, error) {
			return d.ResponseWriter.Write(p[written:min(len(p), written+writePieceBytes)])
		})
		written += n
	}
	return written, err
}

// FlushError is what http.ResponseController's Flush calls.
func (d *deadlineWriter) FlushError() error {
	d.WriteHeader(http.StatusOK)
	_, err := d.within(d.control.SetWriteDeadline, func() (int, error) { return 0, d.control.Flush() })
	return err
}

func (d *deadlineWriter) finish() {
	_ = d.control.SetWriteDeadline(time.Now().Add(d.stall))
	if d.unread && d.FlushError() == nil && d.control.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.Copy(io.Discard, d.body) // however it ends, the connection closes
	}
}
