// Package explain has the two teaching models of Cebrián, Alfonseca and Ortega, which show each of their steps.
package explain

const tokenBytes = 2

// LZ77 codes text greedily, as in the paper's Figures 10 to 12. A match must lie inside both windows, so it does not
// overlap the text that it stands for, and the nearest of the longest wins.
func LZ77(text []rune, window, lookahead int) (tokens []Token, bytes int) {
	for at := 0; at < len(text); {
		behind, ahead := text[max(0, at-window):at], text[at:min(len(text), at+lookahead)]
		offset, longest := 0, 0
		for back := 1; back <= len(behind); back++ {
			length := 0
			for length < min(back, len(ahead)) && text[at-back+length] == ahead[length] {
				length++
			}
			if length > longest {
				offset, longest = back, length
			}
		}
		length := max(longest, 1)
		tokens = append(tokens, Token{
			Position: at, Window: string(behind), Lookahead: string(ahead), Offset: offset, Length: length,
			Text: string(ahead[:length]),
		})
		at += length
	}
	return tokens, tokenBytes * len(tokens)
}
