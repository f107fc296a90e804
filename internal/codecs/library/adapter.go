// Package library offers the compressors of Go libraries as codecs.
//
// They cannot copy their state, and priming with a dictionary or flushing at checkpoints changes their sizes. So every
// size is the length of one whole stream, compressed from nothing into a sink that only counts.
package library

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// pieceBytes is how much is written between checks for cancellation. Pieces are cut from the concatenation, so that
// where x ends cannot change a size.
const pieceBytes = 64 << 10

type encoder interface {
	io.WriteCloser
	Reset(sink io.Writer)
}

type adapter struct {
	open func() (encoder, error)
	// A stream takes about setUp, and perByte for each byte. An encoder holds up to encoderBytes.
	setUp, perByte time.Duration
	encoderBytes   func(streamBytes int) int64
	idle           sync.Pool
}

// stream is an encoder and its sink.
type stream struct {
	encoder
	sink counter
	seam []byte
}

type counter int64

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

func (a *adapter) size(ctx context.Context, x, y []byte) (float64, error) {
	s, _ := a.idle.Get().(*stream)
	if s == nil {
		opened, err := a.open()
		if err != nil {
			return 0, err
		}
		s = &stream{encoder: opened}
	}
	s.sink = 0
	s.Reset(&s.sink)
	for len(x)+len(y) > 0 {
		if len(x) == 0 {
			x, y = y, nil
		}
		piece := x[:min(len(x), pieceBytes)]
		x = x[len(piece):]
		if len(piece) < pieceBytes && len(y) > 0 {
			rest := min(len(y), pieceBytes-len(piece))
			s.seam = append(append(s.seam[:0], piece...), y[:rest]...)
			piece, y = s.seam, y[rest:]
		}
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if _, err := s.Write(piece); err != nil {
			return 0, err
		}
	}
	if err := s.Close(); err != nil {
		return 0, err
	}
	size := float64(s.sink)
	a.idle.Put(s)
	return size, nil
}

type object struct {
	data []byte
	size float64
}

func (o *object) Size() float64    { return o.size }
func (o *object) Data() []byte     { return o.data }
func (o *object) Footprint() int64 { return 0 }

func (a *adapter) Analyze(ctx context.Context, data []byte) (codec.Object, error) {
	size, err := a.size(ctx, data, nil)
	if err != nil {
		return nil, err
	}
	return &object{data, size}, nil
}

type row struct {
	adapter *adapter
	x       []byte
}

func (a *adapter) Prime(_ context.Context, x codec.Object) (codec.Row, error) {
	return row{a, x.Data()}, nil
}

func (r row) Joint(ctx context.Context, ys []codec.Object, xy []float64) (err error) {
	for i := 0; i < len(ys) && err == nil; i++ {
		xy[i], err = r.adapter.size(ctx, r.x, ys[i].Data())
	}
	return err
}

func (row) Close() {}

func (a *adapter) Cost(xBytes, yBytes int) codec.Cost {
	return codec.Cost{
		Time:         a.setUp + a.perByte*time.Duration(xBytes+yBytes),
		ScratchBytes: a.encoderBytes(xBytes+yBytes) + pieceBytes,
	}
}
