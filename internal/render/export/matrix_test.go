package export

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/input/matrixfile"
)

var matrixWriters = map[string]func(io.Writer, *matrix.Result) error{
	"json": MatrixJSON, "csv": MatrixCSV, "phylip": MatrixPHYLIP, "nexus": MatrixNexus, "complearn": MatrixCompLearn,
	"npy": MatrixNPY, "svg": MatrixSVG,
}

func TestStreamedJSONEqualsTheMatrix(t *testing.T) {
	rectangle := sampleMatrix(numbered(3), "classic")
	rectangle.Names = awkwardNames[:1]
	rectangle.Columns = awkwardNames[1:4]
	rectangle.Distances = [][]float64{{1e-9, -0.25, 3}}
	for _, m := range []*matrix.Result{
		rectangle, sampleMatrix(awkwardNames, "classic"), condensed(sampleMatrix(numbered(100), "max")),
	} {
		var got matrix.Result
		must(t, json.Unmarshal(written(t, MatrixJSON, m), &got))
		if !reflect.DeepEqual(&got, m) {
			t.Errorf("got %.300v, want %.300v", got, *m)
		}
	}
}

func TestATreeCanBeMadeOfWhatIsWritten(t *testing.T) {
	name := rapid.OneOf(rapid.SampledFrom(awkwardNames), rapid.StringMatching(`[a1._ ',;"=]{1,12}`),
		rapid.StringN(1, 12, -1))
	// The reader refuses a blank name, and reads CR as LF.
	name = name.Filter(func(name string) bool { return strings.TrimSpace(name) != "" && !strings.Contains(name, "\r") })
	rapid.Check(t, func(r *rapid.T) {
		names := rapid.SliceOfNDistinct(name, 2, 6, rapid.ID).Draw(r, "names")
		m, mean := sampleMatrix(names, "classic"), sampleMatrix(names, "classic").Distances
		matrix.Symmetrize(mean)
		for format, want := range map[string]reading{
			"csv": {names, m.Distances}, "complearn": {InCompLearn.Of(names), m.Distances},
			"phylip": {InPHYLIP.Of(names), mean},
		} {
			text := written(t, matrixWriters[format], m)
			if got, err := matrixfile.Parse(text); err != nil ||
				!reflect.DeepEqual(reading{got.Names, got.Distances}, want) {
				r.Fatalf("%s: read %+v, %v of\n%s", format, got, err, text)
			}
		}
	})
}

func TestOnlyJSONAndNPYHaveACondensedForm(t *testing.T) {
	m := sampleMatrix(numbered(7), "max")
	for format, write := range matrixWriters {
		if same := bytes.Equal(written(t, write, m), written(t, write, condensed(m))); same == (format == "json" ||
			format == "npy") {
			t.Errorf("%s: the same as the square: %v", format, same)
		}
	}
}

type brokenPipe struct{ writes int }

func (p *brokenPipe) Write([]byte) (int, error) {
	p.writes++
	return 0, io.ErrClosedPipe
}

func TestWritingStopsWhenTheReaderHasGone(t *testing.T) {
	for format, write := range matrixWriters {
		var pipe brokenPipe
		if err := write(&pipe, sampleMatrix(numbered(30), "max")); !errors.Is(err, io.ErrClosedPipe) ||
			pipe.writes != 1 {
			t.Errorf("%s: %v after %d writes", format, err, pipe.writes)
		}
	}
}

func TestSpellings(t *testing.T) {
	names := []string{"a b", "a_b", "a\tb", "A_B", "1.5", "=x", "a b", "\xff"}
	for spelling, want := range map[*Spelling][]string{
		InPHYLIP:    {"a_b_2", "a_b", "a_b_3", "A_B", "_1.5", "=x", "a_b_2", "\uFFFD"},
		InCompLearn: {"a_b_2", "a_b", "a_b_3", "A_B", "_1.5", "_x", "a_b_2", "_"},
		InQuotes:    {"a b", "a_b", "a_b_2", "A_B", "1.5", "=x", "a b", "\uFFFD"},
		InNexus:     {"a b", "a_b", "a_b_2", "A_B_3", "1.5", "=x", "a b", "\uFFFD"},
		InSheet:     {"a b", "a_b", "a\tb", "A_B", "1.5", "'=x", "a b", "\xff"},
	} {
		if got := spelling.Of(names); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", spelling.rule, got, want)
		}
	}
	if long := InDrawing.Of([]string{strings.Repeat("語", 300) + ".txt"})[0]; len([]rune(long)) != longestDrawn ||
		!strings.HasSuffix(long, "語.txt") {
		t.Errorf("a long name became %s", long)
	}
}

func TestTablesOfSearchesAndSweeps(t *testing.T) {
	search := &search.Result{Results: []search.Query{{
		Name: "=q", Expected: "a;=b", Outcome: search.Outcome{Label: "@l"},
		Neighbors: []search.Neighbor{{Name: `n"1`, Label: "@l", NCD: -0.5}, {Name: "n,2", NCD: 1}},
	}}}
	want := "query,expected,predicted,rank,neighbor,label,ncd\n" + `'=q,"a;=b",'@l,1,"n""1",'@l,-0.5` + "\n" +
		`'=q,"a;=b",'@l,2,"n,2",,1.0` + "\n"
	if got := string(written(t, SearchCSV, search)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	sweep := &sweep.Result{Series: []sweep.Series{
		{Name: "+x", Codec: "mix", Points: []sweep.Point{{N: 10}}, NearCopyPoints: []sweep.Point{{N: 10, NCD: 0.125}}},
		{Name: "+x", Codec: "gzip:9", AcceptableUpTo: new(7), Points: []sweep.Point{{N: 10, NCD: 0.75}}},
	}}
	want = "name,codec,acceptable_up_to,n,ncd,near_copy_ncd\n'+x,mix,,10,0.0,0.125\n'+x,gzip:9,7,10,0.75,\n"
	if got := string(written(t, SweepCSV, sweep)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func BenchmarkMatrixOf5000Items(b *testing.B) {
	m := sampleMatrix(numbered(5000), "max")
	for format, write := range matrixWriters {
		b.Run(format, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(b, write(io.Discard, m))
			}
		})
	}
}
