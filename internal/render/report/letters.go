package report

import (
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/explain"
)

// marked is a text with one stretch that stands out.
type marked struct{ Before, Mark, After string }

func mark(text string, from, to int) marked {
	letters := []rune(visible(text))
	return marked{string(letters[:from]), string(letters[from:to]), string(letters[to:])}
}

// windowOf marks where a token's match lies in the window and in the lookahead.
func windowOf(token explain.Token) [2]marked {
	end := len([]rune(token.Window))
	start := end - token.Offset
	return [2]marked{mark(token.Window, start, min(start+token.Length, end)), mark(token.Lookahead, 0, token.Length)}
}

// rotationOf marks the last column.
func rotationOf(rotation string) marked {
	end := len([]rune(rotation))
	return mark(rotation, end-1, end)
}

// visible gives spaces and control characters a sign each, since the models count them like any other.
func visible(text string) string {
	const controlPictures = '␀'
	return strings.Map(func(c rune) rune {
		switch {
		case c == ' ':
			return '␣'
		case c < ' ':
			return controlPictures + c
		}
		return c
	}, text)
}
