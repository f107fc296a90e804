package delimited

import (
	"bytes"
	"encoding/csv"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func readAll(lines *Lines, dialect Dialect) (table [][]string, err error) {
	rows := NewRows(lines, dialect)
	for rows.Next() {
		var row []string
		for _, cell := range rows.Cells {
			row = append(row, string(cell))
		}
		table = append(table, row)
	}
	return table, rows.Err()
}

func TestWhatPackageCSVWritesIsReadBack(t *testing.T) {
	cell := rapid.OneOf(rapid.StringMatching("[a,;\t\n\" é]{0,6}"),
		rapid.Just(strings.Repeat("long", firstBufferBytes/7)))
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.SliceOfN(cell, 0, 4), 1, 6).Draw(t, "rows")
		for i := range want {
			want[i] = append(want[i], "last")
		}
		dialect := Dialect{Delimiter: rapid.SampledFrom([]byte(",;\t")).Draw(t, "delimiter"), Quoting: QuotesEnclose}
		var text bytes.Buffer
		writer := csv.NewWriter(&text)
		writer.Comma, writer.UseCRLF = rune(dialect.Delimiter), rapid.Bool().Draw(t, "CRLF")
		_ = writer.WriteAll(want)
		for _, lines := range []*Lines{LinesOf(text.Bytes()), NewLines(iotest.HalfReader(&text))} {
			if got, err := readAll(lines, dialect); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%.40q, %v", got, err)
			}
		}
	})
}

func TestQuotesInTSV(t *testing.T) {
	const unclear = "a\t\"one\nb\ttwo\"\n"
	for _, c := range []struct {
		text    string
		quoting Quoting
		want    [][]string
	}{
		{"a\t\"one\ttwo\nthree\"\n", QuotesIfClear, [][]string{{"a", "one\ttwo\nthree"}}},
		{"a\t\"one\ntwo\"\tb\n", QuotesIfClear, [][]string{{"a", "one\ntwo", "b"}}},
		{"a\t\"Hi\" she said\n", QuotesIfClear, [][]string{{"a", `"Hi" she said`}}},
		{unclear, QuotesIfClear, nil},
		{unclear, QuotesEnclose, [][]string{{"a", "one\nb\ttwo"}}},
		{unclear, QuotesAreText, [][]string{{"a", `"one`}, {"b", `two"`}}},
	} {
		got, err := readAll(LinesOf([]byte(c.text)), Dialect{Delimiter: '\t', Quoting: c.quoting})
		if !reflect.DeepEqual(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%q under %d: %q, %v", c.text, c.quoting, got, err)
		}
	}
}

func TestOnlyNarrowerRowsAreTitles(t *testing.T) {
	var lines []int
	for _, start := range Starts([]byte("Title\n\nMade,today\na,b,c\n1,2,3\n"), ",", QuotesIfClear) {
		lines = append(lines, start.Rows[0].Line)
	}
	if !slices.Equal(lines, []int{1, 3, 4}) {
		t.Errorf("a table could start on the lines %v", lines)
	}
}

func FuzzAStreamReadsAsTheSameTextInMemory(f *testing.F) {
	f.Add("a,\"b\r\n\"\"c\",d\r\r\n\"\"\n\"e\"f,\"g\nh\",\"i\nj\"", byte(','))
	lineEnd := regexp.MustCompile("\r\n|\r|\n")
	f.Fuzz(func(t *testing.T, text string, delimiter byte) {
		stream := func() io.Reader { return iotest.OneByteReader(strings.NewReader(text)) }
		want, _ := readAll(LinesOf([]byte(text)), Dialect{Delimiter: delimiter})
		if got, _ := readAll(NewLines(stream()), Dialect{Delimiter: delimiter}); !reflect.DeepEqual(got, want) {
			t.Errorf("%q, and in memory %q", got, want)
		}
		Starts([]byte(text), string([]byte{delimiter}), QuotesIfClear)

		var got []string
		for lines := NewLines(stream()); lines.Next(); {
			got = append(got, string(lines.Line()))
		}
		wantLines := lineEnd.Split(text, -1)
		if last := len(wantLines) - 1; wantLines[last] == "" {
			wantLines = wantLines[:last]
		}
		if !slices.Equal(got, wantLines) {
			t.Errorf("lines %q, want %q", got, wantLines)
		}
	})
}
