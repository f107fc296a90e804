// Package sketch finds the items that may be close to one another, without a codec and without trying every pair.
//
// Two items at a distance of 0.5 owe half of their code to copies from each other, so they share many k-mers: strings
// of k bytes. An item's anchors are its k-mers whose hash is under a limit (FracMinHash: Irber et al., 2022). The
// choice depends on content alone, so shared stretches get the same anchors wherever they stand. An inverted index of
// the anchors then gives each item its candidates, in time that does not grow with the number of items.
//
// A candidate is a guess, for a codec to measure. docs/groups.md has the share of close pairs that become one.
package sketch

import (
	"math"
	"slices"
)

// anchor is a sampled k-mer.
type anchor struct {
	key uint32
	// position is where the k-mer stands, modulo 2^16.
	position uint16
	// span is the stretch since the sampled k-mer before it, in spanUnits of the mean gap.
	span uint16
}

const (
	spanUnits = 256
	// maxSpan keeps a long run, which has no anchor, from counting as content.
	maxSpan = 6 * spanUnits

	anchorBytes = 8
	layerBytes  = 40
	sketchBytes = 32
)

// layer is an item's distinct anchors at one scale, in the order of their positions.
type layer struct {
	anchors []anchor
	scale   *scale
	// rate is the share of k-mers that were sampled.
	rate float32
	// kmers estimates how many distinct k-mers the item has outside the template. It stands in for C(x).
	kmers float32
}

// Sketch is what the index knows of an item. An item with no k-mer of its own has no layers.
type Sketch struct {
	// layers go from the coarsest scale to the finest. Beside the one that suits the item's size, there are those at
	// which it meets items of other sizes.
	layers []layer
	// Size estimates the bytes of the item that are neither repeats nor template.
	Size float32
	// home is the level of the scale that suits that size.
	home int8
}

// meeting returns the level of the one scale at which two items are compared: that of the smaller, or the nearest to
// it that both have.
func meeting(a, b *Sketch) int8 {
	return min(max(a.home, b.home), a.layers[len(a.layers)-1].scale.level, b.layers[len(b.layers)-1].scale.level)
}

// Footprint returns the bytes of memory that the sketch keeps alive.
func (s Sketch) Footprint() int64 {
	return int64(s.anchorCount())*anchorBytes + int64(len(s.layers))*layerBytes + sketchBytes
}

func (s Sketch) anchorCount() int {
	count := 0
	for i := range s.layers {
		count += len(s.layers[i].anchors)
	}
	return count
}

// Settings must be the same for all the sketches that meet in an index.
type Settings struct {
	// PartBytes, if set, lets a part of that size find its whole: larger items are sampled as densely as it is.
	PartBytes int
	// Template, if set, has the k-mers that count for nothing.
	Template *Template
}

func (s Settings) findsParts() bool { return s.PartBytes > 0 }

// Sketcher makes sketches. One goroutine uses it at a time.
type Sketcher struct {
	settings Settings
	sampler  sampler
	seen     []uint32
	anchors  []anchor
	// Small sketches are cut from shared blocks, which saves two allocations for each.
	anchorBlock []anchor
	layerBlock  []layer
}

// NewSketcher returns a sketcher.
func NewSketcher(settings Settings) *Sketcher { return &Sketcher{settings: settings} }

// Sketch returns the sketch of prepared content.
func (s *Sketcher) Sketch(content []byte) Sketch {
	if len(content) < minK {
		// Such an item can only be close to its equals.
		padded := [minK]byte{byte(len(content))}
		copy(padded[1:], content)
		content = padded[:]
	}
	var found [maxScales]layer
	sketch, layers := Sketch{Size: float32(len(content)), home: -1}, found[:0]
	scales := scalesFor(content)
	for i := range scales {
		scale := &scales[i]
		if sketch.home >= 0 && sketch.Size >= scales[i-1].minSize*finerOverlap {
			break
		}
		if sketch.Size < scale.minSize && !s.settings.findsParts() {
			continue
		}
		sampled := s.layer(content, scale)
		if sketch.home < 0 {
			// Repeats or a template can leave less than the length promised, and so call for a finer scale.
			sketch.Size = min(sketch.Size, sampled.kmers+float32(scale.k))
		}
		if len(sampled.anchors) == 0 {
			continue
		}
		layers = append(layers, sampled)
		if sketch.home < 0 && sketch.Size >= scale.minSize {
			sketch.home = scale.level
		}
	}
	if sketch.home < 0 {
		return Sketch{}
	}
	sketch.layers = keep(&s.layerBlock, layers)
	return sketch
}

// layer samples content densely enough for what it holds. Only repetitive content takes more than one pass.
func (s *Sketcher) layer(content []byte, scale *scale) layer {
	rate := scale.rate(float64(len(content)), s.settings)
	for {
		anchors, spans := s.distinct(s.sampler.sample(content, scale, rate), rate)
		kmers := float64(spans) / spanUnits / rate
		wanted := scale.rate(max(kmers, 1/rate), s.settings)
		if rate == scale.maxRate() || wanted <= 2*rate && len(anchors) > 0 {
			return layer{keep(&s.anchorBlock, anchors), scale, float32(rate), float32(kmers)}
		}
		rate = min(max(wanted, 2*rate), scale.maxRate())
	}
}

// distinct turns samples into anchors, without repeats and without the template's. It also adds up their spans.
func (s *Sketcher) distinct(samples []sample, rate float64) (anchors []anchor, spans int) {
	slots := 1 << bitsFor(4*len(samples))
	s.seen = slices.Grow(s.seen[:0], slots)[:slots]
	clear(s.seen)
	anchors = slices.Grow(s.anchors[:0], len(samples))
	unitsPerByte, previous := float32(rate*spanUnits), uint32(math.MaxUint32)
	for _, sample := range samples {
		span := min(int(float32(sample.position-previous)*unitsPerByte), maxSpan)
		previous = sample.position
		if s.settings.Template.has(sample.key) || !insert(s.seen, sample.key) {
			continue
		}
		anchors = append(anchors, anchor{sample.key, uint16(sample.position), uint16(span)})
		spans += span
	}
	s.anchors = anchors
	return anchors, spans
}

// insert adds a key, which is not 0, to an open-addressed set, and reports whether it was new.
func insert(set []uint32, key uint32) bool {
	for slot := key >> 1; ; slot++ {
		switch place := &set[slot&uint32(len(set)-1)]; *place {
		case 0:
			*place = key
			return true
		case key:
			return false
		}
	}
}

// keep returns a copy of values, cut from a block if they are few.
func keep[T any](block *[]T, values []T) []T {
	const few, maxBlockLength = 512, 1 << 15
	if len(values) > few {
		return slices.Clone(values)
	}
	if len(values) > cap(*block)-len(*block) {
		*block = make([]T, 0, min(4*cap(*block)+len(values), maxBlockLength))
	}
	start := len(*block)
	*block = append(*block, values...)
	return slices.Clip((*block)[start:])
}
