package bzlib

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// Most blocks of a matrix or sweep are one or two stretches of text that has been sorted before. A rotation is settled
// if the rest of its stretch occurs nowhere else in those sources: two settled rotations differ before either stretch
// ends, so they keep the order that they had. The unsettled ones are inserted by binary search. On most data
// they are a few dozen. Where they are many or slow to compare, the block is sorted afresh, so time stays linear.
const (
	// minDerivedBytes is the length below which sorting is as quick.
	minDerivedBytes = 256
	// unsettledCost is roughly how many rotations can be sorted in the time that it takes to place an unsettled one.
	unsettledCost = 16
	// scanGain is roughly how many entries of a source can be scanned in the time that it takes to sort one.
	scanGain = 16
	// comparedPerByte limits the bytes compared for each byte of the block, to a fraction of the time of a sort.
	comparedPerByte = 128
)

// sortedText is a packed text with the order of its rotations.
type sortedText struct {
	text  []byte
	order []uint32
}

// compare compares an entry's rotation, repeated as often as needed, with a pattern, as far as the pattern goes.
func (s *sortedText) compare(entry uint32, pattern []byte) int {
	for rest := s.text[entry>>startShift:]; len(pattern) > 0; rest = s.text {
		n := min(len(rest), len(pattern))
		if sign := bytes.Compare(rest[:n], pattern[:n]); sign != 0 {
			return sign
		}
		pattern = pattern[n:]
	}
	return 0
}

// below returns the number of rotations that are less than pattern.
func (s *sortedText) below(pattern []byte) int {
	return sort.Search(len(s.order), func(i int) bool { return s.compare(s.order[i], pattern) >= 0 })
}

// occurrences returns the number of rotations that start with pattern, up to 2.
func (s *sortedText) occurrences(pattern []byte) (n int) {
	for _, entry := range s.order[s.below(pattern):] {
		if n == 2 || s.compare(entry, pattern) != 0 {
			break
		}
		n++
	}
	return n
}

// stretch says that block[at:] starts as source.text[from:] does. A hint is a stretch that has no lengths yet, and
// may be wrong.
type stretch struct {
	source   *sortedText
	from, at int
	// The texts agree for length bytes. The rotations at 1 to settled bytes from the start are settled: the one at
	// the very start has another last byte than in the source.
	length, settled int
}

// entryFilter picks a stretch's settled rotations from the entries of its source.
type entryFilter struct{ first, width, shift uint32 }

func (s stretch) entryFilter() entryFilter {
	return entryFilter{
		first: uint32(s.from+1) << startShift,
		width: uint32(s.settled) << startShift,
		shift: uint32(s.at-s.from) << startShift,
	}
}

func (s entryFilter) keeps(entry uint32) int { return oneIf(entry-s.first < s.width) }

type deriver struct {
	// doubled is the block followed by itself, in which every rotation is a slice.
	doubled []byte
	// budget is the number of bytes that may still be compared.
	budget             int
	settled, unsettled []uint32
	ranks              []uint32
	index              rankIndex
}

// derive fills in a block's last column if up to two hints, in the block's order, make that quicker than sorting.
func (d *deriver) derive(column, block []byte, hints []stretch) bool {
	if len(block) < minDerivedBytes {
		return false
	}
	first, second, ok := settle(block, hints)
	if !ok {
		return false
	}
	d.doubled = append(append(d.doubled[:0], block...), block...)
	d.budget = comparedPerByte * len(block)
	if first.source == second.source {
		d.filterSettled(first, second)
	} else if !d.merge(first, second) {
		return false
	}
	d.unsettled = d.unsettled[:0]
	start := 0
	for _, s := range [...]stretch{first, second, {at: len(block) - 1}} {
		for ; start <= s.at; start++ {
			d.unsettled = append(d.unsettled, uint32(start))
		}
		start += s.settled
	}
	return d.placeUnsettled(column)
}

// settle measures the hints, and reports whether they cover enough of the block. If only one is of use, second is
// empty.
func settle(block []byte, hints []stretch) (first, second stretch, ok bool) {
	var room [2]stretch
	found, end, spare := room[:0], len(block), len(block)/unsettledCost
	for _, s := range slices.Backward(hints) {
		if s.at < end && s.from < len(s.source.text) {
			s.length = codec.CommonPrefix(block[s.at:end], s.source.text[s.from:])
			found, end = append(found, s), s.at
		}
	}
	if len(found) == 0 {
		return first, second, false
	}
	first, second = found[len(found)-1], found[0]
	if len(found) == 1 {
		second.length = 0
	}
	sourceBytes := len(first.source.text) + len(second.source.text)*oneIf(first.source != second.source)
	spare -= len(block) - first.length - second.length
	if spare < 0 || sourceBytes > scanGain*len(block) {
		return first, second, false
	}
	spare -= first.settle(second.source, spare)
	spare -= second.settle(first.source, spare)
	return first, second, spare >= 0
}

// settle finds the settled rotations, and returns the number of the rest. It gives up once those pass spare.
func (s *stretch) settle(other *sortedText, spare int) (unsettled int) {
	text := s.source.text[s.from : s.from+s.length]
	for n := 6; n < len(text) && n <= spare; n *= 2 {
		ending := text[len(text)-n:]
		if s.source.occurrences(ending) == 1 && (other == s.source || other.occurrences(ending) == 0) {
			s.settled = len(text) - n
			break
		}
	}
	return s.length - s.settled
}

// filterSettled lists the settled rotations of two stretches of one source.
func (d *deriver) filterSettled(first, second stretch) {
	// Where the stretches overlap in the source, an entry stands for two rotations. They agree to the end of the
	// overlap, so the same stretch comes first every time.
	if last := min(first.from+first.settled, second.from+second.settled); last > max(first.from, second.from) &&
		d.compare(uint32(last-first.from+first.at), uint32(last-second.from+second.at)) > 0 {
		first, second = second, first
	}
	settled := resize(&d.settled, first.settled+second.settled+1)
	d.settled = settled[:filterEntries(settled, first.source.order, first.entryFilter(), second.entryFilter())]
}

func filterEntries(kept, order []uint32, a, b entryFilter) (n int) {
	for _, entry := range order {
		kept[n] = entry + a.shift
		n += a.keeps(entry)
		if b.width > 0 {
			kept[n] = entry + b.shift
			n += b.keeps(entry)
		}
	}
	return n
}

// placeUnsettled writes the last bytes of the settled and the unsettled rotations in order, unless the budget runs out.
func (d *deriver) placeUnsettled(column []byte) bool {
	slices.SortFunc(d.unsettled, d.compare)
	settled, blockBytes := d.settled, len(column)
	for _, start := range d.unsettled {
		n := sort.Search(len(settled), func(i int) bool { return d.compare(settled[i]>>startShift, start) >= 0 })
		copyLastBytes(column, settled[:n])
		column[n] = d.doubled[int(start)+blockBytes-1]
		column, settled = column[n+1:], settled[n:]
	}
	copyLastBytes(column, settled)
	return d.budget >= 0
}

// compare orders the block's rotations at two starts. Its result means nothing once the budget is spent.
func (d *deriver) compare(i, j uint32) int {
	blockBytes := len(d.doubled) / 2
	a, b := d.doubled[i:][:blockBytes], d.doubled[j:][:blockBytes]
	sign := cmp.Compare(binary.BigEndian.Uint64(a), binary.BigEndian.Uint64(b))
	for n := 64; sign == 0 && len(a) > 0 && d.budget >= 0; n *= 2 {
		n = min(n, len(a))
		d.budget -= n
		sign, a, b = bytes.Compare(a[:n], b[:n]), a[n:], b[n:]
	}
	return sign
}
