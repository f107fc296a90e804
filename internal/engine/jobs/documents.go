package jobs

import (
	"bytes"
	"context"
	"io"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/store"
)

// A job has two documents in the store: its task and its result. Here each is measured before it is made or decoded,
// so that the ticket holds its memory, and the work runs under the pool.

// documentWorkPerByte is about the time to encode or decode a byte of a document.
const documentWorkPerByte = 5 * time.Nanosecond

// makeDocument calls write twice: to find the size, which is about estimatedBytes, and to fill a buffer of that size.
func makeDocument(
	ctx context.Context, ticket *pool.Ticket, estimatedBytes int64, write func(io.Writer) error,
) (document object.Input, err error) {
	var size byteCounter
	work := time.Duration(estimatedBytes) * documentWorkPerByte
	if err := ticket.Do(ctx, work, func() error { return write(&size) }); err != nil {
		return document, err
	}
	if err := ticket.Reserve(ctx, int64(size)); err != nil {
		return document, err
	}
	err = ticket.Do(ctx, work, func() error {
		buffer := fixedBuffer(make([]byte, 0, size))
		err := write(&buffer)
		document = object.New("", "", buffer)
		return err
	})
	return document, err
}

type byteCounter int64

func (c *byteCounter) Write(p []byte) (int, error) {
	*c += byteCounter(len(p))
	return len(p), nil
}

// fixedBuffer stands in for a bytes.Buffer, which the JSON encoder would grow ahead of need.
type fixedBuffer []byte

func (b *fixedBuffer) Write(p []byte) (int, error) {
	*b = append(*b, p...)
	return len(p), nil
}

// readDocument decodes a job's task or result into the ticket's memory, of which measure says how much it takes.
func (m *Manager) readDocument(
	ctx context.Context, ticket *pool.Ticket, job *store.Job,
	measure func(document []byte) int64, decode func(document []byte) error,
) error {
	document, err := m.store.Document(ctx, job, func(bytes int64) error { return ticket.Reserve(ctx, bytes) })
	if err != nil {
		return err
	}
	defer ticket.Release(int64(len(document)))
	var memoryBytes int64
	work := time.Duration(len(document)) * documentWorkPerByte
	err = ticket.Do(ctx, work, func() error {
		memoryBytes = measure(document)
		return nil
	})
	if err != nil {
		return err
	}
	if err := ticket.Reserve(ctx, memoryBytes); err != nil {
		return err
	}
	return ticket.Do(ctx, work, func() error { return decode(document) })
}

// decodedBytes estimates the memory of what a document decodes to: its strings, a struct or a map for each object, a
// word or two for each other value, and the rows of numbers that follow its line of JSON.
func decodedBytes(document []byte) int64 {
	const objectBytes, valueBytes = 80, 16
	line, rows, _ := bytes.Cut(document, []byte("\n"))
	total, inString := int64(len(rows)), false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			inString = !inString
		case inString:
			total++
			if c == '\\' {
				i++
			}
		case c == '{':
			total += objectBytes
		case c == ',':
			total += valueBytes
		}
	}
	return total
}
