package ppmz

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// shapes returns n bytes of each kind that takes its own way through the model.
func shapes(n int) map[string][]byte {
	var records, sparse, wide, binary []byte
	for i, b := range testkit.Noise(2, n) {
		if len(records) < n {
			records = fmt.Appendf(records,
				"day %d: the request was served by handler %d, with nothing else to report\n", i/500, b%10)
		}
		sparse = append(sparse, b*byte(oneIf(b%64 == 1)))
		binary = append(binary, b%2)
		wide = append(wide, [...]byte{0, 0, 0, 0, b}[i%5])
	}
	return map[string][]byte{
		"text": testkit.Text(1, n), "dna": testkit.DNA(1, n), "noise": testkit.Noise(1, n),
		"hex": fmt.Appendf(nil, "%x", testkit.Noise(1, n))[:n], "zeros": make([]byte, n),
		"periodic": bytes.Repeat([]byte("abcabda"), n)[:n],
		"records":  records[:n], "sparse": sparse, "wide": wide, "binary": binary, "many contexts": manyContexts(n),
	}
}

// manyContexts fills the trie about as fast as anything can: it is only just too orderly to count as noise.
func manyContexts(n int) []byte {
	data := testkit.Noise(1, n)
	for i := 0; i+2 <= n; i += 10 {
		copy(data[i:], "ab")
	}
	return data
}

func pair(t testing.TB, x, y []byte) codec.Sizes {
	sizes, err := codec.Pair(t.Context(), compressor{}, x, y)
	if err != nil {
		t.Fatal(err)
	}
	return sizes
}

func analyze(t testing.TB, data []byte) codec.Object {
	o, err := compressor{}.Analyze(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func distance(s codec.Sizes) float64 { return max(s.XY-s.X, s.YX-s.Y) / max(s.X, s.Y) }

// checkRow compares one row with a new model for each concatenation.
func checkRow(t *testing.T, x []byte, ys ...[]byte) {
	t.Helper()
	objects, xy := make([]codec.Object, len(ys)), make([]float64, len(ys))
	for i, y := range ys {
		objects[i] = &object{data: y}
	}
	if err := codec.JointRow(t.Context(), compressor{}, &object{data: x}, objects, xy); err != nil {
		t.Fatal(err)
	}
	for i, y := range ys {
		if _, want := watched(t, slices.Concat(x, y), nil); xy[i] != want {
			t.Errorf("y %d: the row gives %v, and the concatenation %v", i, xy[i], want)
		}
	}
}

func TestRowEqualsConcatenations(t *testing.T) {
	ys := [][]byte{nil, {0}}
	for _, y := range shapes(9000) {
		ys = append(ys, y, testkit.Edited(1, y, 300)[50:], y[:7])
	}
	checkRow(t, nil, ys...)
	for name, x := range shapes(5001) {
		t.Run(name, func(t *testing.T) { checkRow(t, x, ys...) })
	}
}

func TestRowRollsBackARestartOfTheTrie(t *testing.T) {
	if testing.Short() {
		t.Skip("fills the trie")
	}
	checkRow(t, testkit.Text(1, 100_000), manyContexts(maxNodes*2/3), testkit.Text(1, 150_000)[90_000:])
}

func TestSweepEqualsPairs(t *testing.T) {
	check := func(name string, x, y []byte, lengths ...int) {
		got, err := compressor{}.Sweep(t.Context(), x, y, lengths)
		want, _ := codec.SweepAlone(t.Context(), compressor{}, x, y, lengths)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: the sweep gives %v, %v; the pairs give %v", name, got, err, want)
		}
	}
	for name, x := range shapes(9000) {
		for _, y := range [][]byte{x, testkit.Edited(1, x, 100), testkit.Text(2, len(x))} {
			check(name, x, y, 0, 1, 2, 33, 64, 64, 1000, 4096, 4097, 9000)
		}
	}
	if !testing.Short() {
		x := manyContexts(maxNodes * 2 / 3)
		check("across a restart", x, x, 1000, len(x)/2, len(x))
	}
}

func TestCopiesAreNearAtEveryLength(t *testing.T) {
	lengths := []int{8192, 20_000, 70_000, 300_000}
	if testing.Short() {
		lengths = lengths[:2]
	}
	for name, x := range shapes(lengths[len(lengths)-1]) {
		// One byte in front keeps the copy from being an equal input.
		sizes, err := compressor{}.Sweep(t.Context(), x, append([]byte{'!'}, x...), lengths)
		if err != nil {
			t.Fatal(err)
		}
		for i, s := range sizes {
			if extra := s.XY - s.X; extra > max(0.01*s.X, 32) {
				t.Errorf("%s, %d bytes: a copy adds %.1f bytes to %.1f", name, lengths[i], extra, s.X)
			}
		}
	}
}

func TestDistanceGrowsWithEdits(t *testing.T) {
	x := testkit.Text(1, 60_000)
	var distances []float64
	for _, oneIn := range []int{1000, 300, 100, 30, 10, 3} {
		distances = append(distances, distance(pair(t, x, testkit.Edited(1, x, oneIn))))
	}
	unrelated := distance(pair(t, x, testkit.Text(2, len(x))))
	if !slices.IsSorted(distances) || distances[0] > 0.02 || unrelated < 0.9 {
		t.Errorf("edited copies are at %.3f, and unrelated text at %.3f", distances, unrelated)
	}
}

func TestNoiseStopsTheTrieOnlyWhileItLasts(t *testing.T) {
	prose := testkit.Text(1, 20_000)
	for _, name := range []string{"noise", "hex"} {
		noise := shapes(100_000)[name]
		m, before := watched(t, noise, func(interval) {})
		if nodes := len(m.nodes.items); nodes > maxOrder*noiseWindow {
			t.Errorf("%s made %d contexts", name, nodes)
		}
		if after, alone := mustRead(t, m, text{noise, prose})-before, analyze(t, prose).Size(); after > 1.1*alone {
			t.Errorf("prose takes %.0f bytes after %s, and %.0f alone", after, name, alone)
		}
	}
}

func TestFindsAShuffledCopyThatTheTrieHasForgotten(t *testing.T) {
	if testing.Short() {
		t.Skip("fills the trie")
	}
	x := manyContexts(2 * maxNodes)
	pieces := slices.Collect(slices.Chunk(testkit.Edited(1, x, 1000), 50_000))
	slices.Reverse(pieces)
	m, alone := watched(t, x, func(interval) {})
	if added := mustRead(t, m, text{x, slices.Concat(pieces...)}) - alone; added > 0.01*alone {
		t.Errorf("the copy adds %.0f bytes to %.0f", added, alone)
	}
	checkMemory(t, "a full trie", m)
}

func checkMemory(t *testing.T, name string, m *model) {
	m.checkpoint()
	used := int64(unsafe.Sizeof(*m)) + heldBytes(&m.nodes) + heldBytes(&m.entries) + heldBytes(&m.anchors)
	if stated := (compressor{}).Cost(m.position, 0).ScratchBytes; used > stated {
		t.Errorf("%s, %d bytes: the model holds %d bytes, and Cost says %d", name, m.position, used, stated)
	}
}

func heldBytes[T any](a *arena[T]) int64 {
	return int64((cap(a.items)+cap(a.saved))*int(unsafe.Sizeof(*new(T))) + len(a.dirty))
}

func TestMemoryIsWithinCost(t *testing.T) {
	for _, n := range []int{0, 1, 100, 30_000} {
		for name, data := range shapes(n) {
			m, _ := watched(t, data, nil)
			checkMemory(t, name, m)
		}
	}
	if most := (compressor{}).Cost(1<<29, 1<<29).ScratchBytes; most > 200e6 {
		t.Errorf("the largest inputs take %d bytes", most)
	}
}

func TestSizesAreCloseToTheEntropy(t *testing.T) {
	const n = 100_000
	for _, c := range []struct {
		name        string
		data        []byte
		least, most float64
	}{
		{"noise", testkit.Noise(1, n), n, 1.03 * n},
		{"dna", testkit.DNA(1, n), n / 4, 1.03 * n / 4},
		{"hex", shapes(n)["hex"], n / 2, 1.03 * n / 2},
		{"zeros", make([]byte, n), 1, 10},
		{"nothing", nil, 0, 0},
	} {
		if size := analyze(t, c.data).Size(); size < c.least || size > c.most {
			t.Errorf("%s: %.1f bytes, want %.0f to %.0f", c.name, size, c.least, c.most)
		}
	}
}

func TestCancellationLeavesARowUsable(t *testing.T) {
	x, y := analyze(t, testkit.Text(1, 1000)), analyze(t, testkit.Text(2, 3*bytesPerCheck))
	row, err := compressor{}.Prime(t.Context(), x)
	if err != nil {
		t.Fatal(err)
	}
	defer row.Close()
	xy := make([]float64, 1)
	if err := row.Joint(testkit.CancelAfter(t.Context(), 2), []codec.Object{y}, xy); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled inside y: got %v", err)
	}
	if err := row.Joint(t.Context(), []codec.Object{y}, xy); err != nil || xy[0] != pair(t, x.Data(), y.Data()).XY {
		t.Errorf("afterwards: got %v, %v", xy[0], err)
	}
}

func TestEveryPassStopsWhenCancelled(t *testing.T) {
	x := testkit.Text(1, 3*bytesPerCheck)
	_, analyzing := compressor{}.Analyze(testkit.CancelAfter(t.Context(), 1), x)
	_, priming := compressor{}.Prime(testkit.CancelAfter(t.Context(), 1), &object{data: x})
	_, sweepingX := compressor{}.Sweep(testkit.CancelAfter(t.Context(), 1), x, x, []int{len(x)})
	_, sweepingY := compressor{}.Sweep(testkit.CancelAfter(t.Context(), 5), x, x, []int{len(x)})
	for i, err := range []error{analyzing, priming, sweepingX, sweepingY} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("pass %d: got %v", i, err)
		}
	}
}

func TestLog2(t *testing.T) {
	for n := uint64(1); n <= 1<<32; n += 1 + n/7 {
		got, want := float64(log2(n))/(1<<costShift), math.Log2(float64(n))
		if math.Abs(got-want) > 2.0/(1<<costShift) {
			t.Errorf("log2(%d) = %v, want %v", n, got, want)
		}
	}
}

func BenchmarkAnalyze(b *testing.B) {
	for _, n := range []int{100, 20_000, 2_000_000} {
		for name, data := range shapes(n) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(n))
				for b.Loop() {
					analyze(b, data)
				}
			})
		}
	}
}
