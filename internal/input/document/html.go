package document

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"github.com/ncdserver/ncdserver/internal/input/plaintext"
	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

var htmlStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?is)^(<\?xml[^>]*>|<!--.*?-->|\s)*` +
		`<(!doctype\s+html|html|head|body|meta|title|style|link|` +
		`main|header|nav|p|div|h[1-6]|article|section|table|ul|ol)[\s>]`)
})

// IsHTML reports whether a text starts as a web page does, or as a piece of one.
func IsHTML(text []byte) bool {
	const judgedBytes = 4096
	text = squeeze.SkipSpace(text[:min(len(text), judgedBytes)])
	return len(text) > 0 && text[0] == '<' && htmlStart().Match(text)
}

// HTML returns the text that a web page shows.
func HTML(r *reading.Reading, page []byte) ([]byte, error) {
	text, err := shownText(r, page)
	if err != nil {
		return nil, err
	}
	return unlessBlank(r, text, "a web page that shows no text until its scripts run"), nil
}

// shownText goes by tokens and builds no tree, so that nesting costs nothing.
func shownText(r *reading.Reading, page []byte) (_ []byte, err error) {
	if plaintext.IsLegacy(page) && bytes.Contains(bytes.ToLower(page[:min(len(page), 1024)]), []byte("charset")) {
		stated, _, _ := charset.DetermineEncoding(page, "")
		if page, err = plaintext.Decode(r, page, stated); err != nil {
			return nil, err
		}
	}
	if err := r.Reserve(int64(len(page))); err != nil {
		return nil, err
	}
	meter := &tokenMeter{Reading: r, content: bytes.NewReader(page)}
	text, tokens := make([]byte, 0, len(page)), html.NewTokenizer(meter)
	var hiddenBy atom.Atom
	for ; ; meter.startToken() {
		kind := tokens.Next()
		switch kind {
		case html.ErrorToken:
			if errors.Is(tokens.Err(), io.EOF) {
				return text, nil
			}
			return nil, tokens.Err()
		case html.TextToken:
			if hiddenBy == 0 {
				text = append(text, tokens.Text()...)
			}
		case html.SelfClosingTagToken, html.StartTagToken, html.EndTagToken:
			name, _ := tokens.TagName()
			tag := atom.Lookup(name)
			switch {
			case kind == html.SelfClosingTagToken: // as in XHTML's <title/>
				tokens.NextIsNotRawText()
			case kind == html.EndTagToken && tag == hiddenBy:
				hiddenBy = 0
			case kind == html.StartTagToken && hiddenBy == 0 && isHidden(tag):
				hiddenBy = tag
			}
			if partsWords(tag) {
				text = append(text, '\n')
			}
		}
	}
}

func isHidden(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Title, atom.Template, atom.Noscript, atom.Iframe, atom.Noframes, atom.Annotation:
		return true
	}
	return false
}

func partsWords(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Br, atom.Button, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Div, atom.Dl, atom.Dt, atom.Figcaption, atom.Figure, atom.Footer, atom.Form,
		atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hr, atom.Li, atom.Main, atom.Nav,
		atom.Ol, atom.Option, atom.P, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Td, atom.Th, atom.Tr,
		atom.Ul:
		return true
	}
	return false
}
