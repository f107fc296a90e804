// Package sourcecode turns a program into its tokens, without comments or layout and with every name the same, so
// that a copy stays close however it was renamed and reformatted.
//
// That takes only each language's comments, strings and keywords, and one pass. A highlighter's lexers, which match
// regular expressions, are hundreds of times slower and have no bound on their time.
package sourcecode

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Language is one row of the table.
type Language struct {
	Name string
	// aliases are its other names, and extensions those of its files. All lists of words are parted by spaces.
	aliases, extensions string
	// spans are tried in order, so a longer opening stands before its prefix.
	spans    []span
	keywords string
	// anyCase is set where keywords may be written in any case.
	anyCase bool
	// inNames are the bytes that a name may hold beside letters, digits and the underscore.
	inNames string

	once    sync.Once
	grammar *grammar
}

// span is a comment or a string.
type span struct {
	// An empty close is the end of the line.
	open, close string
	// embeds opens an expression inside a string. It ends at a closing brace, or after one name if it is a bare "$".
	embeds string
	traits trait
	// delimiter is set for a raw string whose author chooses how it ends.
	delimiter *delimiter
}

// delimiter describes the bytes that may follow a span's opening, and that must then follow its close too. In
// R"xy(text)xy", the span is R" and ), and the delimiter xy has ( after it at the start, and " at the end.
type delimiter struct {
	allows                func(b byte) bool
	afterOpen, afterClose string
}

type trait uint16

const (
	comment trait = 1 << iota
	nests
	multiline
	raw        // a backslash escapes nothing
	character  // holds one character; otherwise its opening is an operator
	notOperand // after an operand, its opening is an operator
	afterSpace // opens only after white space
	// documentation is a comment where it starts a statement, as Python's is.
	documentation
)

// Named returns the language of a name, an alias or an extension, or nil.
func Named(name string) *Language {
	return index().byName[strings.ToLower(strings.TrimPrefix(name, "."))]
}

// OfFile returns the language that a file's name tells, or nil.
func OfFile(name string) *Language {
	for _, packing := range []string{".gz", ".bz2", ".zst", ".xz"} {
		name = strings.TrimSuffix(name, packing)
	}
	return index().byExtension[strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))]
}

// Names returns the names of all the languages, sorted.
func Names() []string {
	names := make([]string, len(languages))
	for i, language := range languages {
		names[i] = language.Name
	}
	slices.Sort(names)
	return names
}

type languageIndex struct{ byName, byExtension map[string]*Language }

var index = sync.OnceValue(func() languageIndex {
	found := languageIndex{map[string]*Language{}, map[string]*Language{}}
	for _, language := range languages {
		for extension := range strings.FieldsSeq(language.extensions) {
			found.byName[extension], found.byExtension[extension] = language, language
		}
		for name := range strings.FieldsSeq(language.Name + " " + language.aliases) {
			found.byName[name] = language
		}
	}
	return found
})

// grammar is a language in the form that the lexer uses.
type grammar struct {
	keywords map[string]bool
	inName   [256]bool
	// opens lists the spans by the first byte of their opening.
	opens [256][]int
}

func (l *Language) compiled() *grammar {
	l.once.Do(func() {
		l.grammar = &grammar{keywords: map[string]bool{}}
		for word := range strings.FieldsSeq(l.keywords) {
			l.grammar.keywords[word] = true
		}
		for _, b := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_" + l.inNames) {
			l.grammar.inName[b] = true
		}
		for i, s := range l.spans {
			l.grammar.opens[s.open[0]] = append(l.grammar.opens[s.open[0]], i)
		}
	})
	return l.grammar
}
