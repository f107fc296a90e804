// Package terminal writes text for people, in which users' own text cannot steer the terminal.
package terminal

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// steersTerminal reports whether a character would steer a terminal, or reorder what it shows.
func steersTerminal(c rune) bool {
	return unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c)
}

// Plain spells out the characters in users' text that a terminal would obey.
func Plain(text string) string {
	var spelled strings.Builder
	for _, c := range text {
		if steersTerminal(c) {
			spelled.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		} else {
			spelled.WriteRune(c)
		}
	}
	return spelled.String()
}

// WithoutControls guards a terminal from a format that holds users' text as it is.
func WithoutControls(w io.Writer) io.Writer {
	return transform.NewWriter(w, runes.Map(func(c rune) rune {
		if steersTerminal(c) && c != '\n' && c != '\t' {
			return unicode.ReplacementChar
		}
		return c
	}))
}

// Table lines up cells, which may hold users' text. Errors are left to the output, where they stick.
type Table struct{ writer *tabwriter.Writer }

// NewTable returns a table, which must be ended.
func NewTable(w io.Writer, header ...any) Table {
	t := Table{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)}
	if len(header) > 0 {
		t.Row(header...)
	}
	return t
}

// Row adds a row.
func (t Table) Row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if number, ok := cell.(float64); ok {
			texts[i] = FourPlaces(number)
		} else {
			texts[i] = Plain(fmt.Sprint(cell))
		}
	}
	fmt.Fprintln(t.writer, strings.TrimRight(strings.Join(texts, "\t"), "\t"))
}

// End writes the table.
func (t Table) End() { _ = t.writer.Flush() }

// FourPlaces writes a distance.
func FourPlaces(number float64) string { return strconv.FormatFloat(number, 'f', 4, 64) }
