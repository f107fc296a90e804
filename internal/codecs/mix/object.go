package mix

import (
	"context"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ncdserver/ncdserver/internal/arena"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// object is all that a pair needs to know about one of its inputs.
type object struct {
	data []byte
	// costs are those of each byte under the own model, in coarse units and without the floor.
	costs []uint8
	// alone is the length of the code under the own model.
	alone int64
	// main has the anchors of a sequence, or the long keys of other content. short has the dense anchors of a short
	// sequence, or the short keys of other content.
	main, short anchors
	sequence    bool
	missing     int // the number of N in a sequence
	// floorless is set behind a template, whose bytes are free: no copy can save their floor again.
	floorless bool

	// Near-copies and noise have no use for the trigrams, so they wait for the first pair that has.
	counted  atomic.Bool
	trigrams []trigram
	counting sync.Mutex
}

func (o *object) Size() float64    { return inBytes(o.alone + modeCost) }
func (o *object) Data() []byte     { return o.data }
func (o *object) Footprint() int64 { return footprint(len(o.data), o.sequence) }

// footprint allows an eighth for the allocator's rounding of small sizes.
func footprint(n int, sequence bool) int64 {
	words := 2*shortKeyCount(n) + min(n, len(trigramTable{}))
	if n < denseBelow {
		words += 2 * denseKeyCount(n)
	}
	if sequence {
		words = 2*nucleotide.MaxAnchors(n) + min(maxSequenceTrigrams(n), len(trigramTable{}))
	}
	if sequence && n < denseSequenceBelow {
		words += 2 * nucleotide.MaxDenseAnchors(n)
	}
	exact := int64(n) + 4*int64(words) + int64(unsafe.Sizeof(object{}))
	return exact + min(exact/8, 32<<10) + 32
}

// maxSequenceTrigrams counts those of a sequence's ten letters, and three for each other byte.
func maxSequenceTrigrams(n int) int { return min(n, 1000+3*nucleotide.MaxOdd(n)) }

// model returns the object's trigrams. It returns none once ctx is done.
func (o *object) model(ctx context.Context) []trigram {
	if !o.counted.Load() {
		o.counting.Lock()
		defer o.counting.Unlock()
		if !o.counted.Load() {
			trigrams := countTrigrams(ctx, o.data)
			if ctx.Err() != nil {
				return nil
			}
			o.trigrams = trigrams
			o.counted.Store(true)
		}
	}
	return o.trigrams
}

// isRepetitive reports whether a sequence costs under 1.75 bits a base, which no ordinary genome does.
func (o *object) isRepetitive() bool { return 4*o.alone < 7*bit*int64(len(o.data)-o.missing) }

// addCosts adds the costs of data[from:to] to the length of the code.
func (o *object) addCosts(from, to int) {
	costs := o.costs[from:to]
	missing := 0
	if o.sequence {
		missing = countMissing(o.data[from:to])
	}
	o.alone += ownCost(len(costs)-missing, sumCosts(costs))
	o.missing += missing
}

var ownModels = sync.Pool{New: func() any { return new(ownModel) }}

// analyze prices data and finds its anchors. Without repeats, a stretch costs as much the second time as the first.
func analyze(ctx context.Context, data []byte, repeats bool) (*object, error) {
	beside := arena.Of(data)
	o := &object{data: data, costs: arena.Make[uint8](beside, len(data)), alone: kindCost(len(data))}
	o.sequence = nucleotide.Is(data)
	m := ownModels.Get().(*ownModel)
	var sampled nucleotide.Anchors
	var blocks blockAnchors
	if o.sequence {
		sampled.Reset(len(data))
	} else {
		blocks.reset(beside, len(data))
	}
	m.reset(o.sequence, len(data))
	// Steps that fit in the cache let each stage find there what the one before has touched.
	const stepBytes = 64 << 10
	for from := 0; from < len(data) && ctx.Err() == nil; from += stepBytes {
		to := min(from+stepBytes, len(data))
		if o.sequence {
			sampled.Extend(data[:to])
			o.main = sequenceAnchors(&sampled)
		} else {
			blocks.extend(data[:to])
			o.short.keys, o.main.keys = blocks.short, blocks.long
		}
		if repeats {
			m.read(data[:to], o.main, o.costs)
		} else {
			m.read(data[:to], anchors{}, o.costs)
		}
		o.addCosts(from, to)
	}
	switch {
	case o.sequence && len(data) < denseSequenceBelow:
		o.short.keys, o.short.places = nucleotide.DenseAnchors(data)
	case !o.sequence && len(data) < denseBelow:
		o.short = denseAnchors(data)
	}
	m.earlier.forget()
	ownModels.Put(m)
	return o, ctx.Err()
}
