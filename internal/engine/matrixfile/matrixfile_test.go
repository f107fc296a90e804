package matrixfile

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/fault"
)

var spellings = map[string]string{
	"JSON":              `{"names": ["cat", "big dog", "7"], "distances": [[0, 0.5, 1], [0.5, 0, 0.25], [1, 0.25, 0]], "self": []}`,
	"condensed JSON":    `{"names": ["cat", "big dog", "7"], "condensed": [0.5, 1, 0.25]}`,
	"CSV":               "name,cat,big dog,7\ncat,0,0.5,1\nbig dog,0.5,0,0.25\n7,1,0.25,0\n",
	"a spreadsheet's":   ";cat;\"big dog\";7;\ncat;0;0,5;1;\n\"big dog\";0,5;0;0,25;\n7;1;0,25;0;\n;;;;\n",
	"tabs":              "\tcat\tbig dog\t7\ncat\t0\t0.5\t1\nbig dog\t0.5\t0\t0.25\n7\t1\t0.25\t0",
	"PHYLIP":            "    3\ncat        0.0 0.5 1.0\nbig dog    0.5 0.0 0.25\n7          1.0 0.25 0.0\n",
	"wrapped":           "3\ncat 0.0 0.5\n 1.0\nbig dog 0.5\n0.0 0.25\n\n7 1.0 0.25 0.0\n",
	"lower":             "3\ncat\nbig dog 0.5\n7 1.0 0.25\n",
	"lower to diagonal": "3\ncat 0\nbig dog 0.5 0\n7 1.0 0.25 0\n",
	"CompLearn":         "cat 0.000000 0.500000 1.000000 \nbig dog 0.500000 0.000000 0.250000 \n7 1.000000 0.250000 0.000000 \n",
}

func TestEverySpellingGivesOneMatrix(t *testing.T) {
	want := Matrix{Names: []string{"cat", "big dog", "7"}, Distances: [][]float64{{0, 0.5, 1}, {0.5, 0, 0.25}, {1, 0.25, 0}}}
	for name, text := range spellings {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
	got, err := Parse([]byte("2\nChimpanzee0.0 0.5\nGorilla    0.5 0.0\n"))
	if err != nil || !reflect.DeepEqual(got, Matrix{Names: []string{"Chimpanzee", "Gorilla"}, Distances: [][]float64{{0, 0.5}, {0.5, 0}}}) {
		t.Errorf("strict names: %v, %v", got, err)
	}
}

func TestFaultsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "no rows",
		"a 0.0 1.0\nb 1.0\n":                 `line 2 ("b") has 1 distances`,
		"a 0.0 1.0\nb 1.0 0.0 2.0\n":         `line 2 ("b") has 3 distances`,
		"a 0 1\nb 1 0 2\n":                   `line 2 ("b") has 3 distances`,
		"3\na 0.0 1.0\nb 1.0 0.0\n":          "says 3 items",
		"a 0 far\nb 1 0\n":                   `line 1, distance 2: "far"`,
		"a 0 1\nb NaN 0\n":                   `line 2, distance 1: "NaN"`,
		"a 0 1\na 1 0\n":                     "rows 1 and 2",
		",a,b\na,0,1\nb,inf,0\n":             "line 3, distance 1",
		",a,b\na,0,1\nc,1,0\n":               "line 3",
		",a,b\na,0,1\n":                      "2 names, and there are 1 rows",
		`{"names": ["a"], "columns": ["b"]}`: "rectangle",
		`{"names": ["a", "b"], "distances": [[0, 1], [1]]}`:       "row 2",
		`{"names": ["a", "b"], "distances": [[0, null], [1, 0]]}`: "/distances/0/1",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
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
