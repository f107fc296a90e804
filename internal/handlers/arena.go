package handlers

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

// arena reads a body into a few large blocks, whose memory the ticket holds.
type arena struct {
	ctx      context.Context
	ticket   *pool.Ticket
	body     io.Reader
	declared int64 // negative where the body has no stated length
	limit    int64
	tooLarge error

	received, kept int64
	block          []byte // its length is the part in use
}

// newArena returns the arena of a request, whose body fails with tooLarge past limit bytes.
func newArena(r *http.Request, ticket *pool.Ticket, limit int64, tooLarge error) (*arena, error) {
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	return &arena{ctx: r.Context(), ticket: ticket, body: r.Body, declared: r.ContentLength, limit: limit, tooLarge: tooLarge}, nil
}

// Read reads the body.
func (a *arena) Read(p []byte) (int, error) {
	n, err := a.body.Read(p)
	if a.received += int64(n); a.received > a.limit {
		return 0, a.tooLarge
	}
	return n, err
}

// readAll keeps all of source, which is the body or a part of it. It stops early once it has more than most bytes.
func (a *arena) readAll(source io.Reader, most int64) ([]byte, error) {
	start := len(a.block)
	for int64(len(a.block)-start) <= most {
		if len(a.block) == cap(a.block) {
			if err := a.grow(start, most); err != nil {
				return nil, err
			}
			start = 0
		}
		n, err := source.Read(a.block[len(a.block):cap(a.block)])
		a.block, a.kept = a.block[:len(a.block)+n], a.kept+int64(n)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
	}
	return a.block[start:len(a.block):len(a.block)], nil
}

// grow moves the unfinished data at start to a new block.
func (a *arena) grow(start int, most int64) error {
	unfinished := a.block[start:]
	size := max(firstBlockBytes, int64(len(unfinished))+a.kept)
	if a.declared >= 0 {
		// One byte to spare lets the last read see the end.
		size = int64(len(unfinished)) + a.declared - a.kept + 1
		for size > declaredGrowth*max(a.kept, firstBlockBytes) {
			size /= declaredGrowth
		}
	}
	if size >= most { // which is as far as it can go, and saves one more move for the last byte
		size = most + 1
	}
	size = max(size, int64(len(unfinished))+1)
	if err := a.ticket.Reserve(a.ctx, size); err != nil {
		return err
	}
	if start == 0 {
		a.ticket.Release(int64(cap(a.block)))
	}
	a.block = append(huge.Make[byte](int(size))[:0], unfinished...)
	return nil
}
