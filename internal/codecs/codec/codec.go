// Package codec says what NCD needs from a compressor: sizes, with work done once per object and once per row.
//
// Every size is in bytes and depends on the inputs alone. It is the same, to the bit, on every machine, in every
// batch and through every method here. Each method gives up with ctx.Err() within about 100 ms of a cancellation.
package codec

import (
	"context"
	"time"
)

// Codec is one compressor at one level. It is safe for concurrent use, and starts no goroutine.
type Codec interface {
	// Analyze does the work that is needed once per object. It keeps data, and does not change it.
	Analyze(ctx context.Context, data []byte) (Object, error)
	// Prime does the work that is needed once per row of a matrix. x comes from this codec's Analyze.
	Prime(ctx context.Context, x Object) (Row, error)
	// Cost estimates what it takes to compress an x of xBytes followed by a y of yBytes.
	Cost(xBytes, yBytes int) Cost
}

// Object is an analyzed input. It is safe for concurrent use, and may be cached.
type Object interface {
	// Size returns C(x).
	Size() float64
	// Data returns what was given to Analyze.
	Data() []byte
	// Footprint returns the bytes of memory that the object keeps alive, beside its data.
	Footprint() int64
}

// Row is a codec that has read x. One goroutine uses it at a time.
type Row interface {
	// Joint sets xy[i] to C(x ys[i]).
	Joint(ctx context.Context, ys []Object, xy []float64) error
	// Close gives the row's scratch space back for reuse.
	Close()
}

// Cost is what the worker pool needs to know before it starts work.
type Cost struct {
	// Time is roughly what one core takes to compress x and y from nothing.
	Time time.Duration
	// ObjectBytes is at least the sum of the two objects' footprints.
	ObjectBytes int64
	// ScratchBytes is at least the memory that one call or one open row uses, beside the objects.
	ScratchBytes int64
}

// Sizes are the four compressed sizes that a distance is made of.
type Sizes struct{ X, Y, XY, YX float64 }

// Sweeper is a Codec that reuses work between prefixes.
type Sweeper interface {
	// Sweep returns the sizes of x[:n] and y[:n] for each n of lengths, which ascend and pass the end of neither.
	// x and y are often the same slice.
	Sweep(ctx context.Context, x, y []byte, lengths []int) ([]Sizes, error)
}

// TwoWay is a Codec that gets both orders of a pair for much less than twice the price of one.
type TwoWay interface {
	// JointBothWays sets xy[i] to C(x ys[i]) and yx[i] to C(ys[i] x).
	JointBothWays(ctx context.Context, x Object, ys []Object, xy, yx []float64) error
}

// Bounder is a Codec that bounds sizes from below much faster than it computes them, which lets a search skip pairs.
type Bounder interface {
	// Floors sets xy[i] to at most C(x ys[i]) and yx[i] to at most C(ys[i] x).
	Floors(ctx context.Context, x Object, ys []Object, xy, yx []float64) error
}

// CappedRow is a Row that saves time on the sizes that pass a cap, which a search has no use for.
type CappedRow interface {
	// JointUpTo is Joint, except that where C(x ys[i]) is above caps[i], xy[i] may be anything above the cap, up to
	// that size.
	JointUpTo(ctx context.Context, ys []Object, caps, xy []float64) error
}
