package sketch

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func sketchAll(settings Settings, contents [][]byte) []Sketch {
	sketcher, sketches := NewSketcher(settings), make([]Sketch, len(contents))
	for i, content := range contents {
		sketches[i] = sketcher.Sketch(content)
	}
	return sketches
}

func indexOf(t *testing.T, sketches []Sketch) *Index {
	index, err := NewIndex(t.Context(), sketches)
	if err != nil {
		t.Fatal(err)
	}
	return index
}

// candidatesOf returns, for each query, its candidates among corpus.
func candidatesOf(t *testing.T, settings Settings, corpus, queries [][]byte) [][]int {
	prober := indexOf(t, sketchAll(settings, corpus)).Prober(Query{Settings: settings, Threshold: 0.5})
	found := make([][]int, len(queries))
	for i, sketch := range sketchAll(settings, queries) {
		candidates, _ := prober.Candidates(&sketch)
		for _, candidate := range candidates {
			found[i] = append(found[i], int(candidate.Item))
		}
	}
	return found
}

// wantOwnFirst checks that the i-th query's first candidate is the i-th item, for at least a share of the queries.
func wantOwnFirst(t *testing.T, found [][]int, share float64) {
	t.Helper()
	right := 0
	for i, candidates := range found {
		if len(candidates) > 0 && candidates[0] == i {
			right++
		}
	}
	if float64(right) < share*float64(len(found)) {
		t.Errorf("%d of %d found their own first", right, len(found))
	}
}

func protein(seed, n int) []byte {
	residues := testkit.Noise(seed, n)
	for i, b := range residues {
		residues[i] = "ACDEFGHIKLMNPQRSTVWY"[b%20]
	}
	return residues
}

// prose cuts texts from one stream, so that they share a vocabulary.
func prose(count, length int) [][]byte {
	return slices.Collect(slices.Chunk(testkit.Text(1, count*length), length))
}

func generate(count, length int, one func(seed, n int) []byte) [][]byte {
	contents := make([][]byte, count)
	for i := range contents {
		contents[i] = one(i, length)
	}
	return contents
}

func TestTheKernelEqualsThePlainLoop(t *testing.T) {
	data := testkit.Noise(1, 300)
	for k := 4; k <= 16; k++ {
		for n := k; n <= len(data); n++ {
			var got, want [10]uint32
			limit := uint32(math.MaxUint32 / (1 + n%7))
			if choose(got[:], data[:n], k, limit) != chooseGo(want[:], data[:n], k, limit) || got != want {
				t.Fatalf("k=%d, %d bytes: %x, want %x", k, n, got, want)
			}
		}
	}
}

func TestTheFullRateSamplesEachKmerOnce(t *testing.T) {
	data := testkit.Noise(1, 2*pieceKmers+77)
	for _, scale := range byteScales {
		samples := new(sampler).sample(data, &scale, 1)
		if len(samples) != len(data)-scale.k+1 {
			t.Fatalf("k=%d: %d samples", scale.k, len(samples))
		}
		for at, got := range samples {
			if want := (sample{keyOf(data[at : at+scale.k]), uint32(at)}); got != want {
				t.Fatalf("k=%d: %v, want %v", scale.k, got, want)
			}
		}
	}
}

func TestEditedCopiesAreTheFirstCandidates(t *testing.T) {
	for name, c := range map[string]struct {
		contents  [][]byte
		editOneIn int
	}{
		"titles":         {generate(200, 28, testkit.Noise), 14},
		"short texts":    {prose(200, 120), 15},
		"between scales": {prose(200, 205), 20},
		"texts":          {prose(200, 1500), 25},
		"binaries":       {generate(50, 100_000, testkit.Noise), 10},
		"proteins":       {generate(200, 300, protein), 5},
		"reads":          {generate(200, 250, testkit.DNA), 10},
		"genes":          {generate(200, 2100, testkit.DNA), 6},
		"genomes":        {generate(10, 400_000, testkit.DNA), 6},
	} {
		t.Run(name, func(t *testing.T) {
			copies := make([][]byte, len(c.contents))
			for i, content := range c.contents {
				copies[i] = testkit.Edited(i, content[len(content)/20:], c.editOneIn)
				if nucleotide.Is(content) && i%2 == 0 {
					nucleotide.ReverseComplement(copies[i], bytes.Clone(copies[i]))
				}
			}
			wantOwnFirst(t, candidatesOf(t, Settings{}, c.contents, copies), 0.98)
			wantOwnFirst(t, candidatesOf(t, Settings{}, copies, c.contents), 0.98)
		})
	}
}

func TestUnrelatedItemsAreNoCandidates(t *testing.T) {
	for _, contents := range [][][]byte{
		generate(400, 300, protein), generate(400, 250, testkit.DNA), generate(20, 400_000, testkit.DNA),
	} {
		half := len(contents) / 2
		if found := slices.Concat(candidatesOf(t, Settings{}, contents[:half], contents[half:])...); len(found) > 0 {
			t.Errorf("%.20s…: %d candidates", contents[0], len(found))
		}
	}
}

func TestAPartAndItsWholeFindEachOther(t *testing.T) {
	for _, wholes := range [][][]byte{prose(30, 100_000), generate(30, 200_000, testkit.DNA)} {
		parts := make([][]byte, len(wholes))
		for i, whole := range wholes {
			parts[i] = whole[3000*i:][:150+20*i]
		}
		wantOwnFirst(t, candidatesOf(t, Settings{PartBytes: 150}, wholes, parts), 1)
		wantOwnFirst(t, candidatesOf(t, Settings{PartBytes: 150}, parts, wholes), 1)
	}
}

func TestATemplateCountsForNothing(t *testing.T) {
	template := testkit.Noise(1000, 50_000)
	works, copies := generate(40, 600, testkit.Noise), make([][]byte, 40)
	for i, own := range works {
		works[i] = slices.Concat(template[:1000*i], own, template[1000*i:])
		copies[i] = slices.Concat(template, testkit.Edited(i, own, 50))
	}
	given, err := NewTemplate(t.Context(), template)
	if err != nil {
		t.Fatal(err)
	}
	settings := Settings{Template: given}
	for i, found := range candidatesOf(t, settings, works, copies) {
		if !slices.Equal(found, []int{i}) {
			t.Errorf("copy %d has the candidates %v", i, found)
		}
	}
	if NewSketcher(settings).Sketch(template[100:9000]).anchorCount() > 0 {
		t.Error("a piece of the template has anchors")
	}
}

func TestRepeatsCountOnce(t *testing.T) {
	unit := testkit.Noise(1, 1000)
	for content, want := range map[string]float32{
		string(unit): 1000, string(bytes.Repeat(unit, 1000)): 1000, string(make([]byte, 1<<20)) + string(unit): 1000,
		string(make([]byte, 1<<20)): 5, "abc": 4, "": 4,
	} {
		sketch := NewSketcher(Settings{}).Sketch([]byte(content))
		if sketch.Size < want*0.7 || sketch.Size > want*1.3 || sketch.Footprint() > 2000 {
			t.Errorf("%d bytes have the size %g, want %g, in %d bytes",
				len(content), sketch.Size, want, sketch.Footprint())
		}
	}
}

func TestAFooterMakesNoCandidates(t *testing.T) {
	texts, footer := generate(3000, 800, testkit.Noise), testkit.Noise(-1, 150)
	for i := range texts {
		texts[i] = append(texts[i], footer...)
	}
	sketches := sketchAll(Settings{}, texts)
	prober, total := indexOf(t, sketches).Prober(Query{Threshold: 0.5}), 0
	for rank := range texts {
		candidates, _ := prober.Later(rank)
		total += len(candidates)
	}
	if total > 10*len(texts) {
		t.Errorf("%d candidates", total)
	}
}

func TestDroppingUnsharedAnchorsChangesNoCandidate(t *testing.T) {
	random, texts := rand.New(rand.NewPCG(1, 1)), prose(500, 600)
	for i := range texts {
		texts[i] = slices.Concat(texts[i][:random.IntN(600)], texts[random.IntN(len(texts))][:random.IntN(200)])
		texts[i] = append(texts[i], make([]byte, 200)...)
	}
	all, shared := sketchAll(Settings{}, texts), sketchAll(Settings{}, texts)
	if err := DropUnshared(t.Context(), shared); err != nil || CountAnchors(shared) >= CountAnchors(all) {
		t.Fatal(err, CountAnchors(shared), CountAnchors(all))
	}
	before, after := indexOf(t, all).Prober(Query{Threshold: 0.5}), indexOf(t, shared).Prober(Query{Threshold: 0.5})
	for rank := range texts {
		want, _ := before.Later(rank)
		if got, _ := after.Later(rank); !slices.Equal(got, want) {
			t.Fatalf("rank %d has %v, want %v", rank, got, want)
		}
	}
}

func BenchmarkSketch(b *testing.B) {
	for name, content := range map[string][]byte{"text": testkit.Text(1, 900<<10), "genome": testkit.DNA(1, 900<<10)} {
		for size, length := range map[string]int{"short": 900, "long": len(content)} {
			b.Run(name+"/"+size, func(b *testing.B) {
				b.SetBytes(int64(len(content)))
				sketcher := NewSketcher(Settings{})
				for b.Loop() {
					for piece := range slices.Chunk(content, length) {
						sketcher.Sketch(piece)
					}
				}
			})
		}
	}
}
