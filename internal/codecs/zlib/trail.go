package zlib

import "context"

const (
	// maxTrailMatches bounds an object's memory. The text past them is parsed again for each pair.
	maxTrailMatches = 1 << 23
	// maxTrailLiterals is the longest run of literals at which a trail goes on. A stride more still fits an entry.
	maxTrailLiterals = 1 << 18
)

// trail records the steps that a lazy level took through a text, from where the text's start is out of reach. A parse that has
// something else before that text takes the same steps, once it has ended one step where the trail does.
type trail struct {
	// start and end are ends of steps, and so is the end of each match.
	start, end int
	matchEnd   int
	entries    []trailEntry
}

// A trailEntry packs the number of literals before a match, its length, and its distance's symbol.
type trailEntry uint32

func (e trailEntry) literals() int        { return int(e >> 13) }
func (e trailEntry) length() int          { return int(uint8(e>>5)) + minMatch }
func (e trailEntry) distanceSymbol() uint { return uint(e & 31) }

func (t *trail) add(position, length int, distanceSymbol uint) {
	t.entries = append(t.entries, trailEntry((position-t.matchEnd)<<13|(length-minMatch)<<5|int(distanceSymbol)))
	t.matchEnd = position + length
}

// full reports whether the trail can take no further stride.
func (t *trail) full() bool {
	return len(t.entries) >= maxTrailMatches || t.end-t.matchEnd > maxTrailLiterals
}

// join parses y until a step ends on its trail, and then follows the trail as far as it holds.
func (p *parser) join(ctx context.Context, t *trail) error {
	limit := min(len(p.x)+t.end, earlySlide(p.end))
	meeting, entries := len(p.x)+t.start, t.entries
	// Periodic text may never meet its trail, so the attempts thin out.
	for gap := 16; meeting < limit; gap = min(2*gap, 16*strideBytes) {
		if err := p.parseY(ctx, meeting); err != nil {
			return err
		}
		if p.position == meeting {
			return p.follow(ctx, entries, limit)
		}
		if len(entries) == 0 {
			break
		}
		for next := meeting + gap; meeting < next && len(entries) > 0; entries = entries[1:] {
			meeting += entries[0].literals() + entries[0].length()
		}
	}
	return nil
}

// follow takes the recorded steps that end at or before limit.
func (p *parser) follow(ctx context.Context, entries []trailEntry, limit int) error {
	nextLook := p.position
	for i := 0; ; i++ {
		if p.position >= nextLook {
			if err := ctx.Err(); err != nil {
				return err
			}
			nextLook = p.position + 16*strideBytes
		}
		literals := limit - p.position
		if i < len(entries) {
			if entries[i].literals()+entries[i].length() > literals {
				return nil
			}
			literals = entries[i].literals()
		}
		for _, b := range p.y[p.position-len(p.x):][:literals] {
			p.makeRoom(&p.huffman)
			p.literal(b)
		}
		if i == len(entries) {
			return nil
		}
		length := entries[i].length()
		p.makeRoom(&p.huffman)
		p.match(length, lengthSymbol(length), entries[i].distanceSymbol())
	}
}
