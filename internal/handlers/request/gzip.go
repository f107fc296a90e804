package request

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	gzipInputBytes = 128 << 10
	// gunzipperBytes is about the memory of the buffer, the window and the tables.
	gunzipperBytes = gzipInputBytes + 100<<10
	// gzipTurnBytes is the most that is inflated in one turn.
	gzipTurnBytes = 1 << 20
)

// gunzipper undoes Content-Encoding: gzip. It inflates under the pool, and holds no slot while it waits for the client.
type gunzipper struct {
	ctx      context.Context
	ticket   *pool.Ticket
	sent     pausingReader
	inflated *gzip.Reader // nil before the first read
}

func newGunzipper(ctx context.Context, ticket *pool.Ticket, sent io.Reader) *gunzipper {
	return &gunzipper{ctx: ctx, ticket: ticket, sent: pausingReader{source: sent}}
}

func (g *gunzipper) Read(p []byte) (n int, err error) {
	p = p[:min(len(p), gzipTurnBytes)]
	err = g.ticket.DoWithPauses(g.ctx, func(pause pool.Pause) (err error) {
		g.sent.pause = pause
		if g.inflated == nil {
			g.inflated, err = gzip.NewReader(bufio.NewReaderSize(&g.sent, gzipInputBytes))
		}
		for n < len(p) && err == nil {
			var more int
			more, err = g.inflated.Read(p[n:])
			n += more
		}
		return err
	})
	if err == nil || errors.Is(err, io.EOF) || fault.KindOf(err) != 0 || g.ctx.Err() != nil {
		return n, err
	}
	return n, fault.New(fault.Invalid, "broken_body",
		"the body is not the gzip that its Content-Encoding says (%.100v); compress it, or leave the header out", err)
}

type pausingReader struct {
	source io.Reader
	pause  pool.Pause
}

func (r *pausingReader) Read(p []byte) (n int, err error) {
	err = r.pause(func() (err error) {
		n, err = r.source.Read(p)
		return err
	})
	return n, err
}
