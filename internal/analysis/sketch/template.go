package sketch

// Template is the set of k-mers that some given content has, at every scale. It is a Bloom filter with one hash: the
// few k-mers that it holds by mistake are left out of all items alike.
type Template struct {
	words []uint64
	shift int
}

// templateBitsPerKmer makes about 3% of other k-mers pass for the template's.
const templateBitsPerKmer = 32

// NewTemplate returns the k-mers of contents, or nil if there are none.
func NewTemplate(contents ...[]byte) *Template {
	size := 0
	for _, content := range contents {
		size += len(content)
	}
	if size == 0 {
		return nil
	}
	// A key has 31 bits.
	width := min(bitsFor(size*maxScales*templateBitsPerKmer), 31)
	t := &Template{words: make([]uint64, 1<<width/64), shift: 32 - width}
	var sampler sampler
	for _, content := range contents {
		scales := scalesFor(content)
		for i := range scales {
			t.add(&sampler, content, &scales[i])
		}
	}
	return t
}

// add reads content in overlapping pieces, which bounds the scratch space.
func (t *Template) add(sampler *sampler, content []byte, scale *scale) {
	const pieceBytes = 1 << 16
	for from := 0; from < len(content); from += pieceBytes {
		piece := content[from:min(from+pieceBytes+scale.k-1, len(content))]
		for _, sample := range sampler.sample(piece, scale, scale.maxRate()) {
			bit := sample.key >> t.shift
			t.words[bit/64] |= 1 << (bit % 64)
		}
	}
}

func (t *Template) has(key uint32) bool {
	if t == nil {
		return false
	}
	bit := key >> t.shift
	return t.words[bit/64]>>(bit%64)&1 != 0
}
