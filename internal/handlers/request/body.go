package request

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/huge"
)

const (
	firstBlockBytes = 64 << 10
	// Where the body's length is declared, a block is up to this many times what has come so far. A larger factor
	// copies less, and lets a client hold more memory that it never fills.
	declaredGrowth = 16
)

// Body reads a request's body into a few large blocks, whose memory the ticket holds.
type Body struct {
	ctx      context.Context
	ticket   *pool.Ticket
	sent     io.Reader
	declared int64 // negative where the body has no stated length
	limit    int64
	tooLarge error

	received, kept int64
	block          []byte // its length is the part in use
}

// NewBody returns the body of a request, which fails with tooLarge past limit bytes.
func NewBody(r *http.Request, ticket *pool.Ticket, limit int64, tooLarge error) (*Body, error) {
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	return &Body{ctx: r.Context(), ticket: ticket, sent: r.Body, declared: r.ContentLength, limit: limit, tooLarge: tooLarge}, nil
}

// Read reads the body.
func (b *Body) Read(p []byte) (int, error) {
	n, err := b.sent.Read(p)
	if b.received += int64(n); b.received > b.limit {
		return 0, b.tooLarge
	}
	return n, err
}

// ReadAll keeps all of source, which is the body or a part of it. It stops early once it has more than limit bytes.
func (b *Body) ReadAll(source io.Reader, limit int64) ([]byte, error) {
	start := len(b.block)
	for int64(len(b.block)-start) <= limit {
		if len(b.block) == cap(b.block) {
			if err := b.grow(start, limit); err != nil {
				return nil, err
			}
			start = 0
		}
		n, err := source.Read(b.block[len(b.block):cap(b.block)])
		b.block, b.kept = b.block[:len(b.block)+n], b.kept+int64(n)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
	}
	return b.block[start:len(b.block):len(b.block)], nil
}

// grow moves the unfinished data at start to a new block.
func (b *Body) grow(start int, limit int64) error {
	unfinished := b.block[start:]
	size := max(firstBlockBytes, int64(len(unfinished))+b.kept)
	if b.declared >= 0 {
		// One byte to spare lets the last read see the end.
		size = int64(len(unfinished)) + b.declared - b.kept + 1
		for size > declaredGrowth*max(b.kept, firstBlockBytes) {
			size /= declaredGrowth
		}
	}
	if size >= limit { // which is as far as it can go, and saves one more move for the last byte
		size = limit + 1
	}
	size = max(size, int64(len(unfinished))+1)
	if err := b.ticket.Reserve(b.ctx, size); err != nil {
		return err
	}
	if start == 0 {
		b.ticket.Release(int64(cap(b.block)))
	}
	b.block = append(huge.Make[byte](int(size))[:0], unfinished...)
	return nil
}
