package request

import (
	"cmp"
	"mime"
	"slices"
	"strconv"
	"strings"
)

// Accepted returns the index of the offered media type that an Accept header likes best, as in RFC 9110: each type has
// the weight of the most specific range that covers it, and a weight of 0 rules it out. At equal weights a type that is
// named beats one under a wildcard, and then the earlier offer wins. It returns -1 where the header admits none.
func Accepted(accept string, offered []string) int {
	best, bestMatch := -1, match{}
	for i, mediaType := range offered {
		m := matchOf(accept, mediaType)
		if m.weight > bestMatch.weight || m.weight > 0 && m.weight == bestMatch.weight && m.rank > bestMatch.rank {
			best, bestMatch = i, m
		}
	}
	return best
}

// Refused reports whether an Accept header rules a media type out with a weight of 0.
func Refused(accept, mediaType string) bool {
	m := matchOf(accept, mediaType)
	return m.rank > 0 && m.weight == 0
}

// match is how an Accept header covers one media type.
type match struct {
	weight float64
	// rank is 1 for */*, 2 for a range such as text/*, and 3 for the type itself.
	rank int
}

func matchOf(accept, mediaType string) (found match) {
	mediaType, _, _ = strings.Cut(mediaType, ";")
	family, _, _ := strings.Cut(mediaType, "/")
	ranges := []string{"*/*", family + "/*", mediaType}
	for entry := range strings.SplitSeq(accept, ",") {
		name, parameters, _ := mime.ParseMediaType(entry) // a malformed entry matches nothing
		weight, err := strconv.ParseFloat(cmp.Or(parameters["q"], "1"), 64)
		if rank := slices.Index(ranges, name) + 1; rank > found.rank && err == nil {
			found = match{weight: weight, rank: rank}
		}
	}
	return found
}
