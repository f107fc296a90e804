package classify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

func train(t testing.TB, examples []Example) (model *Model, reserved int64) {
	t.Helper()
	model, err := Train(t.Context(), examples, func(bytes int64) error {
		reserved += bytes
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return model, reserved
}

func unlimited(int64) error { return nil }

// labelOf returns "" where no label fits.
func labelOf(t testing.TB, model *Model, data []byte) string {
	t.Helper()
	codes, _, err := model.NewClassifier(unlimited).Classify(t.Context(), data, 1)
	if err != nil {
		t.Fatal(err)
	}
	if len(codes) == 0 {
		return ""
	}
	return model.Labels()[codes[0].Label]
}

func draw(random *rand.Rand, alphabet string, length int) []byte {
	letters := []rune(alphabet)
	var text []byte
	for range length {
		text = append(text, string(letters[random.IntN(len(letters))])...)
	}
	return text
}

// topics makes items in which one piece in four belongs to the label, and the rest to all.
func topics(labels, each int, alphabet, separator string, pieceLength int) (corpus, queries []Example) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := func(count int) (list [][]byte) {
		for range count {
			list = append(list, draw(random, alphabet, pieceLength))
		}
		return list
	}
	common := pieces(100)
	for label := range labels {
		own := pieces(10)
		for i := range each + 1 {
			var parts [][]byte
			for range 10 {
				parts = append(parts, own[random.IntN(10)],
					common[random.IntN(100)], common[random.IntN(100)], common[random.IntN(100)])
			}
			example := Example{fmt.Sprint("label", label), bytes.Join(parts, []byte(separator))}
			if i < each {
				corpus = append(corpus, example)
			} else {
				queries = append(queries, example)
			}
		}
	}
	return corpus, queries
}

const latin = "abcdefghijklmnopqrstuvwxyz"

func TestLabelsAnyKindOfBytes(t *testing.T) {
	for name, kind := range map[string]struct {
		alphabet, separator string
		pieceLength         int
	}{
		"Latin":    {latin, " ", 6},
		"Cyrillic": {"абвгдежзиклмнопрст", ", ", 6},
		"Chinese":  {"的一是不了人我在有他这为之大来以个中上们到说国和地也子时道出而要于就下得可你年生", "", 3},
		"DNA":      {"ACGT", "", 30},
		"protein":  {"ACDEFGHIKLMNPQRSTVWY", "", 8},
		"binary":   {"\x00\x01\x02\x03\x48\x7fÿé", "\x00", 10},
	} {
		corpus, queries := topics(20, 8, kind.alphabet, kind.separator, kind.pieceLength)
		model, _ := train(t, corpus)
		for _, query := range queries {
			if got := labelOf(t, model, query.Data); got != query.Label {
				t.Errorf("%s: an item of %s got %q", name, query.Label, got)
			}
		}
	}
}

func TestReadsOfEitherStrandFindTheirGenome(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var genomes []Example
	for i := range 3 {
		genomes = append(genomes, Example{fmt.Sprint(i), draw(random, "ACGT", 3*wholeSequenceBytes)})
	}
	model, _ := train(t, genomes)
	for _, genome := range genomes {
		read, reverse := genome.Data[200_000:200_300], make([]byte, 300)
		nucleotide.ReverseComplement(reverse, read)
		for _, query := range [][]byte{read, bytes.ToLower(read), reverse} {
			if got := labelOf(t, model, query); got != genome.Label {
				t.Errorf("a read of genome %s got %q", genome.Label, got)
			}
		}
	}
}

func TestAQueryThatSharesNothingGetsNoLabel(t *testing.T) {
	model, _ := train(t, []Example{
		{"weather", []byte("The river left its banks in 1987, after a week of rain.")},
		{"money", []byte("The bank raised its rates, and shares fell.")},
	})
	for query, want := range map[string]string{
		"": "", " \n": "", "Река вышла из берегов в 1987 году, после дождей.": "", "河水泛滥了。": "",
		"\x00\x01\x02\x03\x04": "", strings.Repeat("ACGGT", 50): "",
		"RAIN all week": "weather", "Rates fell": "money",
	} {
		if got := labelOf(t, model, []byte(query)); got != want {
			t.Errorf("%q got %q, want %q", query, got, want)
		}
	}
}

// Kraft's equality is what makes the bits the lengths of a complete code.
func TestCodesAreCompleteAndInOrder(t *testing.T) {
	corpus, queries := topics(11, 3, latin, " ", 5)
	model, _ := train(t, corpus)
	for _, query := range queries {
		all, _, _ := model.NewClassifier(unlimited).Classify(t.Context(), query.Data, 100)
		best, _, _ := model.NewClassifier(unlimited).Classify(t.Context(), query.Data, 3)
		sum := 0.0
		for i, code := range all {
			sum += math.Exp2(-code.Bits)
			if i > 0 && code.Bits < all[i-1].Bits {
				t.Errorf("out of order: %v", all)
			}
		}
		if len(all) != 11 || math.Abs(sum-1) > 1e-6 || !slices.Equal(best, all[:3]) {
			t.Errorf("the scores of %v add up to %v, and the best are %v", all, sum, best)
		}
	}
}

func TestCodesAreTheSameOnEveryMachine(t *testing.T) {
	corpus, queries := topics(20, 4, latin, " ", 5)
	model, _ := train(t, corpus)
	codes, _, _ := model.NewClassifier(unlimited).Classify(t.Context(), queries[7].Data, 2)
	const want = "1[{17 0.05253451394207419} {4 8.409816858634677}]"
	if got := fmt.Sprint(Version, codes); got != want {
		t.Errorf("got %s, want %s; a change to the codes needs a new Version", got, want)
	}
}

func TestMemoryDoesNotGrowWithTheLabels(t *testing.T) {
	corpus, queries := topics(1000, 2, latin, " ", 6)
	model, many := train(t, corpus)
	for _, query := range queries[:50] {
		if got := labelOf(t, model, query.Data); got != query.Label {
			t.Errorf("an item of %s got %q", query.Label, got)
		}
	}
	for i := range corpus {
		corpus[i].Label = fmt.Sprint(i % 2)
	}
	if _, two := train(t, corpus); many > 2*two || model.Footprint() > many {
		t.Errorf("1000 labels reserve %d bytes and keep %d; two reserve %d", many, model.Footprint(), two)
	}
}

func TestTrainingStops(t *testing.T) {
	corpus, _ := topics(3, 3, latin, " ", 5)
	full := errors.New("full")
	for allowed := 0; ; allowed++ {
		calls := 0
		_, err := Train(t.Context(), corpus, func(int64) error {
			calls++
			if calls > allowed {
				return full
			}
			return nil
		})
		if calls <= allowed {
			break
		}
		if !errors.Is(err, full) {
			t.Errorf("after %d reservations: %v", allowed, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, corpus, unlimited); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestOddCorporaGiveFiniteCodes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		corpus := make([]Example, 1+random.IntN(6))
		for i := range corpus {
			alphabet := "aaaaa .é\x00"[:1+random.IntN(10)]
			corpus[i] = Example{fmt.Sprint(random.IntN(3)), draw(random, alphabet, random.IntN(4)*9)}
		}
		model, _ := train(t, corpus)
		codes, _, _ := model.NewClassifier(unlimited).Classify(t.Context(), corpus[0].Data, 3)
		if slices.ContainsFunc(codes, func(code Code) bool { return !(code.Bits >= 0 && code.Bits < 100) }) {
			t.Fatalf("%q gives %v", corpus, codes)
		}
	}
}

func TestFolds(t *testing.T) {
	corpus, _ := topics(3, 10, latin, " ", 5)
	corpus = append(corpus, corpus[4], Example{Data: []byte("no label")})
	folds, err := Folds(corpus, 5, 1)
	if err != nil || len(folds) != 6 || !slices.Equal(folds[5], []int{31}) {
		t.Fatal(folds, err)
	}
	for _, fold := range folds[:5] {
		var perLabel [4]int
		for _, i := range fold {
			perLabel[i/10]++
		}
		if [3]int(perLabel[:]) != [3]int{2, 2, 2} || slices.Contains(fold, 4) != slices.Contains(fold, 30) {
			t.Errorf("the fold %v is uneven, or parts an item from its copy", fold)
		}
	}
	again, _ := Folds(corpus, 5, 1)
	other, _ := Folds(corpus, 5, 2)
	if fmt.Sprint(again) != fmt.Sprint(folds) || fmt.Sprint(other) == fmt.Sprint(folds) {
		t.Error("the folds do not follow the seed")
	}
}

func TestLogsAgreeWithPackageMath(t *testing.T) {
	for x := 1e-6; x < 1e9; x *= 1.07 {
		if math.Abs(log2(x)-math.Log2(x)) > 1e-8 || math.Abs(exp2(math.Log2(x))/x-1) > 1e-8 {
			t.Fatal(x, log2(x), exp2(math.Log2(x)))
		}
	}
}

func TestAssemblyEqualsGo(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	ours, theirs := make([]block, 10), make([]block, 10)
	for count := 1; count < 40; count++ {
		terms := make([]term, count)
		for i := range terms {
			terms[i] = term{random.Uint32N(10), random.Float32()}
		}
		var steps, got, want block
		for i := range steps {
			steps[i] = random.Float32() - 0.5
		}
		addBlock(ours, terms, &steps)
		addBlockGo(theirs, terms, &steps)
		scoreBlock(ours, terms, &got)
		scoreBlockGo(theirs, terms, &want)
		if got != want || !slices.Equal(ours, theirs) {
			t.Fatal(count, got, want)
		}
	}
}

func BenchmarkQueryOf20Labels(b *testing.B) {
	corpus, queries := topics(20, 200, latin, " ", 6)
	model, _ := train(b, corpus)
	for b.Loop() {
		labelOf(b, model, queries[0].Data)
	}
}
