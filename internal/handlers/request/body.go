package request

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/ncdserver/ncdserver/internal/arena"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	firstBlockBytes = 64 << 10
	// Where the body's length is declared, a block is up to this many times what has come so far. A larger factor
	// copies less, and lets a client hold more memory that it never fills.
	declaredGrowth = 16
)

// Body is a request's body, decoded. ReadAll keeps it in a few large blocks, whose memory the ticket holds.
type Body struct {
	io.Reader
	ctx      context.Context
	ticket   *pool.Ticket
	declared int64 // negative where the length is not known
	limit    int64
	arena    *arena.Arena // nil where the data may outlast the request

	kept  int64
	block []byte // its length is the part in use
}

// NewBody returns the body of a request, which fails with tooLarge past limit bytes, as sent or as decoded.
func NewBody(r *http.Request, ticket *pool.Ticket, limit int64, tooLarge error) (*Body, error) {
	if r.ContentLength > limit {
		return nil, tooLarge
	}
	b := &Body{ctx: r.Context(), ticket: ticket, declared: r.ContentLength, limit: limit}
	b.Reader = &limitedReader{source: r.Body, left: limit, tooLarge: tooLarge}
	switch coding := strings.ToLower(strings.Join(r.Header.Values("Content-Encoding"), ", ")); coding {
	case "", "identity":
		return b, nil
	case "gzip", "x-gzip":
		b.Reader = &limitedReader{source: newGunzipper(b.ctx, ticket, b.Reader), left: limit, tooLarge: tooLarge}
		b.declared = -1
		return b, ticket.Reserve(b.ctx, gunzipperBytes)
	default:
		return nil, fault.New(fault.Unsupported, "unsupported_encoding",
			"a body with Content-Encoding %.60q cannot be read; send it as gzip, or as it is", coding)
	}
}

// limitedReader fails with tooLarge where its source has more than left bytes.
type limitedReader struct {
	source   io.Reader
	left     int64
	tooLarge error
}

func (r *limitedReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.left -= int64(n)
	if r.left < 0 {
		return 0, r.tooLarge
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
	b.block = append(arena.Make[byte](b.arena, int(size))[:0], unfinished...)
	return nil
}
