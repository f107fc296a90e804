package mix

import (
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestDistances(t *testing.T) {
	text := testkit.Text(1, 100_000)
	for _, c := range []struct {
		name      string
		x, y      []byte
		low, high float64
	}{
		{"empty", nil, nil, 0, 0},
		{"words", []byte("hello"), []byte("world"), 0.7, 1},
		{"edited", text, testkit.Edited(1, text, 1000), 0.001, 0.03},
		{"unrelated", text, testkit.Text(2, 100_000), 0.9, 1},
	} {
		s, err := codec.Pair(t.Context(), Family.New(0), c.x, c.y)
		if d := max(s.XY-s.X, s.YX-s.Y) / max(s.X, s.Y); err != nil || d < c.low || d > c.high {
			t.Errorf("%s: %v, %v", c.name, d, err)
		}
	}
}
