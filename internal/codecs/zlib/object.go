package zlib

import (
	"context"
	"sync/atomic"
	"unsafe"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// object is an analyzed text.
type object struct {
	data []byte
	size float64

	// resume is the tally of the steps that no later text can change. A pair that starts with this text goes on there.
	resume tally
	// inChain is a greedy level's window.inChain for the window before resume.
	inChain []bool

	stepLog stepLog
	// ownPositions is how many positions own has once it is there, and 0 at a level that has none.
	ownPositions int
	own          atomic.Pointer[ownMatches]
	// uses counts the pairs in which this text came second, until it has own matches.
	uses atomic.Int32
}

func (o *object) Size() float64 { return o.size }
func (o *object) Data() []byte  { return o.data }

// Footprint counts the own matches from the start, though they are found later.
func (o *object) Footprint() int64 {
	return footprint(cap(o.inChain), cap(o.stepLog.entries), o.ownPositions)
}

func footprint(inChain, loggedMatches, ownPositions int) int64 {
	bytes := int64(unsafe.Sizeof(object{})) + int64(inChain) + 4*int64(loggedMatches) + ownBytes(ownPositions)
	// The allocator rounds sizes up.
	return bytes + min(bytes/4, 1<<16)
}

func (l *level) maxFootprint(n int) int64 {
	if l.greedy {
		return footprint(min(n, maxDistance), 0, 0)
	}
	entries := min(max(n-maxDistance, 0)/minMatch, maxLoggedMatches+strideBytes)
	// A slice that grows by appending has room to spare.
	return footprint(0, entries+min(entries+8, entries/4+strideBytes), min(n, maxOwnPositions))
}

// Analyze implements codec.Codec.
func (l *level) Analyze(ctx context.Context, data []byte) (codec.Object, error) {
	r := l.newPrefixParser(data)
	defer r.release()
	o, err := r.prefix(ctx, len(data))
	if err != nil {
		return nil, err
	}
	// The steps around an early slide hold for this text alone, so they are not logged.
	if err := r.advance(ctx, earlySlide(len(data))); err != nil {
		return nil, err
	}
	o.stepLog, r.stepLog = r.recorded, nil
	if err := r.parse(ctx, len(data)); err != nil {
		return nil, err
	}
	o.size = r.finish(l, &r.huffman)
	if !l.greedy {
		o.ownPositions = min(len(data), maxOwnPositions)
	}
	return o, nil
}

// prefixParser parses one text from its start, and keeps what the pairs with that text, or with its prefixes, can
// reuse.
type prefixParser struct {
	*parser
	recorded stepLog
}

func (l *level) newPrefixParser(data []byte) *prefixParser {
	r := &prefixParser{parser: l.newParser()}
	r.open(data, nil, 0)
	r.tally = tally{}
	return r
}

// advance parses up to limit, and logs the steps.
func (r *prefixParser) advance(ctx context.Context, limit int) error {
	for stop := r.position; stop < limit; {
		stop = min(stop+strideBytes, limit)
		if first := maxDistance + 1; r.position < first {
			stop = min(stop, first+maxStepBytes)
		} else if r.recorded.start == 0 && !r.level.greedy {
			r.recorded = stepLog{start: r.position, end: r.position, matchEnd: r.position}
			r.stepLog = &r.recorded
		}
		if err := r.parse(ctx, stop); err != nil {
			return err
		}
		if r.stepLog != nil {
			r.stepLog.end = r.position
			if r.stepLog.full() {
				r.stepLog = nil
			}
		}
	}
	return nil
}

// prefix returns the first n bytes as an object without a size. n must not shrink from one call to the next.
func (r *prefixParser) prefix(ctx context.Context, n int) (*object, error) {
	if err := r.advance(ctx, stableEnd(n)); err != nil {
		return nil, err
	}
	o := &object{data: r.x[:n], resume: r.tally, stepLog: r.recorded}
	if r.level.greedy {
		o.inChain = make([]bool, min(r.position, maxDistance))
		wrapped := copy(o.inChain, r.inChain[uint16(r.position-len(o.inChain)):])
		copy(o.inChain[wrapped:], r.inChain[:])
	}
	return o, ctx.Err()
}
