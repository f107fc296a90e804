package zlib

import (
	"context"
	"slices"
	"unsafe"
)

const (
	// maxOwnPositions covers the part of y that can reach x, and leaves the parse room to fall in step with y's log.
	maxOwnPositions = windowBytes + 2048
	// usesBeforeOwn is how many pairs a text is in before its own matches are found, which costs about as many pairs.
	usesBeforeOwn = 2
	// repetitiveUsesBeforeOwn is for a text made of long matches: a parse searches few of its positions, and each is
	// slow.
	repetitiveUsesBeforeOwn = 12
)

// ownMatches holds what a lazy level's search finds within y, at each of y's first positions. In xy the search meets
// those candidates first, so all that is left to ask is whether x has a longer match.
type ownMatches struct {
	// full is for a search with the level's whole chain, and quarter for one with a quarter of it.
	full, quarter []match
	// steps counts the earlier positions of y on each position's chain3.
	steps []uint16
}

func ownBytes(positions int) int64 { return int64(unsafe.Sizeof(ownMatches{})) + 10*int64(positions) }

func (o *object) usesBeforeOwn() int32 {
	if float64(len(o.data)) >= 10*o.size {
		return repetitiveUsesBeforeOwn
	}
	return usesBeforeOwn
}

// ownMatches returns the object's own matches, or nil while it has been used too little to pay for them.
func (o *object) ownMatches(ctx context.Context, l *level) (*ownMatches, error) {
	own := o.own.Load()
	if own != nil || o.ownPositions == 0 || o.uses.Add(1) != o.usesBeforeOwn()+1 {
		return own, nil
	}
	own, err := l.findOwnMatches(ctx, o.data, o.ownPositions)
	if err != nil {
		o.uses.Store(o.usesBeforeOwn())
		return nil, err
	}
	o.own.Store(own)
	return own, nil
}

func (l *level) findOwnMatches(ctx context.Context, y []byte, positions int) (*ownMatches, error) {
	p := l.newParser()
	defer p.release()
	// One byte in front makes y's first position a candidate, as it is in xy.
	p.open([]byte{0}, y[:min(len(y), positions+maxMatch)], 0)
	p.index(p.end)
	own := &ownMatches{full: make([]match, positions), steps: make([]uint16, positions)}
	own.quarter = own.full
	previous := noMatch
	for i := range positions {
		if i%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if back := int(p.links[chain3][uint16(i+1)]); back <= i {
			own.steps[i] = own.steps[i-back] + 1
		}
		// Inside a run of one byte, the longest match at distance 1 cannot be beaten.
		if previous == newMatch(maxMatch, 1) && i+maxMatch <= len(y) && y[i+maxMatch-1] == y[i] {
			own.full[i] = previous
			continue
		}
		// What is left of the previous match is nearly always there to be found, so nothing shorter need be tried.
		floor := newMatch(max(min(previous.length(), l.nice)-2, minMatch-1), 0)
		previous = p.improve(i+1, floor, l.chain)
		if previous == floor && floor != noMatch {
			previous = p.improve(i+1, noMatch, l.chain)
		}
		own.full[i] = previous
	}
	for i, found := range own.full {
		if i%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// Only a match longer than a good one counts in a search with a quarter of the chain.
		if found.length() <= l.good || p.stepsBetween(i+1, i+1-found.distance()) <= l.chain/4 {
			continue
		}
		if &own.quarter[0] == &own.full[0] {
			own.quarter = slices.Clone(own.full)
		}
		own.quarter[i] = p.improve(i+1, noMatch, l.chain/4)
	}
	return own, nil
}

// parseY is parse for a stream whose own matches, if it has any, may end before limit.
func (p *parser) parseY(ctx context.Context, limit int) error {
	if p.own != nil && len(p.own.full) < len(p.y) {
		if covered := len(p.x) + len(p.own.full) - maxStepBytes; limit > covered {
			if err := p.parse(ctx, covered); err != nil {
				return err
			}
			p.own = nil
		}
	}
	return p.parse(ctx, limit)
}
