package zlib

import (
	"context"
	"sync"
	"unsafe"
)

// A step is a literal, a match, or the literals that a lazy level gave up on its way to a match, with that match.
// Between steps, zlib carries nothing over but its chains, so a parse can stop and resume there.

const (
	// strideBytes is how much is parsed between two checks for cancellation.
	strideBytes = 4096
	// maxStepBytes bounds a step: each literal in it made the match longer.
	maxStepBytes = 2 * maxMatch

	parserBytes = int64(unsafe.Sizeof(parser{}))
)

// parser turns a stream into steps, and prices them.
type parser struct {
	level *level
	// stepLog, if set, records the steps.
	stepLog *stepLog
	// own, if set, holds y's matches with itself. Then y is not indexed, and filter holds the grams of x.
	own *ownMatches
	window
	tally
	huffman huffman
	filter  filter
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func (l *level) newParser() *parser {
	p := parsers.Get().(*parser)
	p.level = l
	return p
}

func (p *parser) release() {
	p.x, p.y, p.stepLog, p.own = nil, nil, nil, nil
	parsers.Put(p)
}

// parse takes each step that ends at or before limit.
func (p *parser) parse(ctx context.Context, limit int) error {
	for more := true; more && p.position < limit; {
		if err := ctx.Err(); err != nil {
			return err
		}
		stop := min(p.position+strideBytes, limit)
		if p.level.greedy {
			p.load(stop + maxStepBytes)
			more = p.parseGreedy(stop, limit)
			continue
		}
		if p.own != nil {
			p.load(stop + maxStepBytes)
		} else {
			if start := p.position - maxDistance; start > p.indexed {
				p.open(p.x, p.y, start)
			}
			p.index(stop + maxStepBytes)
		}
		more = p.parseLazy(stop, limit)
	}
	return nil
}

// parseGreedy takes the steps that start before stop. It returns false at one that would end past limit.
func (p *parser) parseGreedy(stop, limit int) bool {
	for p.position < stop {
		position := p.position
		found := p.greedyMatch(position)
		length := found.length()
		if length >= minMatch && position+length > limit {
			break
		}
		p.insert(position)
		p.makeRoom(&p.huffman)
		if length < minMatch {
			p.literal(p.text[uint16(position)])
			continue
		}
		p.match(length, lengthSymbol(length), distanceSymbol(found.distance()))
		if length <= p.level.maxIndexed {
			for inner := position + 1; inner < position+length; inner++ {
				p.insert(inner)
			}
		}
	}
	p.indexed = p.position
	return p.position >= stop
}

// parseLazy is parseGreedy for the lazy levels.
func (p *parser) parseLazy(stop, limit int) bool {
	l := p.level
	var own ownMatches
	if p.own != nil {
		own = *p.own
	}
	// held is the match found at the byte before position, which a longer one at position displaces.
	held, maxSteps, known := noMatch, l.chain, own.full
	for position := p.position; p.position < stop; position++ {
		found := held
		if i := uint(position - len(p.x)); i < uint(len(known)) {
			if known[i] > held|0xffff {
				found = known[i]
			}
			if p.filter.mayHold(p.word(position), found.length()+1) {
				found = p.improve(position, found, maxSteps)
			}
		} else if position-p.matchEnd <= noiseLiterals ||
			!p.hasNoMatch(position, int(p.links[chain3][uint16(position)])) {
			found = p.improve(position, held, maxSteps)
		}

		start := position - 1
		if found != held {
			held, start = found, position
			if held.length() < l.enough {
				if held.length() >= l.good {
					maxSteps, known = l.chain/4, own.quarter
				}
				continue
			}
		} else if held == noMatch {
			p.makeRoom(&p.huffman)
			p.literal(p.text[uint16(position)])
			continue
		}

		length, distance := held.length(), distanceSymbol(held.distance())
		if start+length > limit {
			return false
		}
		for p.position < start {
			p.makeRoom(&p.huffman)
			p.literal(p.text[uint16(p.position)])
		}
		if p.stepLog != nil {
			p.stepLog.add(start, length, distance)
		}
		p.makeRoom(&p.huffman)
		p.match(length, lengthSymbol(length), distance)
		position, held, maxSteps, known = p.position-1, noMatch, l.chain, own.full
	}
	return true
}
