package mix

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func analyzed(t testing.TB, data []byte) *object {
	t.Helper()
	o, err := mixCodec{}.Analyze(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return o.(*object)
}

func primed(t testing.TB, x []byte) *row {
	t.Helper()
	r := newRow()
	r.prime(analyzed(t, x))
	return r
}

func sizesOf(t testing.TB, x, y []byte) codec.Sizes {
	t.Helper()
	s, err := codec.Pair(t.Context(), mixCodec{}, x, y)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func ncd(t testing.TB, x, y []byte) float64 {
	t.Helper()
	s := sizesOf(t, x, y)
	return max(s.XY-s.X, s.YX-s.Y) / max(s.X, s.Y)
}

func inserted(data []byte, at int) []byte { return slices.Concat(data[:at], []byte("!"), data[at:]) }

// table has rows of one width that differ in a few bytes, so that a copy from the wrong row nearly fits.
func table(seed, n int) (rows []byte) {
	for _, b := range testkit.Noise(seed, n/64) {
		rows = fmt.Appendf(rows, "%06d GET /v1/objects HTTP/1.1 200 from the usual place %03d ms\n", len(rows)/64, b)
	}
	return rows
}

// scan is like a page of a fax: mostly blank, with specks.
func scan(seed, n int) []byte {
	page := testkit.Noise(seed, n)
	for i := range page {
		if i/5000%3 == 0 || page[i] > 8 {
			page[i] = 0
		}
	}
	return page
}

// runs is like a mask or a table of genotypes: so repetitive that any anchor stands in many places.
func runs(seed, n int) (data []byte) {
	for _, b := range testkit.Noise(seed, n/16) {
		data = append(data, bytes.Repeat([]byte{b & 3}, 1+int(b>>2))...)
	}
	return data[:n]
}

// gapped drops one byte in 1000.
func gapped(data []byte) (rest []byte) {
	for chunk := range slices.Chunk(data, 1000) {
		rest = append(rest, chunk[1:]...)
	}
	return rest
}

func twoLetters(seed, n int) []byte {
	data := testkit.Noise(seed, n)
	for i := range data {
		data[i] = '0' + data[i]&1
	}
	return data
}

func within(t *testing.T, what string, d, low, high float64) {
	t.Helper()
	if !(low <= d && d <= high) {
		t.Errorf("%s: %.4f, want %v to %v", what, d, low, high)
	}
}
