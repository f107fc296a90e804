package codec

import "context"

// Joint returns C(xy).
func Joint(ctx context.Context, c Codec, x, y Object) (float64, error) {
	var xy [1]float64
	err := JointRow(ctx, c, x, []Object{y}, xy[:])
	return xy[0], err
}

// JointRow sets xy[i] to C(x ys[i]).
func JointRow(ctx context.Context, c Codec, x Object, ys []Object, xy []float64) error {
	row, err := c.Prime(ctx, x)
	if err != nil {
		return err
	}
	err = row.Joint(ctx, ys, xy)
	// Not deferred: after a panic the scratch space is in an unknown state, and must not be reused.
	row.Close()
	return err
}

// Pair returns the four sizes of x and y, computed alone.
func Pair(ctx context.Context, c Codec, x, y []byte) (Sizes, error) {
	first, err := c.Analyze(ctx, x)
	if err != nil {
		return Sizes{}, err
	}
	if SameSlice(x, y) {
		xx, err := Joint(ctx, c, first, first)
		return Sizes{X: first.Size(), Y: first.Size(), XY: xx, YX: xx}, err
	}
	second, err := c.Analyze(ctx, y)
	if err != nil {
		return Sizes{}, err
	}
	xy, err := Joint(ctx, c, first, second)
	if err != nil {
		return Sizes{}, err
	}
	yx, err := Joint(ctx, c, second, first)
	return Sizes{X: first.Size(), Y: second.Size(), XY: xy, YX: yx}, err
}

// SameSlice reports whether x and y are the very same memory, so that xy and yx are one string.
func SameSlice(x, y []byte) bool {
	return len(x) == len(y) && (len(x) == 0 || &x[0] == &y[0])
}

// SweepAlone is Sweeper.Sweep for a codec that can reuse nothing: it computes each pair of prefixes alone.
func SweepAlone(ctx context.Context, c Codec, x, y []byte, lengths []int) ([]Sizes, error) {
	sizes := make([]Sizes, len(lengths))
	for i, n := range lengths {
		var err error
		if sizes[i], err = Pair(ctx, c, x[:n], y[:n]); err != nil {
			return nil, err
		}
	}
	return sizes, nil
}
