package mix

import (
	"bytes"
	"context"
	"sync"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// givenCodec codes objects behind a template g. An object's size is C(gs) - C(g) as Joint gives it, and its bytes are
// priced anew by that code: what is copied from g is free, and a copy's own cost lies on the edits that caused it.
// Pairs then go as ever and never read g, so x saves on y only what g has not, and an edit only if x has it too.
//
// Analyzing gs as one object would not do. The own model follows only exact repeats, so every edit of the template
// would leave dear bytes behind it, which any other object then supplies.
type givenCodec struct {
	template *object
	// idleRows have been primed with the template.
	idleRows sync.Pool
}

// Given implements codec.Conditioner.
func (mixCodec) Given(template codec.Object) codec.Codec {
	return &givenCodec{template: template.(*object)}
}

func (*givenCodec) Prime(ctx context.Context, x codec.Object) (codec.Row, error) {
	return mixCodec{}.Prime(ctx, x)
}

func (*givenCodec) Floors(ctx context.Context, x codec.Object, ys []codec.Object, xy, yx []float64) error {
	return mixCodec{}.Floors(ctx, x, ys, xy, yx)
}

func (c *givenCodec) Cost(xBytes, yBytes int) codec.Cost {
	cost := mixCodec{}.Cost(xBytes, yBytes)
	cost.ScratchBytes += scratchBytes(len(c.template.data)) + int64(max(xBytes, yBytes))
	return cost
}

func (c *givenCodec) Analyze(ctx context.Context, data []byte) (codec.Object, error) {
	o, err := analyze(ctx, data, true)
	if err != nil {
		return nil, err
	}
	costs, alone := make([]uint8, len(data)), int64(0)
	if !bytes.Equal(data, c.template.data) {
		r, _ := c.idleRows.Get().(*row)
		if r == nil {
			r = new(row)
			r.prime(c.template)
		}
		r.parser.start(ctx, r, o)
		alone = r.parser.reprice(costs)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.idleRows.Put(r)
	}
	// Rounding must not let a pair save more than there is.
	o.costs, o.alone, o.floorless = costs, max(alone, int64(sumCosts(costs))*coarse), true
	return o, nil
}

// reprice is saving, with the length of y's code for a result. It sets costs to each byte's part in that.
func (p *parser) reprice(costs []uint8) int64 {
	copy(costs, p.y.costs)
	saving, hidden := int64(-flagCost), int64(0)
	for {
		literals := p.last.end
		if !p.next() {
			saving += p.repriceLiterals(costs, literals, len(costs))
			return p.y.alone - imputed(max(saving, 0), hidden, p.y.alone)
		}
		saving += p.repriceLiterals(costs, literals, p.copy.segments[0].start) + p.copy.saving
		hidden += p.copy.hidden
		p.repriceCopy(costs, literals)
	}
}

// repriceLiterals takes from each byte what the mixture saves on it, and returns the saving on them all.
func (p *parser) repriceLiterals(costs []uint8, from, to int) int64 {
	saving := p.literalSaving(from, to)
	if saving <= 0 {
		return saving
	}
	table, data, own := p.row.table(p.ctx), p.y.data, p.y.costs
	from = max(from, firstMixed)
	unspent := 0 // in fine units
	for at := from; at < to && !p.cancelled; at++ {
		early := max(at-classLiterals, from)
		unspent += mixtureGainGo(table, data, own, early, at+1) - mixtureGainGo(table, data, own, early, at)
		if own[at] > 0 { // a cost of 0 marks a repeat, so none is made or lost
			costs[at] = uint8(min(max(int(own[at])-unspent/coarseToFine, 1), 255))
			unspent -= (int(own[at]) - int(costs[at])) * coarseToFine
		}
		p.pass(1)
	}
	return saving
}

// repriceCopy frees the bytes of the latest copy, and shares its cost among the edits. literals is where the literals
// before it start.
func (p *parser) repriceCopy(costs []uint8, literals int) {
	segments := p.copy.segments
	p.use(segments[0].reverse)
	agrees := func(at, shift int) bool {
		return p.source[at+shift] == p.y.data[at] ||
			p.sequences && (p.source[at+shift] == nucleotide.Missing || p.y.data[at] == nucleotide.Missing)
	}
	var edits []int
	freed := -p.copy.hidden
	for i, s := range segments {
		// A gap or a new place is charged to the new byte before it, if there is one.
		edge := s.start
		if s.start > literals {
			edge--
		}
		edits = append(edits, edge)
		if i == 0 { // a place costs about twice as much as any other edit
			edits = append(edits, max(edge-1, literals))
		}
		for at := s.start; at < s.end; at++ {
			if agrees(at, s.shift) {
				freed += ownCost(1, int(costs[at]))
				costs[at] = 0
			} else {
				edits = append(edits, at)
			}
		}
		literals = s.end
	}
	each := max(freed-p.copy.saving, 0) / coarse / int64(len(edits))
	for _, at := range edits {
		if at < len(costs) && (!p.sequences || p.y.data[at] != nucleotide.Missing) {
			costs[at] = uint8(min(int64(costs[at])+each, 255))
		}
	}
}
