// Package export writes matrices, trees and searches in the formats that other programs read.
package export

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/sheet"
)

const (
	maxExamples = 3
	// longestDrawn is in characters. One longer name would set the width of a whole drawing.
	longestDrawn = 100
)

// Spelling is what a format does to the names that it cannot hold.
type Spelling struct {
	rule  string
	spell func(name string) string
	// foldsCase is true where readers take names that differ only in case for one.
	foldsCase bool
}

// The formats' spellings.
var (
	InSheet = &Spelling{
		rule: "an apostrophe is put before what a spreadsheet would take for a formula", spell: sheet.Text,
	}
	InPHYLIP = &Spelling{
		rule:  "_ stands for white space and for ():;,[], and goes before what would pass for a distance or for JSON",
		spell: forPHYLIP,
	}
	InCompLearn = &Spelling{
		rule:  "_ stands for all but ASCII letters, digits and points, and goes before what would pass for a distance",
		spell: forCompLearn,
	}
	InQuotes = &Spelling{rule: "_ stands for a control character", spell: oneLine}
	InNexus  = &Spelling{
		rule:  "_ stands for a control character, and names that differ only in case are numbered",
		spell: oneLine, foldsCase: true,
	}
	InDrawing = &Spelling{rule: "_ stands for a control character, and … for the middle of a long name", spell: Drawn}
)

// oneLine also leaves only UTF-8, and only characters that XML allows.
func oneLine(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) || unicode.In(c, unicode.Zl, unicode.Zp) || c == 0xFFFE || c == 0xFFFF {
			return '_'
		}
		return c
	}, name)
}

// forPHYLIP leaves out what its programs refuse, since they copy names into Newick without quotes.
func forPHYLIP(name string) string {
	return oneWord(name, func(c rune) bool { return !unicode.IsSpace(c) && !strings.ContainsRune("():;,[]", c) })
}

// forCompLearn leaves out the characters at which it cuts a name.
func forCompLearn(name string) string {
	return oneWord(name, func(c rune) bool {
		return c == '.' || c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c))
	})
}

func oneWord(name string, keeps func(rune) bool) string {
	word := strings.Map(func(c rune) rune {
		if !keeps(c) {
			return '_'
		}
		return c
	}, oneLine(name))
	_, err := strconv.ParseFloat(word, 64)
	if err == nil && strings.Contains(word, ".") || strings.HasPrefix(word, "{") {
		return "_" + word
	}
	return word
}

// Drawn returns a name or a label as a drawing shows it.
func Drawn(name string) string {
	letters := []rune(oneLine(name))
	if len(letters) <= longestDrawn {
		return string(letters)
	}
	return string(letters[:longestDrawn/2]) + "…" + string(letters[len(letters)-longestDrawn/2+1:])
}

// Of returns the names as the format writes them. Different names stay different: one that would be written like
// another is numbered, and a name that needs no change has the first claim.
func (s *Spelling) Of(names []string) []string {
	spelt, taken, clashes := make(map[string]string, len(names)), make(map[string]bool, len(names)), map[string]int{}
	claim := func(name, as string) {
		if key := s.key(as); !taken[key] {
			spelt[name], taken[key] = as, true
		}
	}
	for _, name := range names {
		if s.spell(name) == name {
			claim(name, name)
		}
	}
	written := make([]string, len(names))
	for i, name := range names {
		if _, done := spelt[name]; !done {
			plain := s.spell(name)
			for claim(name, plain); spelt[name] == ""; {
				clashes[s.key(plain)]++
				claim(name, plain+"_"+strconv.Itoa(clashes[s.key(plain)]+1))
			}
		}
		written[i] = spelt[name]
	}
	return written
}

func (s *Spelling) key(name string) string {
	if s.foldsCase {
		return strings.ToLower(name)
	}
	return name
}

// Warnings says what became of the names that the format cannot hold.
func (s *Spelling) Warnings(names []string) []answer.Warning {
	warning, examples, seen := answer.Warning{Code: answer.Renamed}, []string{}, map[string]bool{}
	for i, written := range s.Of(names) {
		if name := names[i]; written != name && !seen[name] {
			seen[name], warning.Count = true, warning.Count+1
			if warning.Count <= answer.MaxNamedItems {
				warning.Items = append(warning.Items, name)
			}
			if warning.Count <= maxExamples {
				examples = append(examples, fmt.Sprintf("%.32q is written %.32q", name, written))
			}
		}
	}
	if warning.Count == 0 {
		return nil
	}
	if warning.Count > maxExamples {
		examples = append(examples, fmt.Sprintf("and so on for %d names", warning.Count))
	}
	warning.Message = fmt.Sprintf("in this format %s: %s; send format=json for the names as they are", s.rule,
		strings.Join(examples, ", "))
	return []answer.Warning{warning}
}
