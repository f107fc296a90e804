package distance

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// Measure is a codec together with the options that shape a distance. Its methods return the codec's own sizes; NCD
// and Adjusted add the offset.
type Measure struct {
	codecs.Entry
	Formula   Formula
	Separator []byte
	// Offset is added to every size.
	Offset float64
	// Template is set by SetTemplate, which also replaces the codec.
	Template Template
	// Observe, if set, is told of the codec's work: the bytes whose size it found, that size, and the time taken.
	Observe func(inputBytes int, outputBytes float64, busy time.Duration)
}

// AdjustedSize adds the offset to a size. It stops at 0, since an empty input's stream can lack a part of the overhead.
func (m *Measure) AdjustedSize(size float64) float64 { return max(size+m.Offset, 0) }

// Adjusted adds the offset to each size.
func (m *Measure) Adjusted(c codec.Sizes) codec.Sizes {
	return codec.Sizes{
		X: m.AdjustedSize(c.X), Y: m.AdjustedSize(c.Y), XY: m.AdjustedSize(c.XY), YX: m.AdjustedSize(c.YX),
	}
}

// NCD returns the distance for the codec's own sizes.
func (m *Measure) NCD(c codec.Sizes) float64 { return m.Formula.NCD(m.Adjusted(c)) }

// MaxXY returns a C(xy) past which inputs of sizes x and y are surely farther apart than ncd.
func (m *Measure) MaxXY(x, y, ncd float64) float64 {
	const roundingBytes = 1e-3
	x, y = m.AdjustedSize(x), m.AdjustedSize(y)
	if max(x, y) == 0 {
		return math.Inf(1)
	}
	return max(m.Formula.maxXY(x, y, ncd), 0) - m.Offset + roundingBytes
}

// SelfNCD returns the distance of an input from itself, given C(x) and C(xx).
func (m *Measure) SelfNCD(x, xx float64) float64 {
	return m.NCD(codec.Sizes{X: x, Y: x, XY: xx, YX: xx})
}

// Reaches reports whether inputs of these lengths are within the codec's reach together.
func (m *Measure) Reaches(xBytes, yBytes int) bool {
	return m.Reach == 0 || int64(m.streamBytes(xBytes, yBytes)) <= m.Reach
}

// streamBytes returns the length of all that the codec reads for a pair.
func (m *Measure) streamBytes(xBytes, yBytes int) int {
	return len(m.Template.Data) + xBytes + len(m.Separator) + yBytes
}

// Cost is the codec's estimate, with the copy of x that a separator calls for.
func (m *Measure) Cost(xBytes, yBytes int) codec.Cost {
	cost := m.Codec.Cost(xBytes+len(m.Separator), yBytes)
	if len(m.Separator) > 0 {
		cost.ScratchBytes += cost.ObjectBytes + int64(xBytes+len(m.Separator))
	}
	return cost
}

// Shortcut returns the codec as T, an optional interface of package codec. A separator rules every shortcut out,
// because they all rest on x and y being adjacent.
func Shortcut[T any](m *Measure) (T, bool) {
	shortcut, ok := m.Codec.(T)
	return shortcut, ok && len(m.Separator) == 0
}

// Analyze does the work that is needed once per object.
func (m *Measure) Analyze(ctx context.Context, data []byte) (codec.Object, error) {
	start := time.Now()
	object, err := m.Codec.Analyze(ctx, data)
	if err != nil {
		return nil, err
	}
	m.observe(len(data), object.Size(), start)
	return object, nil
}

// CheckOffset refuses an offset that leaves nothing of an input's size to divide by.
func (m *Measure) CheckOffset(inputBytes int, size float64) error {
	if m.Offset < 0 && size+m.Offset <= 0 && inputBytes > 0 {
		return fault.New(fault.Unprocessable, "bad_overhead",
			"overhead=%g leaves nothing of a compressed size of %g bytes; take less away", m.Offset, size)
	}
	return nil
}

// Prime returns the row of x, followed by the separator.
func (m *Measure) Prime(ctx context.Context, x codec.Object) (codec.Row, error) {
	start := time.Now()
	if len(m.Separator) > 0 {
		var err error
		if x, err = m.Codec.Analyze(ctx, slices.Concat(x.Data(), m.Separator)); err != nil {
			return nil, err
		}
	}
	row, err := m.Codec.Prime(ctx, x)
	m.observe(0, 0, start)
	observed := observedRow{Row: row, measure: m, x: x}
	if _, ok := row.(codec.CappedRow); ok {
		return observedCappedRow{observed}, err
	}
	return observed, err
}

type observedRow struct {
	codec.Row
	measure *Measure
	x       codec.Object
}

func (r observedRow) Joint(ctx context.Context, ys []codec.Object, xy []float64) error {
	start := time.Now()
	err := r.Row.Joint(ctx, ys, xy)
	r.measure.observeJoints(r.x, ys, xy, start, err)
	return err
}

type observedCappedRow struct{ observedRow }

func (r observedCappedRow) JointUpTo(ctx context.Context, ys []codec.Object, caps, xy []float64) error {
	start := time.Now()
	err := r.Row.(codec.CappedRow).JointUpTo(ctx, ys, caps, xy)
	r.measure.observeJoints(r.x, ys, xy, start, err)
	return err
}

// Joint returns C(xy).
func (m *Measure) Joint(ctx context.Context, x, y codec.Object) (float64, error) {
	return codec.Joint(ctx, m, x, y)
}

// JointBothWays sets xy[i] to C(x ys[i]) and yx[i] to C(ys[i] x), for a codec that has the TwoWay shortcut.
func (m *Measure) JointBothWays(ctx context.Context, x codec.Object, ys []codec.Object, xy, yx []float64) error {
	start := time.Now()
	err := m.Codec.(codec.TwoWay).JointBothWays(ctx, x, ys, xy, yx)
	m.observeJoints(x, ys, xy, start, err)
	m.observeJoints(x, ys, yx, time.Now(), err)
	return err
}

// Sweep returns the sizes of x[:n] and y[:n] for each n of lengths.
func (m *Measure) Sweep(ctx context.Context, x, y []byte, lengths []int) ([]codec.Sizes, error) {
	sweeper, ok := Shortcut[codec.Sweeper](m)
	if !ok {
		return codec.SweepAlone(ctx, m, x, y, lengths)
	}
	start := time.Now()
	sizes, err := sweeper.Sweep(ctx, x, y, lengths)
	inputBytes, outputBytes := 0, 0.0
	for i, c := range sizes {
		inputBytes += 3 * lengths[i]
		outputBytes += c.X + c.XY
		if !codec.SameSlice(x, y) {
			inputBytes += 3 * lengths[i]
			outputBytes += c.Y + c.YX
		}
	}
	m.observe(inputBytes, outputBytes, start)
	return sizes, err
}

func (m *Measure) observeJoints(x codec.Object, ys []codec.Object, sizes []float64, start time.Time, err error) {
	inputBytes, outputBytes := 0, 0.0
	if err == nil {
		inputBytes = len(ys) * len(x.Data())
		for i, y := range ys {
			inputBytes += len(y.Data())
			outputBytes += sizes[i]
		}
	}
	m.observe(inputBytes, outputBytes, start)
}

func (m *Measure) observe(inputBytes int, outputBytes float64, start time.Time) {
	if m.Observe != nil {
		m.Observe(inputBytes, outputBytes, time.Since(start))
	}
}
