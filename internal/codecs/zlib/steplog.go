package zlib

import "context"

const (
	// maxLoggedMatches bounds an object's memory. The text past them is parsed again for each pair.
	maxLoggedMatches = 1 << 23
	// maxLoggedLiterals is the run of literals at which the log ends. It leaves an entry room for one more stride.
	maxLoggedLiterals = 1 << 18
)

// stepLog records the steps that a lazy level took through y alone, after its first window. From there on no match can
// reach x. So once a step of xy ends where a logged step does, all later steps are the same, and can be replayed.
type stepLog struct {
	// start and end are ends of steps, and so is the end of each match.
	start, end int
	matchEnd   int
	entries    []loggedMatch
}

// A loggedMatch packs the number of literals before a match, its length, and its distance's symbol.
type loggedMatch uint32

func (e loggedMatch) literals() int        { return int(e >> 13) }
func (e loggedMatch) length() int          { return int(uint8(e>>5)) + minMatch }
func (e loggedMatch) distanceSymbol() uint { return uint(e & 31) }

func (t *stepLog) add(position, length int, distanceSymbol uint) {
	t.entries = append(t.entries, loggedMatch((position-t.matchEnd)<<13|(length-minMatch)<<5|int(distanceSymbol)))
	t.matchEnd = position + length
}

// full reports whether the step log can take no further stride.
func (t *stepLog) full() bool {
	return len(t.entries) >= maxLoggedMatches || t.end-t.matchEnd > maxLoggedLiterals
}

// parseUntilLogged parses y until a step ends where a logged one does, and then replays the log as far as it is valid.
func (p *parser) parseUntilLogged(ctx context.Context, t *stepLog) error {
	limit := min(len(p.x)+t.end, earlySlide(p.end))
	meeting, entries := len(p.x)+t.start, t.entries
	// Periodic text may never fall in step with its log, so each attempt is made after a longer gap.
	for gap := 16; meeting < limit; gap = min(2*gap, 16*strideBytes) {
		if err := p.parseY(ctx, meeting); err != nil {
			return err
		}
		if p.position == meeting {
			return p.replay(ctx, entries, limit)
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

// replay takes the recorded steps that end at or before limit.
func (p *parser) replay(ctx context.Context, entries []loggedMatch, limit int) error {
	nextCheck := p.position
	for i := 0; ; i++ {
		if p.position >= nextCheck {
			if err := ctx.Err(); err != nil {
				return err
			}
			nextCheck = p.position + 16*strideBytes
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
