package mix

import (
	"math/bits"
	"strings"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// givenX codes y in the mode "y given x". It spells out the format of docs/mix.md, and takes from the parser only the
// choices that it made.
type givenX struct {
	*transcript
	x         *row
	sequences bool
	parser    *parser // nil in a decoder
	last      segment
	// used has the names of the parts of the format that were needed.
	used map[string]bool
}

func (g *givenX) note(part string, needed bool) bool {
	if needed {
		g.used[part] = true
	}
	return needed
}

func (g *givenX) run() {
	for {
		c := copyCommand{segments: make([]segment, 1)}
		more := g.parser != nil && g.parser.next()
		if more {
			c = g.parser.copy
		}
		if !g.flag(more) {
			g.literals(len(g.side))
			return
		}
		g.copy(&c)
	}
}

func (g *givenX) literals(end int) {
	from := max(len(g.data), firstMixed)
	if from < end && !g.sequence {
		mix := g.parser != nil && g.parser.literalSaving(from, end) > -flagCost
		if g.note("mixture", g.flag(mix)) {
			g.plain(from)
			g.mixed(g.x.table(g.t.Context()), end)
		}
	}
	g.plain(end)
}

// place codes where a copy starts.
func (g *givenX) place(first segment) (got segment) {
	gap, room, xBytes := first.start-g.last.end, len(g.side)-g.last.end, len(g.x.x.data)
	if g.note("near start", g.flag(numberCost(gap) < placeCost(room))) {
		got.start = g.last.end + g.number(gap)
	} else {
		g.note("far start", true)
		got.start = g.last.end + g.binary(gap, bits.Len(uint(room)))
	}
	if step := zigzag(first.shift - g.last.shift); g.note("near source", g.flag(numberCost(step) < placeCost(xBytes))) {
		got.shift = g.last.shift + unzigzag(g.number(step))
	} else {
		g.note("far source", true)
		got.shift = g.binary(first.start+first.shift, bits.Len(uint(xBytes))) - got.start
	}
	got.reverse = g.note("other strand", g.sequences && g.flag(first.reverse))
	return got
}

func (g *givenX) copy(c *copyCommand) {
	sent := func(i int) *segment { return &c.segments[min(i, len(c.segments)-1)] }
	s := g.place(*sent(0))
	g.literals(s.start)
	var rarity, share, gaps, rice int
	if g.note("misses", g.flag(c.misses > 0)) {
		rarity = minRarity + g.binary(c.rarity-minRarity, rarityBits)
		if g.sequences {
			share = g.binary(c.share, shareBits)
		}
	}
	if g.flag(len(c.segments) > 1) {
		gaps, rice = 1+g.number(len(c.segments)-2), g.binary(c.rice, riceBits)
	}
	for i := range gaps {
		s.end = s.start + g.rice(sent(i).end-sent(i).start, rice)
		g.columns(s, rarity, share)
		skipped, inserted := g.gap(gapBetween(sent(i), sent(i+1)))
		s.start, s.shift = s.end+inserted, s.shift+skipped-inserted
		g.plain(s.start)
	}
	s.end = min(len(g.side), len(g.x.x.data)-s.shift)
	if last := sent(gaps); !g.note("to the end", g.flag(last.end == s.end)) {
		s.end = s.start + 1 + g.number(last.end-last.start-1)
	}
	g.columns(s, rarity, share)
	g.last = s
}

func (g *givenX) gap(skipped, inserted int) (int, int) {
	single, insertion := g.flag(skipped+inserted == 1), g.flag(inserted > skipped)
	excess, both := 1, 0
	if !g.note("gap of one", single) {
		excess, both = g.number(max(skipped-inserted, inserted-skipped)), g.number(min(skipped, inserted))
		g.note("longer gap", excess > 1)
		g.note("literals in a gap", both > 0)
	}
	if g.note("insertion", insertion) {
		return both, both + excess
	}
	return both + excess, both
}

// columns codes the bytes of a segment.
func (g *givenX) columns(s segment, rarity, share int) {
	x := g.x.x.data
	if s.reverse {
		x = g.x.otherStrand()
	}
	for at := s.start; at < s.end; at++ {
		b := x[at+s.shift]
		switch {
		case g.note("N in y", g.sequences && g.isMissing()):
			g.add(nucleotide.Missing)
		case g.note("N in x", g.sequences && b == nucleotide.Missing):
			g.hidden += ownCost(1, int(g.ownCosts()[g.side[at]]))
			g.add(g.side[at])
		case rarity == 0 || !g.either(g.source[at] != b, hitFlagCosts[rarity], int64(rarity)*bit/raritySteps):
			g.add(b)
		case g.sequences:
			g.substitute(b, substitutionCosts[share])
		default:
			g.plain(at + 1)
		}
	}
}

// substitute codes the base that stands in place of another.
func (g *givenX) substitute(base byte, costs [oddMiss + 1]int64) {
	// A transition, and the two transversions.
	others := map[byte]string{
		'A': "GCT", 'C': "TAG", 'G': "ACT", 'T': "CAG", 'a': "gct", 'c': "tag", 'g': "act", 't': "cag",
	}[base]
	symbol := strings.IndexByte(others, g.source[len(g.data)]) & 3
	symbol = g.choose(symbol, costs[transition], costs[transversion], costs[transversion], costs[oddMiss])
	g.note([]string{"transition", "transversion", "transversion", "odd miss"}[symbol], true)
	if symbol == 3 {
		g.plain(len(g.data) + 1)
	} else {
		g.add(others[symbol])
	}
}
