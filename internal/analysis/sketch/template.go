package sketch

import "context"

// Template is the set of k-mers that some given content has, at every scale. It is a Bloom filter with one hash: the
// few k-mers that it holds by mistake are left out of all items alike.
type Template struct {
	words []uint64
	shift int
}

// templateBitsPerKmer makes about 3% of other k-mers pass for the template's.
const templateBitsPerKmer = 32

// templateWidth returns how many bits of a key, which has 31, choose its place in the filter.
func templateWidth(contentBytes int) int {
	return min(bitsFor(max(contentBytes, 1)*maxScales*templateBitsPerKmer), 31)
}

// TemplateBytes returns the memory that the template of so much content takes.
func TemplateBytes(contentBytes int) int64 { return 1 << templateWidth(contentBytes) / 8 }

// NewTemplate returns the k-mers of content.
func NewTemplate(ctx context.Context, content []byte) (*Template, error) {
	width := templateWidth(len(content))
	t := &Template{words: make([]uint64, 1<<width/64), shift: 32 - width}
	var sampler sampler
	scales := scalesFor(content)
	for i := range scales {
		scale := &scales[i]
		for from := 0; from < len(content) && ctx.Err() == nil; from += pieceKmers {
			piece := content[from:min(from+pieceKmers+scale.k-1, len(content))]
			for _, sample := range sampler.sample(piece, scale, scale.maxRate()) {
				bit := sample.key >> t.shift
				t.words[bit/64] |= 1 << (bit % 64)
			}
		}
	}
	return t, ctx.Err()
}

func (t *Template) has(key uint32) bool {
	if t == nil {
		return false
	}
	bit := key >> t.shift
	return t.words[bit/64]>>(bit%64)&1 != 0
}
