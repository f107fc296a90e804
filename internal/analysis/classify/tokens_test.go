package classify

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTokensAreThoseOfARegularExpression(t *testing.T) {
	oracle := regexp.MustCompile(`\p{Han}|[\p{Latin}\p{Cyrillic}0-9]+|\S`)
	random := rand.New(rand.NewPCG(1, 2))
	hashes, stems := map[string]uint64{}, map[string]uint64{}
	checkSame := func(known map[string]uint64, text string, hash uint64) {
		if earlier, ok := known[text]; ok && earlier != hash {
			t.Fatalf("%q has two hashes", text)
		}
		known[text] = hash
	}
	for i := range 3000 {
		alphabet := []string{"aAzZ09 \n@[`{/:éÉж河", strings.Repeat("aA", 8) + " é"}[i%2]
		text := draw(random, alphabet, random.IntN(40))
		var got []string
		var token token
		for token.end < len(text) {
			token.next(text)
			if word := strings.ToLower(string(text[token.start:token.end])); token.letters > 0 {
				got = append(got, word)
				checkSame(hashes, word, token.hash)
				checkSame(stems, string([]rune(word)[:min(token.letters, stemLetters)]), token.stem)
			}
		}
		if want := oracle.FindAllString(strings.ToLower(string(text)), -1); !slices.Equal(got, want) {
			t.Fatalf("%q gives %q, want %q", text, got, want)
		}
	}
}
