package zlib

import "math/bits"

const (
	maxFilterGram = 8
	// maxFilterBits is the logarithm of the largest filter. A larger one errs less, and falls out of the cache.
	maxFilterBits = 20
	// seamGrams bounds the number of grams that start in x and end in y.
	seamGrams = maxFilterGram * maxFilterGram / 2
)

// filter is a set, with false positives, of the grams of minMatch to maxFilterGram bytes that start in x's last window.
type filter struct {
	// shift cuts a hash down to the size of the filter.
	shift uint
	// seam lists the bits that are set only for the present y.
	seam     [seamGrams]uint
	seamBits int
	words    [1 << maxFilterBits / 64]uint64
}

// bit hashes the first length bytes of a word, or all of it if it has fewer.
func (f *filter) bit(word uint64, length int) uint {
	unused := 8 * (maxFilterGram - length)
	return uint(word << (unused &^ (unused >> 31) & 63) * hashMultiplier >> (f.shift & 63))
}

func (f *filter) word(bit uint) *uint64 { return &f.words[bit/64%uint(len(f.words))] }

// mayHold reports false only if no match in x is as long as the given length. word holds the first bytes of the text.
func (f *filter) mayHold(word uint64, length int) bool {
	bit := f.bit(word, length)
	return *f.word(bit)&(1<<(bit%64)) != 0
}

// fill makes the filter hold the grams that lie wholly in x.
func (f *filter) fill(w *window) {
	sizeBits := min(bits.Len(uint(len(w.x)-w.start))+8, maxFilterBits)
	f.shift, f.seamBits = uint(64-sizeBits), 0
	clear(f.words[:1<<sizeBits/64])
	for position := w.start; position < len(w.x); position++ {
		word := w.word(position)
		for length := minMatch; length <= min(len(w.x)-position, maxFilterGram); length++ {
			bit := f.bit(word, length)
			*f.word(bit) |= 1 << (bit % 64)
		}
	}
}

// addSeam adds the grams that start in x and end in y, in place of those of the y before.
func (f *filter) addSeam(w *window) {
	for _, bit := range f.seam[:f.seamBits] {
		*f.word(bit) &^= 1 << (bit % 64)
	}
	added := 0
	for inX := 1; inX <= min(len(w.x), maxFilterGram-1); inX++ {
		word := w.word(len(w.x) - inX)
		for length := max(inX+1, minMatch); length <= maxFilterGram; length++ {
			bit := f.bit(word, length)
			f.seam[added] = bit
			added += int(^*f.word(bit) >> (bit % 64) & 1)
			*f.word(bit) |= 1 << (bit % 64)
		}
	}
	f.seamBits = added
}
