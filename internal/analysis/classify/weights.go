package classify

import "github.com/ncdserver/ncdserver/internal/prefetch"

// weights holds each label's weight for each feature. A feature that many labels have gets a dense row, with a weight
// for every label. Any other gets a sparse row, with weights only for the labels whose items have it. So memory grows
// with the corpus, and not with its features times its labels.
type weights struct {
	// A dense row is blocksPerRow blocks.
	blocksPerRow int
	dense        []block
	sparse       []entry
}

// block is the weights of labels that follow one another.
type block [blockLabels]float32

const (
	blockLabels = 8
	blockBytes  = 4 * blockLabels
	entryBytes  = 8
	// featureBytes is the size of a feature, and termBytes that of a term.
	featureBytes, termBytes = 8, 8
)

// entry is one weight of a sparse row.
type entry struct {
	weight float32
	label  uint16
	last   bool
}

// row is where a feature's weights start, times two, plus one if they are dense.
type row uint32

func denseRow(start int) row  { return row(start<<1 | 1) }
func sparseRow(start int) row { return row(start << 1) }

func (r row) start() uint32   { return uint32(r >> 1) }
func (r row) denseCount() int { return int(r & 1) }

// term is a feature of an item, and its value there.
type term struct {
	// at is the feature's id or, in a vector, the start of its row.
	at    uint32
	value float32
}

// vector is an item as the weights see it. Its first terms, dense in number, are those with dense rows.
type vector struct {
	terms []term
	dense int
}

// width is the number of labels, rounded up to whole blocks.
func (w *weights) width() int { return w.blocksPerRow * blockLabels }

func (w *weights) footprint() int64 {
	return int64(len(w.dense))*blockBytes + int64(len(w.sparse))*entryBytes
}

// prefetch asks for the start of each row of v.
func (w *weights) prefetch(v vector) {
	prefetch.Each(w.dense, v.terms[:v.dense])
	prefetch.Each(w.sparse, v.terms[v.dense:])
}

// score sets each label's score to the product of its weights and v.
func (w *weights) score(v vector, scores []float32) {
	clear(scores)
	for i := 0; i < w.blocksPerRow && v.dense > 0; i++ {
		scoreBlock(w.dense[i:], v.terms[:v.dense], (*block)(scores[i*blockLabels:]))
	}
	for _, t := range v.terms[v.dense:] {
		for _, e := range w.sparse[t.at:] {
			scores[e.label] += float32(e.weight * t.value)
			if e.last {
				break
			}
		}
	}
}

// add adds v, times each label's step, to the label's weights.
func (w *weights) add(v vector, steps []float32) {
	for i := 0; i < w.blocksPerRow && v.dense > 0; i++ {
		if step := (*block)(steps[i*blockLabels:]); *step != (block{}) {
			addBlock(w.dense[i:], v.terms[:v.dense], step)
		}
	}
	for _, t := range v.terms[v.dense:] {
		for at := t.at; ; at++ {
			e := &w.sparse[at]
			e.weight += float32(steps[e.label] * t.value)
			if e.last {
				break
			}
		}
	}
}

// scoreBlockGo and addBlockGo are unrolled so that the eight sums or steps stay in registers.
func scoreBlockGo(blocks []block, terms []term, scores *block) {
	var s0, s1, s2, s3, s4, s5, s6, s7 float32
	for _, t := range terms {
		b := &blocks[t.at]
		s0 += float32(b[0] * t.value)
		s1 += float32(b[1] * t.value)
		s2 += float32(b[2] * t.value)
		s3 += float32(b[3] * t.value)
		s4 += float32(b[4] * t.value)
		s5 += float32(b[5] * t.value)
		s6 += float32(b[6] * t.value)
		s7 += float32(b[7] * t.value)
	}
	*scores = block{s0, s1, s2, s3, s4, s5, s6, s7}
}

func addBlockGo(blocks []block, terms []term, steps *block) {
	s0, s1, s2, s3, s4, s5, s6, s7 := steps[0], steps[1], steps[2], steps[3], steps[4], steps[5], steps[6], steps[7]
	for _, t := range terms {
		b := &blocks[t.at]
		b[0] += float32(s0 * t.value)
		b[1] += float32(s1 * t.value)
		b[2] += float32(s2 * t.value)
		b[3] += float32(s3 * t.value)
		b[4] += float32(s4 * t.value)
		b[5] += float32(s5 * t.value)
		b[6] += float32(s6 * t.value)
		b[7] += float32(s7 * t.value)
	}
}
