package mix

import "math/bits"

const (
	// An index of more than 2^unfilteredBits slots leaves the nearer caches, and so has a filter.
	unfilteredBits = 17
	// filterBits more of a key pick its bit in the filter than pick its slot. One more doubles the filter, and halves
	// the keys that pass it in vain.
	filterBits = 2
)

// filter has a bit set for each key of an index, in an eighth of the space. Most keys of an unrelated object get no
// further. It changes no result.
type filter struct {
	words []uint64
	shift uint // turns a key into the number of its bit

	// The words are filled only after untilFilled look-ups, which a near-copy never makes.
	keys        []uint32
	indexBits   uint
	untilFilled int
}

func (f *filter) reset(keys []uint32, indexBits uint) {
	f.words, f.keys, f.indexBits, f.untilFilled = f.words[:0], keys, indexBits, len(keys)/2
}

// isWorthUsing counts so many look-ups, and fills the filter once they are enough to pay for it.
func (f *filter) isWorthUsing(lookUps int) bool {
	if len(f.words) == 0 && f.indexBits > unfilteredBits {
		f.untilFilled -= lookUps
		if f.untilFilled < 0 {
			f.fill(f.keys, f.indexBits)
		}
	}
	return len(f.words) > 0
}

func filterBytes(indexBits uint) int64 { return 1 << (indexBits + filterBits) / 8 }

func (f *filter) fill(keys []uint32, indexBits uint) {
	size := min(indexBits+filterBits, 32-offsetBits)
	f.words, f.shift = append(f.words[:0], make([]uint64, 1<<size/64)...), 32-size
	words, shift := f.words, f.shift&31
	for _, key := range keys {
		words[key>>shift/64] |= 1 << (key >> shift % 64)
	}
}

// passGo returns a bit for each of at most 64 keys that may be in the index.
func (f *filter) passGo(keys []uint32) (passed uint64) {
	for i, key := range keys {
		number := key >> (f.shift & 31)
		passed |= f.words[number/64] >> (number % 64) & 1 << i
	}
	return passed
}

// keyList is some of a batch's keys, with their numbers in the batch.
type keyList struct {
	count   int
	keys    [batchKeys]uint32
	numbers [batchKeys]uint8
}

// sift sets a list to the keys of a batch that may be in the index.
func (f *filter) sift(list *keyList, batch []uint32) {
	count := 0
	for from := 0; from < len(batch); from += 64 {
		for passed := f.pass(batch[from:min(from+64, len(batch))]); passed != 0; passed &= passed - 1 {
			i := from + bits.TrailingZeros64(passed)
			list.keys[uint8(count)], list.numbers[uint8(count)] = batch[i], uint8(i)
			count++
		}
	}
	list.count = count
}
