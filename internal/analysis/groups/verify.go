package groups

import (
	"context"
	"math"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

const (
	// A batch of partners ends at batchItems or at batchBytes.
	batchItems, batchBytes = 16, 1 << 20

	// A distance within nearMargin of the threshold shows that the candidates are still good.
	nearMargin = 0.1
	// Patience lies from minPatience to maxPatience, and above the first costs about patientWork in all.
	minPatience, maxPatience, patientWork = 16, 128, time.Second
)

// Edge is two items and their distance. X is the one whose content comes first under a formula that has an order.
type Edge struct {
	X, Y int32
	NCD  float64
}

// Verifier measures an item against its partners. One goroutine uses it at a time.
type Verifier struct {
	Measure   *distance.Measure
	Threshold float64
	Analyze   func(ctx context.Context, item int) (codec.Object, error)
	// Patience, if set, is after how many far partners in a row the rest are given up. They must come likeliest first.
	Patience int
	// Measured counts the pairs.
	Measured int64

	batch []codec.Object
	xy    [batchItems]float64
}

// Patience returns the patience that suits so many probes, whose pairs each take some time.
func Patience(probes int, pairWork time.Duration) int {
	return min(max(int(patientWork/max(pairWork*time.Duration(probes), 1)), minPatience), maxPatience)
}

// Verify appends an edge for each partner that lies within the threshold of an item, the lower of the two as X.
// promising says that a partner late in the list was within it, so that any left off the list might have been too.
func (v *Verifier) Verify(ctx context.Context, edges []Edge, item int32, partners []int32) (
	_ []Edge, promising bool, _ error,
) {
	x, err := v.Analyze(ctx, int(item))
	if err != nil {
		return nil, false, err
	}
	row, err := v.Measure.Prime(ctx, x)
	if err != nil {
		return nil, false, err
	}
	far, lastHit := 0, -1
	for done := 0; done < len(partners) && (v.Patience == 0 || far < v.Patience); done += len(v.batch) {
		if err := v.measureBatch(ctx, row, partners[done:]); err != nil {
			return nil, false, err
		}
		for i, y := range v.batch {
			partner := partners[done+i]
			ncd, err := v.distance(ctx, x, y, v.xy[i], partner < item)
			if err != nil {
				return nil, false, err
			}
			far++
			if ncd <= v.Threshold+nearMargin {
				far = 0
			}
			if ncd <= v.Threshold {
				edges, lastHit = append(edges, Edge{min(item, partner), max(item, partner), ncd}), done+i
			}
		}
	}
	// Not deferred: after a failure the scratch space is in an unknown state.
	row.Close()
	return edges, len(partners) >= minPatience && lastHit >= len(partners)/2, nil
}

// Assess measures an item against itself.
func (v *Verifier) Assess(ctx context.Context, item int32) (Self, error) {
	x, err := v.Analyze(ctx, int(item))
	if err != nil {
		return Self{}, err
	}
	if err := v.Measure.CheckOffset(len(x.Data()), x.Size()); err != nil {
		return Self{}, err
	}
	xx, err := v.Measure.Joint(ctx, x, x)
	return Self{item, x.Size(), v.Measure.SelfNCD(x.Size(), xx)}, err
}

// measureBatch fills batch and xy from the first of partners.
func (v *Verifier) measureBatch(ctx context.Context, row codec.Row, partners []int32) error {
	v.batch = v.batch[:0]
	for bytes := 0; len(v.batch) < min(len(partners), batchItems) && bytes < batchBytes; {
		y, err := v.Analyze(ctx, int(partners[len(v.batch)]))
		if err != nil {
			return err
		}
		v.batch = append(v.batch, y)
		bytes += len(y.Data())
	}
	v.Measured += int64(len(v.batch))
	return row.Joint(ctx, v.batch, v.xy[:len(v.batch)])
}

// distance returns that of x and y, or of y and x if swapped. Where it is above the threshold, it may be only a floor.
func (v *Verifier) distance(ctx context.Context, x, y codec.Object, xy float64, swapped bool) (float64, error) {
	m, sizes := v.Measure, codec.Sizes{X: x.Size(), Y: y.Size(), XY: xy, YX: math.Inf(-1)}
	bothOrders := m.Formula.NeedsBothOrders()
	if floor := m.NCD(sizes); bothOrders && floor > v.Threshold || !bothOrders && !swapped {
		return floor, nil
	}
	var err error
	sizes.YX, err = m.Joint(ctx, y, x)
	if swapped {
		sizes = codec.Sizes{X: sizes.Y, Y: sizes.X, XY: sizes.YX, YX: sizes.XY}
	}
	return m.NCD(sizes), err
}
