package codecs

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// calls returns each method that does work, as a call that returns its sizes.
func calls(c codec.Codec, x codec.Object, ys []codec.Object) map[string]func(context.Context) ([]float64, error) {
	type rowMethod func(ctx context.Context, x codec.Object, ys []codec.Object, xy, yx []float64) error
	row := func(method rowMethod) func(context.Context) ([]float64, error) {
		return func(ctx context.Context) ([]float64, error) {
			sizes := make([]float64, 2*len(ys))
			return sizes, method(ctx, x, ys, sizes[:len(ys)], sizes[len(ys):])
		}
	}
	found := map[string]func(context.Context) ([]float64, error){
		"Analyze": func(ctx context.Context) ([]float64, error) {
			object, err := c.Analyze(ctx, x.Data())
			if err != nil {
				return nil, err
			}
			return []float64{object.Size()}, nil
		},
		"Joint": row(func(ctx context.Context, x codec.Object, ys []codec.Object, xy, _ []float64) error {
			return codec.JointRow(ctx, c, x, ys, xy)
		}),
	}
	if twoWay, ok := c.(codec.TwoWay); ok {
		found["JointBothWays"] = row(twoWay.JointBothWays)
	}
	if bounder, ok := c.(codec.Bounder); ok {
		found["Floors"] = row(bounder.Floors)
	}
	if sweeper, ok := c.(codec.Sweeper); ok {
		found["Sweep"] = func(ctx context.Context) ([]float64, error) {
			n := min(len(x.Data()), len(ys[0].Data()))
			points, err := sweeper.Sweep(ctx, x.Data(), ys[0].Data(), []int{n / 2, n})
			if err != nil {
				return nil, err
			}
			return []float64{points[0].XY, points[1].XY, points[1].YX}, nil
		}
	}
	return found
}

func TestACancelledCallGivesUpAndSpoilsNothing(t *testing.T) {
	text := testkit.Text(3, 15_000)
	eachEntry(t, func(t *testing.T, e Entry) {
		objects := analyze(t, e.Codec, text[:6000], text[5000:11_000], text[11_000:])
		for name, call := range calls(e.Codec, objects[0], objects[1:]) {
			want, err := call(t.Context())
			must(t, err)
			for allowed := 0; allowed < 5; allowed = 3*allowed + 1 {
				ctx := testkit.CancelAfter(t.Context(), allowed)
				if _, err := call(ctx); (allowed == 0 || ctx.Checks > allowed) && !errors.Is(err, context.Canceled) {
					t.Errorf("%s, cancelled after %d looks at the context, returns %v", name, allowed, err)
				}
				if got, err := call(t.Context()); err != nil || !slices.Equal(got, want) {
					t.Errorf("%s gives %v before a cancellation, and %v after it: %v", name, want, got, err)
				}
			}
		}
	})
}

func TestLongCallsKeepLookingAtTheContext(t *testing.T) {
	const minChecks = 3
	text := testkit.Text(4, 4<<20)
	for _, family := range families {
		t.Run(family.Name, func(t *testing.T) {
			e, err := Lookup(family.Name + ":fast")
			must(t, err)
			// The longer a codec says that it takes, the less it needs to read to show that it looks.
			n := len(text) / 2
			for e.Codec.Cost(n, n).Time.Milliseconds() > 100 {
				n /= 2
			}
			objects := analyze(t, e.Codec, text[:n], text[n:2*n])
			for name, call := range calls(e.Codec, objects[0], objects[1:]) {
				if _, err := call(testkit.CancelAfter(t.Context(), minChecks-1)); !errors.Is(err, context.Canceled) {
					t.Errorf("%s reads %d bytes with under %d looks at the context: %v", name, n, minChecks, err)
				}
			}
		})
	}
}
