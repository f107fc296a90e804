package unpack

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// A tar program that writes to a pipe fills its last block with zeros, after the compressed stream. The readers in this
// file take such zeros for the end, and anything else for damage.

// gzipMembers reads a gzip file one member at a time, to see what follows each.
type gzipMembers struct {
	source *bufio.Reader
	member gzip.Reader
}

func newGzipMembers(source *bufio.Reader) (*gzipMembers, error) {
	g := &gzipMembers{source: source}
	return g, g.nextMember()
}

func (g *gzipMembers) nextMember() error {
	err := g.member.Reset(g.source)
	g.member.Multistream(false)
	return err
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	for {
		n, err := g.member.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		if err := skipZeros(g.source); err != nil {
			return n, err
		}
		if err := g.nextMember(); err != nil || n > 0 {
			return n, err
		}
	}
}

// skipZeros returns io.EOF if nothing else follows them.
func skipZeros(source *bufio.Reader) error {
	for {
		b, err := source.ReadByte()
		if err != nil {
			return err
		}
		if b != 0 {
			return source.UnreadByte()
		}
	}
}

// zeroCounter counts the zeros at the end of what has been read.
type zeroCounter struct {
	io.Reader
	zeros int64
}

func (z *zeroCounter) Read(p []byte) (int, error) {
	n, err := z.Reader.Read(p)
	kept := len(bytes.TrimRight(p[:n], "\x00"))
	if kept > 0 {
		z.zeros = 0
	}
	z.zeros += int64(n - kept)
	return n, err
}

// padded reads from a decoder that goes from one stream to the next by itself, and so fails on the first zeros.
type padded struct {
	decoder io.Reader
	// source is what the decoder reads, through counter.
	source  io.Reader
	counter *zeroCounter
	// badMagic is the decoder's error once it has read magicBytes that start no stream.
	badMagic   error
	magicBytes int64
	ended      bool
}

func (r *padded) Read(p []byte) (int, error) {
	if r.ended {
		return 0, io.EOF
	}
	n, err := r.decoder.Read(p)
	if !errors.Is(err, r.badMagic) {
		return n, err
	}
	rest, readErr := io.Copy(io.Discard, r.source)
	if readErr != nil {
		return n, readErr
	}
	if r.counter.zeros < r.magicBytes+rest {
		return n, err
	}
	r.ended = true
	return n, io.EOF
}

func newBzip2(packed io.Reader) io.Reader {
	// Two more zeros keep a padding of one byte from looking like a cut.
	counter := &zeroCounter{Reader: io.MultiReader(packed, bytes.NewReader([]byte{0, 0}))}
	source := bufio.NewReader(counter)
	return &padded{
		decoder: bzip2.NewReader(source), source: source, counter: counter,
		badMagic: bzip2.StructuralError("bad magic value in continuation file"), magicBytes: 2,
	}
}

func newZstd(packed io.Reader, windowBytes int64) (io.Reader, error) {
	counter := &zeroCounter{Reader: packed}
	// With no concurrency the decoder starts no goroutine, and needs no closing.
	decoder, err := zstd.NewReader(counter, zstd.WithDecoderConcurrency(1),
		zstd.WithDecoderMaxWindow(uint64(windowBytes)))
	return &padded{
		decoder: decoder, source: counter, counter: counter, badMagic: zstd.ErrMagicMismatch, magicBytes: 4,
	}, err
}
