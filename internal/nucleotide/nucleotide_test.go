package nucleotide

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

func anchorsOf(data []byte) *Anchors {
	a := new(Anchors)
	a.Reset(len(data))
	a.Extend(data)
	return a
}

func otherStrand(data []byte) []byte {
	other := make([]byte, len(data))
	ReverseComplement(other, data)
	return other
}

func TestWhatIsASequence(t *testing.T) {
	genome := string(testkit.DNA(1, 7000))
	for text, want := range map[string]bool{
		"":                                  false,
		"cat":                               false,
		"ACGTNacgtnACGTNa":                  true,
		"ACGTACGTACGTACG?":                  true,
		"ACGTACGTACGTAC?Y":                  false,
		genome + strings.Repeat("-", 466):   true,
		strings.Repeat("-", 468) + genome:   false,
		"MKVLAAGIVGLNTACATGGACT":            false,
		strings.Repeat("\x00", 100):         false,
		strings.Repeat("\xc1\xc3\x21", 100): false,
	} {
		if got := Is([]byte(text)); got != want {
			t.Errorf("%.30q: %v", text, got)
		}
	}
}

func TestTheKernelsEqualPlainLoops(t *testing.T) {
	if got := string(otherStrand([]byte("AACGTNacgt-Y"))); got != "Y-acgtNACGTT" {
		t.Errorf("the other strand is %q", got)
	}
	data := slices.Concat(testkit.Noise(1, 4000), testkit.DNA(1, 200))
	for _, n := range []int{0, 31, 32, 63, 64, 111, 112, 113, len(data)} {
		part, want, odd := data[len(data)-n:], make([]byte, n), 0
		reverseComplementGo(want, part)
		for _, b := range part {
			if !strings.Contains("ACGTNacgtn", string([]byte{b})) {
				odd++
			}
		}
		if !bytes.Equal(otherStrand(part), want) || CountOdd(part) != odd {
			t.Errorf("%d bytes differ", n)
		}
	}
	keys := make([]uint32, 45)
	for at := range keys {
		keys[at] = word{strong: 0x9E3779B97F4A7C15, keto: 0xC2B2AE3D27D4EB4F}.kmer(at)
	}
	wantKeys := slices.Clone(keys)
	hashKmers(keys)
	hashKmersGo(wantKeys)
	if !slices.Equal(keys, wantKeys) {
		t.Error("the keys differ")
	}
	var got, want [batchWords]word
	packWhole(got[:], data, &letters)
	packWholeGo(want[:], data, &letters)
	if got != want {
		t.Error("the words differ")
	}
}

func TestBothStrandsHaveTheSameAnchors(t *testing.T) {
	genome := testkit.DNA(1, 5000)
	copy(genome[700:], "NNN")
	forward, reverse := anchorsOf(genome), anchorsOf(bytes.ToLower(otherStrand(genome)))
	slices.Reverse(reverse.Keys)
	slices.Reverse(reverse.Places)
	if n := len(forward.Keys); n < 5000/20 || n > 5000/13 || !slices.Equal(forward.Keys, reverse.Keys) {
		t.Fatalf("%d and %d keys differ", n, len(reverse.Keys))
	}
	for i, place := range forward.Places {
		hasN := bytes.Contains(genome[place:][:AnchorBases], []byte("N"))
		if int(place+reverse.Places[i]) != len(genome)-AnchorBases || hasN {
			t.Errorf("an anchor at %d, and on the other strand at %d", place, reverse.Places[i])
		}
	}
}

func TestEveryTandemRepeatHasSomeAnchorsAndNotTooMany(t *testing.T) {
	for seed := range 300 {
		repeat := bytes.Repeat(testkit.DNA(seed, 1+seed%12), 3000)[:3000]
		if n := len(anchorsOf(repeat).Keys); n < 10 || n > MaxAnchors(len(repeat)) {
			t.Errorf("%.20s has %d anchors", repeat, n)
		}
	}
}

func TestExtendingEqualsStartingAfresh(t *testing.T) {
	data := slices.Concat(testkit.DNA(1, 300), bytes.Repeat([]byte("A"), 500), testkit.DNA(2, 300))
	var grown Anchors
	for n := range data {
		grown.Extend(data[:n])
		want := anchorsOf(data[:n])
		if !slices.Equal(grown.Keys, want.Keys) || !slices.Equal(grown.Places, want.Places) {
			t.Fatalf("the anchors of %d bytes differ", n)
		}
	}
}

func BenchmarkAnchors(b *testing.B) {
	genome := testkit.DNA(1, 1<<20)
	b.SetBytes(int64(len(genome)))
	var a Anchors
	for b.Loop() {
		a.Reset(len(genome))
		a.Extend(genome)
	}
}
