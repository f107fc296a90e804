package matrixfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

var spellings = map[string]string{
	"JSON": `{"names": ["cat", "big dog", "7"], ` +
		`"distances": [[0, 0.5, 1], [0.5, 0, 0.25], [1, 0.25, 0]], "self": []}`,
	"condensed JSON":  `{"names": ["cat", "big dog", "7"], "condensed": [0.5, 1, 0.25]}`,
	"CSV":             "name,cat,big dog,7\ncat,0,0.5,1\nbig dog,0.5,0,0.25\n7,1,0.25,0\n",
	"a spreadsheet's": ";cat;\"big dog\";7;\ncat;0;0,5;1;\n\"big dog\";0,5;0;0,25;\n7;1;0,25;0;\n;;;;\n",
	"under a title": "sep=,\nDistances,2026\n,,,\n" +
		"name, cat, \"big dog\", 7\ncat, 0, 0.5, 1\nbig dog, 0.5, 0, 0.25\n7, 1, 0.25, 0\n",
	"CR":                 "3\rcat 0.0 0.5 1.0\rbig dog 0.5 0.0 0.25\r7 1.0 0.25 0.0\r",
	"wrapped with tabs":  "3\ncat\t0.0\n0.5\t1.0\nbig dog\t0.5\n0.0\t0.25\n7\t1.0\t0.25\t0.0\n",
	"tabs":               "\tcat\tbig dog\t7\ncat\t0\t0.5\t1\nbig dog\t0.5\t0\t0.25\n7\t1\t0.25\t0",
	"PHYLIP":             "    3\ncat        0.0 0.5 1.0\nbig dog    0.5 0.0 0.25\n7          1.0 0.25 0.0\n",
	"wrapped":            "3\ncat 0.0 0.5\n 1.0\nbig dog 0.5\n0.0 0.25\n\n7 1.0 0.25 0.0\n",
	"lower":              "3\ncat\nbig dog 0.5\n7 1.0 0.25\n",
	"lower to diagonal":  "3\ncat 0\nbig dog 0.5 0\n7 1.0 0.25 0\n",
	"upper":              "3\ncat 0.5 1.0\nbig dog 0.25\n7\n",
	"upper to diagonal":  "3\ncat 0 0.5 1.0\nbig dog 0 0.25\n7 0\n",
	"strict upper":       "3\ncat        0.5 1.0\nbig dog    0.25\n7         \n",
	"upper CSV":          ",cat,big dog,7\ncat,,0.5,1\nbig dog,,,0.25\n7,,,\n",
	"lower CSV":          ",cat,big dog,7\ncat,0\nbig dog,0.5,0\n7,1,0.25,0\n",
	"zeros below":        ",cat,big dog,7\ncat,0,0.5,1\nbig dog,0,0,0.25\n7,0,0,0\n",
	"no row names":       "cat,big dog,7\n0,0.5,1\n0.5,0,0.25\n1,0.25,0\n",
	"the same with tabs": "Title\ncat\tbig dog\t7\n0\t0,5\t1\n0,5\t0\t0,25\n1\t0,25\t0\n",
	"R's write.table":    `"cat" "big dog" "7"` + "\n\"cat\" 0 0.5 1\n\"big dog\" 0.5 0 0.25\n\"7\" 1 0.25 0\n",
	"typed":              "NAME\tCAT\tBIG DOG\t7\n cat \t0\t0.5\t1\nbig dog\t0.5\t0\t0.25\n7\t1\t0.25\t0\n",
	"CompLearn": "cat 0.000000 0.500000 1.000000 \n" +
		"big dog 0.500000 0.000000 0.250000 \n7 1.000000 0.250000 0.000000 \n",
}

func TestEverySpellingGivesOneMatrix(t *testing.T) {
	want := Matrix{
		Names: []string{"cat", "big dog", "7"}, Distances: [][]float64{{0, 0.5, 1}, {0.5, 0, 0.25}, {1, 0.25, 0}},
	}
	for name, text := range spellings {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
	got, err := Parse([]byte("2\nChimpanzee0.0 0.5\nGorilla    0.5 0.0\n"))
	if err != nil || !reflect.DeepEqual(got,
		Matrix{Names: []string{"Chimpanzee", "Gorilla"}, Distances: [][]float64{{0, 0.5}, {0.5, 0}}}) {
		t.Errorf("strict names: %v, %v", got, err)
	}
}

func TestAStrictNameMayHoldASpace(t *testing.T) {
	got, err := Parse([]byte("2\nPan panisc0.0 0.5\nHomo sapie0.5 0.0\n"))
	if err != nil || !reflect.DeepEqual(got.Names, []string{"Pan panisc", "Homo sapie"}) {
		t.Errorf("%q, %v", got.Names, err)
	}
}

func TestNamesMayEndInNumbersOrHoldCommas(t *testing.T) {
	for _, names := range [][]string{{"strain 1", "strain 2", "strain 3"}, {"a,b,c", "b,c", "d"}} {
		got, err := Parse(fmt.Appendf(nil, "%s 0.0 0.1 0.2\n%s 0.1 0.0 0.4\n%s 0.2 0.4 0.0\n", names[0], names[1],
			names[2]))
		if err != nil || !reflect.DeepEqual(got.Names, names) {
			t.Errorf("%q: %q, %v", names, got.Names, err)
		}
	}
}

func TestItemsWithoutNamesAreNumbered(t *testing.T) {
	want := Matrix{Names: []string{"0", "1", "2"}, Distances: [][]float64{{0, 0.5, 1}, {0.5, 0, 0.25}, {1, 0.25, 0}}}
	for _, text := range []string{
		"0,0.5,1\n0.5,0,0.25\n1,0.25,0\n", "0,1,2\n0,0.5,1\n0.5,0,0.25\n1,0.25,0\n",
		"0.0e+00 5.0e-01 1.0e+00\n5.0e-01 0.0e+00 2.5e-01\n1.0e+00 2.5e-01 0.0e+00\n",
		"0 0.0 0.5 1.0\n1 0.5 0.0 0.25\n2 1.0 0.25 0.0\n",
	} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}

func TestWhatDnadistWritesIsRead(t *testing.T) {
	names := []string{"HIV 1", "1.1", "2", "Chimpanzee", "clade 2.3", "f", "g", "h", "i", "j"}
	alignment := fmt.Sprintf("%d 40\n", len(names))
	for i, name := range names {
		alignment += fmt.Sprintf("%-10s%s%s\n", name, strings.Repeat("T", i), strings.Repeat("ACGT", 10)[i:])
	}
	var square Matrix
	for _, menu := range []string{"Y\n", "L\nY\n"} {
		dnadist := exec.CommandContext(t.Context(), testkit.Tool(t, "phylip"), "dnadist")
		dnadist.Dir, dnadist.Stdin = t.TempDir(), strings.NewReader(menu)
		err := errors.Join(os.WriteFile(dnadist.Dir+"/infile", []byte(alignment), 0o600), dnadist.Run())
		if err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(dnadist.Dir + "/outfile")
		got, err := Parse(text)
		if square.Names == nil {
			square = got
		}
		if err != nil || !reflect.DeepEqual(got.Names, names) || !reflect.DeepEqual(got, square) ||
			got.Distances[0][9] <= 0 {
			t.Errorf("%s: %v, %v", text, got, err)
		}
	}
}

func TestFaultsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                        "no rows",
		"a 0.0 1.0\nb 1.0\n":                      `line 2 ("b") has 1 distances`,
		"a 0.0 1.0\nb 1.0 0.0 2.0\n":              `line 2 ("b") has 3 distances`,
		"a 0 1\nb 1 0 2\n":                        `line 2 ("b") has 3 distances`,
		"3\na 0.0 1.0\nb 1.0 0.0\n":               "says 3 items",
		"a 0 far\nb 1 0\n":                        `line 1, distance 2: "far"`,
		"a 0 1\nb NaN 0\n":                        `line 2, distance 1: "NaN"`,
		",a,b\n,km,km\na,0,1\nb,1,0\n":            "line 2 holds no distances",
		",a,b,c\na,0,1,2\nb,1,0\nc,2,3,0\n":       `line 3 ("b") lacks distance 3`,
		",a,b\na,1,.9\nb,.9,1\n":                  "subtract each cell from 1",
		"3\na 100\nb 99.1 100\nc 30.5 31.5 100\n": "subtract each cell from 100",
		"3\na\nb\t99.1\nc\t80.2\t80.4\n":          "percent identities",
		`{"names": ["a", "b"], "distances": [[1, 0], [0, 1]]}`:              "similarities",
		"3\nstrain 1 0.0 0.1 0.2\nstrain 2 0.1 0.0\nstrain 3 0.2 0.4 0.0\n": "line 3",
		"a 0 0.1 0.2 0.3\nb 0.1 0 0.4\nc 0.2 0.4 0\n":                       "line 1",
		"a 0 0.1\nb NA 0.1 0\n":                                             "line 2",

		"a 0 1\na 1 0\n":                  "rows 1 and 2",
		",a,b\na,0,1\nb,inf,0\n":          "line 3, distance 1",
		",a,b\na,0,1\nc,1,0\n":            "line 3",
		"\n\na 0 far\nb 1 0\n":            "line 3, distance 2",
		"caf\xe9 0 1\nb 1 0\n":            "row 1 is not UTF-8",
		",a,b\nb,1,0\na,0,1\n":            "line 2 is for \"b\"",
		strings.Repeat("0,", maxRowBytes): "line 1 starts a row of over 2 MiB",
		",a,b\na,0,1\n":                   "2 names, and there are 1 rows",
		`{"warnings": [{}` + strings.Repeat(",{}", 100) + `]}`:    `"warnings" has over 64`,
		`{"names": [""` + strings.Repeat(`,""`, MaxItems) + `]}`:  `"names" has over 10000`,
		`{"names": ["a"], "columns": ["b"]}`:                      "rectangle",
		`{"names": ["a", "b"], "distances": [[0, 1], [1]]}`:       "row 2",
		`{"names": ["a", "b"], "distances": [[0, null], [1, 0]]}`: "/distances/0/1",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnyMatrixSurvivesCSVAndPHYLIP(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var want Matrix
		for i := range 2 + random.IntN(12) {
			want.Names = append(want.Names,
				[]string{"a", "кот", "x,y", `"q"`, "a;b", "{c}", "two words"}[random.IntN(7)]+strconv.Itoa(i))
		}
		var table, phylip bytes.Buffer
		rows := csv.NewWriter(&table)
		rows.Comma = rune(",;\t"[seed%3])
		_ = rows.Write(append([]string{""}, want.Names...))
		fmt.Fprintln(&phylip, len(want.Names))
		for _, name := range want.Names {
			cells, distances := []string{name}, make([]float64, len(want.Names))
			for j := range distances {
				if want.Names[j] != name {
					distances[j] = float64(1+random.IntN(1100)) / 1000
				}
				cells = append(cells, fmt.Sprintf("%.3f", distances[j]))
			}
			_ = rows.Write(cells)
			fmt.Fprintln(&phylip, strings.Join(cells, " "))
			want.Distances = append(want.Distances, distances)
		}
		rows.Flush()
		for _, text := range [][]byte{table.Bytes(), phylip.Bytes()} {
			if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: %v, %v", text, got, err)
			}
		}
	}
}

func TestMemoryCoversTheSquareOfAShortTriangle(t *testing.T) {
	const n = 300
	text := fmt.Appendln(nil, n)
	for i := range n {
		text = fmt.Appendf(text, "n%d%s\n", i, strings.Repeat(" 1", i))
	}
	// The triangle is held until its square is made.
	if m, err := Parse(text); err != nil || len(m.Names) != n || Memory(text) < 8*n*(n-1)*3/2 {
		t.Errorf("%d bytes for %d names: %v", Memory(text), len(m.Names), err)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range spellings {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := Parse(text)
		if _, isFault := errors.AsType[*fault.Error](err); err != nil && !isFault || len(m.Names) != len(m.Distances) {
			t.Fatalf("%v, %v", m, err)
		}
		for _, row := range m.Distances {
			for _, distance := range row {
				if len(row) != len(m.Names) || math.IsNaN(distance) || math.IsInf(distance, 0) {
					t.Fatalf("%v", m)
				}
			}
		}
	})
}

func TestClustalsIdentitiesAreRefusedAsSuch(t *testing.T) {
	const text = "#\n#\n#  Percent Identity  Matrix - created by Clustal2.1 \n#\n#\n\n" +
		"     1: A  100.00   90.00\n     2: B   90.00  100.00\n"
	if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), "subtract each cell from 100") {
		t.Error(err)
	}
}

func TestADistanceNearTheMarginIsNoPartOfAName(t *testing.T) {
	want := Matrix{Names: []string{"a", "b", "c"}, Distances: [][]float64{{0, 0.5, 1}, {0.5, 0, 0.2}, {1, 0.2, 0}}}
	for _, text := range []string{
		"3\na    0.0\nb    0.5    0.0\nc    1.0    0.2    0.0\n",
		"3\na    0.0    0.5    1.0\nb    0.0    0.2\nc    0.0\n",
		"3\na    0.0    0.5    1.0\nb    0.5    0.0    0.2\nc    1.0    0.2    0.0\n",
	} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}
