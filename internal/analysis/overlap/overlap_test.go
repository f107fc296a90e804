package overlap

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// pair is the arguments of a call.
type pair struct {
	x, y, template        []byte
	yRecords              []reading.Record
	minBytes, maxPassages int
}

func (p pair) find(t *testing.T) *Result {
	t.Helper()
	template, err := NewTemplate(t.Context(), p.template)
	if err != nil {
		t.Fatal(err)
	}
	x, err := NewInput(t.Context(), p.x, nil, template)
	if err != nil {
		t.Fatal(err)
	}
	y, err := NewInput(t.Context(), p.y, p.yRecords, template)
	if err != nil {
		t.Fatal(err)
	}
	shared, err := Find(t.Context(), x, y, p.minBytes)
	if err != nil {
		t.Fatal(err)
	}
	if p.maxPassages == 0 {
		p.maxPassages = MaxListed
	}
	return shared.Result(distance.InputInfo{Name: "x"}, distance.InputInfo{Name: "y"}, p.maxPassages, 40)
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func otherStrand(sequence []byte) []byte {
	other := make([]byte, len(sequence))
	nucleotide.ReverseComplement(other, sequence)
	return other
}

func warns(r *Result, code answer.Code) bool {
	return slices.ContainsFunc(r.Warnings, func(w answer.Warning) bool { return w.Code == code })
}

func TestAnExcerptIsPlacedAndStockPhrasesAreNot(t *testing.T) {
	language := testkit.Text(1, 210_000)
	book, own := language[:200_000], language[200_000:203_000]
	essay := slices.Concat(own, book[90_000:93_000])
	r := pair{x: essay, y: book}.find(t)
	if len(r.Passages) != 1 || !near(r.XInY, 0.5, 0.01) || !near(r.YInX, 0.015, 0.001) || r.Identity < 0.99 {
		t.Fatalf("got %.3f, %.3f and %.3f in %+v", r.XInY, r.YInX, r.Identity, r.Passages)
	}
	if p := r.Passages[0]; !near(float64(p.XStart), 3000, 16) || p.XEnd != 6000 || p.YStart-p.XStart != 87_000 {
		t.Errorf("got %+v", p)
	}
	for minBytes, want := range map[int]int{2900: 1, 3100: 0} {
		if got := (pair{x: essay, y: book, minBytes: minBytes}).find(t).PassagesFound; got != want {
			t.Errorf("%d passages have %d bytes, want %d", got, minBytes, want)
		}
	}
}

func TestRewrittenWordsStayInOnePassageAndLowerItsIdentity(t *testing.T) {
	x := testkit.Text(1, 2000)
	y := slices.Concat(x[:700], []byte("0123456789012345678901234567890123456789"), x[730:1400], x[1450:])
	if r := (pair{x: x, y: y}).find(t); len(r.Passages) != 1 || r.XInY != 1 || !near(r.Identity, 1920.0/2010, 0.003) {
		t.Errorf("got %.4f at %.4f in %+v", r.XInY, r.Identity, r.Passages)
	}
}

// evolved returns a sequence with some bases replaced and a tenth as many doubled or dropped, and the true identity.
func evolved(random *rand.Rand, sequence []byte, rate float64) (changed []byte, identity float64) {
	var c columns
	for _, base := range sequence {
		switch luck := random.Float64(); {
		case luck < rate:
			changed = append(changed, "ACGT"[(strings.IndexByte("ACGT", base)+1+random.IntN(3))%4])
			c.add(columns{0, 1})
		case luck < rate*1.05:
			changed = append(changed, base, base)
			c.add(columns{1, 2})
		case luck < rate*1.1:
			c.add(columns{0, 1})
		default:
			changed = append(changed, base)
			c.add(columns{1, 1})
		}
	}
	return changed, c.identity()
}

func TestIdentityIsTrueOnAnIncompleteAssembly(t *testing.T) {
	const contigBases = 4000
	genome := testkit.DNA(1, 300_000)
	for _, rate := range []float64{0, 0.01, 0.05, 0.1} {
		random := rand.New(rand.NewPCG(1, 2))
		strain, identity := evolved(random, genome[:180_000], rate)
		p := pair{x: genome}
		for i, contig := range slices.Collect(slices.Chunk(strain, contigBases)) {
			if i%3 == 0 {
				contig = otherStrand(contig)
			}
			p.yRecords = append(p.yRecords, reading.Record{Name: string(rune('A' + i)), Start: len(p.y)})
			p.y = append(append(p.y, contig...), '\n')
		}
		r := p.find(t)
		if !near(r.Identity, identity, 0.004) || !near(r.XInY, 0.6, 0.01) || r.YInX < 0.98 || !r.Sequences {
			t.Errorf("%g changed: identity %.4f for %.4f, on %.3f and %.3f", rate, r.Identity, identity, r.XInY, r.YInX)
		}
		for _, found := range r.Passages {
			contig := found.YStart / (contigBases + 1)
			if found.YRecord != p.yRecords[contig].Name || *found.YOffset+found.YEnd-found.YStart > contigBases ||
				found.Reverse != (contig%3 == 0) || !near(float64(found.XStart/contigBases), float64(contig), 1) {
				t.Fatalf("%g changed: %+v is not in its contig", rate, found)
			}
		}
	}
}

func TestRunsOfNCountInNoFigure(t *testing.T) {
	x, run := testkit.DNA(1, 20_000), bytes.Repeat([]byte("N"), 5000)
	y := slices.Concat(x[:5000], run, x[10_000:12_000], []byte("N"), x[12_001:])
	if r := (pair{x: x, y: y}).find(t); r.Identity != 1 || r.YInX != 1 || r.XInY != 0.75 {
		t.Errorf("got %.4f on %.4f and %.4f", r.Identity, r.XInY, r.YInX)
	}
	if r := (pair{x: slices.Concat(x[:2000], run), y: slices.Concat(x[2000:4000], run)}).find(t); r.PassagesFound > 0 {
		t.Errorf("unrelated sequences share %+v", r.Passages)
	}
}

func TestATemplateIsNoPassage(t *testing.T) {
	template := testkit.Text(1, 8000)
	work := func(seed int) []byte {
		return slices.Concat(testkit.Edited(seed, template[:5000], 300), testkit.Text(seed, 1200), template[5000:])
	}
	if r := (pair{x: work(2), y: work(3), template: template}).find(t); r.PassagesFound > 0 || len(r.Warnings) > 0 {
		t.Errorf("honest works share %+v, with %+v", r.Passages, r.Warnings)
	}
	copied := slices.Concat(template, testkit.Text(2, 600), testkit.Text(4, 600))
	r := pair{x: work(2), y: copied, template: template}.find(t)
	if !near(r.XInY, 0.5, 0.03) || !near(r.YInX, 0.5, 0.03) {
		t.Errorf("half of the own work is copied, and got %.3f and %.3f", r.XInY, r.YInX)
	}
	if r := (pair{x: work(2), y: template, template: template}).find(t); !warns(r, answer.AllTemplate) {
		t.Errorf("the bare template gets %+v", r.Warnings)
	}
}

func TestRepeatsGiveABoundedAnswerThatSaysSo(t *testing.T) {
	footer := testkit.Text(1, 200)
	var letters []byte
	for i := range 300 {
		letters = slices.Concat(letters, testkit.Noise(i, 200), footer)
	}
	r := pair{x: footer, y: letters, maxPassages: 10}.find(t)
	if len(r.Passages) != 10 || r.PassagesFound != 300 || !near(r.YInX, 0.5, 0.01) ||
		!warns(r, answer.PassagesLeftOut) {
		t.Errorf("%d of %d passages cover %.3f, with %+v", len(r.Passages), r.PassagesFound, r.YInX, r.Warnings)
	}
	for _, unit := range []string{"\x00", "a", "ab", "TTAGGG", "A", "ACGT", string(footer)} {
		x := bytes.Repeat([]byte(unit), 400_000/len(unit))
		if r := (pair{x: x, y: testkit.Edited(1, x[1:300_000], 1000)}).find(t); r.XInY < 0.95 || r.YInX < 0.95 {
			t.Errorf("repeats of %.9q: %d passages cover %.3f and %.3f", unit, r.PassagesFound, r.XInY, r.YInX)
		}
	}
}

func TestEqualInputsAreOnePassage(t *testing.T) {
	for _, x := range [][]byte{[]byte("a"), []byte("hello"), make([]byte, 5000), testkit.Noise(1, 5000)} {
		if r := (pair{x: x, y: x}).find(t); r.XInY != 1 || r.YInX != 1 || r.Identity != 1 || r.PassagesFound != 1 {
			t.Errorf("%.9q: got %+v", x, r)
		}
	}
	if r := (pair{y: []byte("text")}).find(t); r.XInY != 0 || r.YInX != 0 || r.Identity != 0 {
		t.Errorf("an empty input: got %+v", r)
	}
}

// patchwork returns edited pieces of a source, some on the other strand.
func patchwork(random *rand.Rand, source []byte) (patched []byte) {
	for range random.IntN(12) {
		from := random.IntN(len(source))
		part := testkit.Edited(from, source[from:min(from+1+random.IntN(900), len(source))], 20+random.IntN(200))
		if random.IntN(3) == 0 {
			part = otherStrand(part)
		}
		patched = append(patched, part...)
	}
	return patched
}

func TestAnswersAreMirroredAndAgreeWithTheirPassages(t *testing.T) {
	cyrillic := bytes.Map(func(c rune) rune { return c - 'a' + 'а' }, testkit.Text(1, 2000))
	sources := [][]byte{testkit.Text(1, 4000), testkit.DNA(1, 4000), cyrillic}
	for seed := range 300 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		x := bytes.ToValidUTF8(patchwork(random, sources[seed%3]), nil)
		y := bytes.ToValidUTF8(patchwork(random, sources[seed%3]), nil)
		r, mirrored := pair{x: x, y: y}.find(t), pair{x: y, y: x}.find(t)
		if r.XInY != mirrored.YInX || r.YInX != mirrored.XInY || r.Identity != mirrored.Identity {
			t.Fatalf("seed %d: swapping the inputs changes the figures", seed)
		}
		inPassage := make([]byte, len(x))
		for _, p := range r.Passages {
			copy(inPassage[p.XStart:], bytes.Repeat([]byte{1}, p.XEnd-p.XStart))
			ofX, ofY := x[p.XStart:p.XEnd], y[p.YStart:p.YEnd]
			if p.Reverse {
				ofY = otherStrand(ofY)
			}
			if !utf8.Valid(ofX) || !utf8.Valid(ofY) || p.Identity == 1 && !r.Sequences && !bytes.Equal(ofX, ofY) {
				t.Fatalf("seed %d: %+v is %q and %q", seed, p, ofX, ofY)
			}
		}
		if want := share(bytes.Count(inPassage, []byte{1}), len(x)); r.XInY != want {
			t.Fatalf("seed %d: the passages cover %g, and the answer says %g", seed, want, r.XInY)
		}
		var text []byte
		for _, s := range r.XText {
			text = append(text, s.Text...)
		}
		if !bytes.Equal(text, x) {
			t.Fatalf("seed %d: the stretches are not the text", seed)
		}
	}
}

func TestALongTextLosesOnlyTheMiddlesOfItsStretches(t *testing.T) {
	book := testkit.Text(1, 600_000)
	r := pair{x: book, y: book[300_000:303_000]}.find(t)
	at, given := 0, 0
	for _, s := range r.XText {
		if s.Start != at || s.Text != string(book[at:][:len(s.Text)]) ||
			s.Tail != string(book[s.End-len(s.Tail):s.End]) ||
			len(s.Text)+s.LeftOut+len(s.Tail) != s.End-s.Start || len(s.Passages) > 0 && s.LeftOut > 0 {
			t.Fatalf("the stretch from %d to %d leaves out %d", s.Start, s.End, s.LeftOut)
		}
		at, given = s.End, given+len(s.Text)+len(s.Tail)
	}
	if at != len(book) || given > maxTextBytes {
		t.Errorf("the stretches end at %d, and give %d bytes", at, given)
	}
}

func TestEditDistanceIsThatOfTheTable(t *testing.T) {
	random, a := rand.New(rand.NewPCG(1, 1)), new(aligner)
	for seed := range 500 {
		pattern, text := testkit.DNA(seed, random.IntN(65)), testkit.DNA(seed+seed%2, random.IntN(65))
		row := make([]int, len(text)+1)
		for j := range row {
			row[j] = j
		}
		for i, p := range pattern {
			diagonal := row[0]
			row[0] = i + 1
			for j, b := range text {
				if p != b {
					diagonal++
				}
				diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
			}
		}
		if got := a.editDistance(pattern, text); got != row[len(text)] {
			t.Fatalf("%s and %s: got %d, want %d", pattern, text, got, row[len(text)])
		}
	}
}
