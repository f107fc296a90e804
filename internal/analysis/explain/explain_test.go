package explain

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestThePapersLZ77Figures(t *testing.T) {
	for windows, want := range map[[2]int]string{
		{7, 7}: "01 01 21 01 01 11 01 77 ",
		{7, 3}: "01 01 21 01 01 11 01 73 73 71 ",
		{6, 7}: "01 01 21 01 01 11 01 51 01 21 01 61 11 01 ",
	} {
		tokens, bytes := LZ77([]rune("drdobbsdrdobbs"), windows[0], windows[1])
		got := ""
		for _, token := range tokens {
			got += fmt.Sprintf("%d%d ", token.Offset, token.Length)
		}
		if got != want || bytes != 2*len(want)/3 {
			t.Errorf("%v: got %s, want %s", windows, got, want)
		}
	}
}

func TestThePapersBlocks(t *testing.T) {
	for text, want := range map[string]string{
		"drdobbsdrdobbs": "oobbrrssddddbb [2 0 1 0 3 0 4 0 4 0 0 0 3 0] 26",
		"drdobbs":        "obrsddb [2 1 3 4 4 0 3] 16",
		"drdobbsd":       "obsrdddb [2 1 4 4 4 0 0 3] 18",
		"rdobbs":         "obrdsb [2 1 3 3 4 3] 11",
	} {
		blocks, bits := BlockSort([]rune(text), 16)
		if got := fmt.Sprintf("%s %v %d", blocks[0].LastColumn, blocks[0].MoveToFront, bits); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// cheapestCode tries every order of merging.
func cheapestCode(weights []int) int {
	best := 0
	for i := range weights {
		for j := range i {
			merged := weights[i] + weights[j]
			rest := append(slices.Delete(slices.Delete(slices.Clone(weights), i, i+1), j, j+1), merged)
			if cost := merged + cheapestCode(rest); best == 0 || cost < best {
				best = cost
			}
		}
	}
	return best
}

func TestEveryShortString(t *testing.T) {
	for code := range 1 << 12 {
		var text []rune
		for ; code > 0; code /= 4 {
			text = append(text, []rune("abé語")[code%4])
		}
		var decoded []rune
		tokens, _ := LZ77(text, 4, 3)
		for _, token := range tokens {
			if ahead := []rune(token.Lookahead); len(ahead) > token.Length &&
				strings.Contains(token.Window, string(ahead[:token.Length+1])) {
				t.Fatalf("%q: a longer match was missed at %+v", string(text), token)
			}
			if token.Offset == 0 {
				decoded = append(decoded, []rune(token.Text)...)
			} else {
				decoded = append(decoded, decoded[len(decoded)-token.Offset:][:token.Length]...)
			}
		}
		if !slices.Equal(decoded, text) {
			t.Fatalf("%q came back as %q", string(text), string(decoded))
		}
		blocks, _ := BlockSort(text, 6)
		for _, block := range blocks {
			var counts []int
			for _, code := range block.Codes {
				counts = append(counts, code.Count)
			}
			if want := max(cheapestCode(counts), len(text)); block.Bits != want {
				t.Fatalf("%q takes %d bits, want %d", block.Text, block.Bits, want)
			}
		}
	}
}
