package export

import (
	"slices"
	"unicode"
)

// shortNames cuts each name that has over width characters down to the part that tells it from the others. An ellipsis
// stands for what is left out: the start that it shares with another name, and its end.
func shortNames(names []string, width int) []string {
	sorted := slices.Compact(slices.Sorted(slices.Values(names)))
	short := slices.Clone(names)
	for i, name := range names {
		letters := []rune(name)
		if len(letters) <= width {
			continue
		}
		// The name that shares the longest start with this one is beside it in sorted order.
		place, _ := slices.BinarySearch(sorted, name)
		shared := 0
		for _, other := range sorted[max(place-1, 0):min(place+2, len(sorted))] {
			if other != name {
				shared = max(shared, sharedStart(letters, []rune(other)))
			}
		}
		allShared := sharedStart([]rune(sorted[0]), []rune(sorted[len(sorted)-1]))
		short[i] = around(letters, min(allShared, shared), shared, width)
	}
	return short
}

func sharedStart(a, b []rune) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// around returns at most width characters of a name. They hold the place from which it is unlike every other name and,
// if there is room, the place from which it is unlike some.
func around(letters []rune, unlikeSome, unlikeAll, width int) string {
	const lookahead = 4 // the characters to show from unlikeAll on
	needed := min(unlikeAll+lookahead, len(letters))
	start := wordStart(letters, unlikeSome, width/3)
	head := ""
	if start > 0 {
		head = "…"
	}
	if needed-start > width-2 {
		head += string(letters[start:start+width/3]) + "…"
		start = wordStart(letters, min(unlikeAll, len(letters)-1), width/3-1)
	}
	room := width - len([]rune(head))
	if len(letters)-start <= room {
		return head + string(letters[start:])
	}
	return head + string(letters[start:start+room-1]) + "…"
}

// wordStart goes back from a place to the start of its word, by at most limit characters.
func wordStart(letters []rune, place, limit int) int {
	for range limit {
		if place == 0 || !unicode.IsLetter(letters[place-1]) && !unicode.IsDigit(letters[place-1]) {
			break
		}
		place--
	}
	return place
}
