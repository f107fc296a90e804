package bzlib

import "unsafe"

// Rotations are sorted by SA-IS (Nong, Zhang and Chan, "Two Efficient Algorithms for Linear Time Suffix Array
// Construction", 2011), here on a circle and so with no sentinel. A rotation is S-type if it is smaller than the one
// that starts a place later, and L-type otherwise. An LMS (leftmost S) rotation is an S-type one after an L-type one.
// The order of the LMS rotations induces that of all the rest, and is found by sorting a text at most half as long.
// Time and memory are linear on every input. Equal rotations come in any order, since their last bytes are equal too.
//
// An entry of an order holds, from the top: the rotation's start, two flags, and the symbol before the start. With
// that symbol in the entry, induction finds its bucket without a cache miss in the text, and needs no branch.
const (
	afterSType = 1 // the rotation that starts a place earlier is S-type
	isSType    = 2
	flagBits   = 2

	// startShift is where the start lies in an entry for a text of bytes. It leaves room for a text of 4 MiB.
	startShift = 8 + flagBits

	// sortBytesPerByte covers the sorter's buffers at all depths, where every second rotation is LMS.
	sortBytesPerByte = 44
)

type (
	symbol interface{ uint8 | uint32 }
	entry  interface{ uint32 | uint64 }
)

// sorter sorts the rotations of bytes.
type sorter = level[uint8, uint32]

// level is the scratch space for one depth of the recursion.
type level[S symbol, E entry] struct {
	order []E
	// The rotations that start with symbol s lie from bounds[s] to bounds[s+1]. The next one goes to cursors[s].
	bounds, cursors []uint32
	// lms has the starts of the LMS rotations in the text's order, and ranked in the best order known so far.
	lms, ranked []uint32
	// byStart has each LMS substring's length, and later its name, at half of its start.
	byStart []uint32
	names   []uint32
	shorter *level[uint32, uint64]
}

func symbolBits[S symbol]() uint { return 8 * uint(unsafe.Sizeof(S(0))) }

// before returns the place before i on a circle of n.
func before(i, n int) int {
	if i == 0 {
		return n - 1
	}
	return i - 1
}

func copyLastBytes(column []byte, order []uint32) {
	column = column[:len(order)]
	for i, e := range order {
		column[i] = byte(e)
	}
}

// sort returns the order of the rotations of a text of bytes.
func (l *level[S, E]) sort(text []S) []E { return l.sortOver(text, 256) }

// sortOver returns the order of the rotations of a text whose symbols are below alphabet.
func (l *level[S, E]) sortOver(text []S, alphabet int) []E {
	// The extra last entry is a dummy: writing there replaces a branch where nothing is to be induced.
	order := resize(&l.order, len(text)+1)[:len(text)]
	if !l.findLMS(text) {
		for i, s := range text {
			order[i] = E(i)<<(symbolBits[S]()+flagBits) | E(s)
		}
		return order
	}
	l.findBounds(text, alphabet)
	l.induce(text, l.lms)
	l.gatherLMS()
	if distinct := l.nameLMS(text); distinct < len(l.lms) {
		if l.shorter == nil {
			l.shorter = new(level[uint32, uint64])
		}
		for i, e := range l.shorter.sortOver(l.names, distinct) {
			l.ranked[i] = l.lms[e>>(32+flagBits)]
		}
	}
	l.induce(text, l.ranked)
	return order
}

// findLMS lists the LMS rotations. It returns false if there are none, as when all symbols are the same.
func (l *level[S, E]) findLMS(text []S) bool {
	change := 1
	for change < len(text) && text[change] == text[0] {
		change++
	}
	if change >= len(text) {
		return false
	}
	found := resize(&l.ranked, len(text)/2+1)
	free := len(found) - 1
	next, nextIsS := int(text[0]), oneIf(text[0] < text[change])
	firstIsS := nextIsS
	last := int(text[len(text)-1])
	next, nextIsS = last, oneIf(last < next+nextIsS)
	firstIsLMS := firstIsS &^ nextIsS
	for i := len(text) - 2; i >= 0; i-- {
		s := int(text[i])
		isS := oneIf(s < next+nextIsS)
		found[free] = uint32(i + 1)
		free -= nextIsS &^ isS
		next, nextIsS = s, isS
	}
	found[free] = 0
	found = found[free+1-firstIsLMS:]
	copy(resize(&l.lms, len(found)), found)
	return true
}

func (l *level[S, E]) findBounds(text []S, alphabet int) {
	bounds := resize(&l.bounds, alphabet+1)
	clear(bounds)
	for _, s := range text {
		bounds[s]++
	}
	var sum uint32
	for s, n := range bounds {
		bounds[s] = sum
		sum += n
	}
	resize(&l.cursors, alphabet)
}

// induce fills the order from the LMS rotations. If they are sorted, so is the result. If not, it is sorted by the text
// from each start to the next LMS position.
func (l *level[S, E]) induce(text []S, lms []uint32) {
	order, cursors, width := l.order, l.cursors, symbolBits[S]()
	order[0] = afterSType << width
	for filled := 1; filled < len(order); filled *= 2 {
		copy(order[filled:], order[:filled])
	}
	copy(cursors, l.bounds[1:])
	for i := len(lms) - 1; i >= 0; i-- {
		start := int(lms[i])
		s := text[start]
		cursors[s]--
		order[cursors[s]] = E(start)<<(width+flagBits) | E(text[before(start, len(text))])
	}
	copy(cursors, l.bounds)
	induceLTypes(text, order, cursors)
	copy(cursors, l.bounds[1:])
	induceSTypes(text, order, cursors)
}

func induceLTypes[S symbol, E entry](text []S, order []E, cursors []uint32) {
	n, width := len(text), symbolBits[S]()
	for _, e := range order[:n] {
		s, skip := S(e), uint32(e>>width)&afterSType
		start := before(int(e>>(width+flagBits)), n)
		previous := text[before(start, n)]
		to := cursors[s]
		cursors[s] = to + 1 - skip
		order[to^(to^uint32(n))&-skip] = E(start<<flagBits|oneIf(previous < s))<<width | E(previous)
	}
}

func induceSTypes[S symbol, E entry](text []S, order []E, cursors []uint32) {
	n, width := len(text), symbolBits[S]()
	for i := n - 1; i >= 0; i-- {
		e := order[i]
		s, take := S(e), uint32(e>>width)&afterSType
		start := before(int(e>>(width+flagBits)), n)
		previous := text[before(start, n)]
		to := cursors[s] - take
		cursors[s] = to
		order[uint32(n)^(to^uint32(n))&-take] = E(start<<flagBits|isSType|oneIf(previous <= s))<<width | E(previous)
	}
}

// gatherLMS lists the LMS rotations as they lie in the order.
func (l *level[S, E]) gatherLMS() {
	ranked, n, width := resize(&l.ranked, len(l.lms)+1), 0, symbolBits[S]()
	for _, e := range l.order[:len(l.order)-1] {
		ranked[n] = uint32(e >> (width + flagBits))
		n += oneIf(e>>width&(isSType|afterSType) == isSType)
	}
	l.ranked = ranked[:n]
}

// nameLMS makes the shorter text, in which each LMS substring (from one LMS position to the next) is its rank.
// It returns the number of distinct names.
func (l *level[S, E]) nameLMS(text []S) int {
	byStart := resize(&l.byStart, len(text)/2+1)
	next := l.lms[0] + uint32(len(text))
	for i := len(l.lms) - 1; i >= 0; i-- {
		start := l.lms[i]
		byStart[start/2], next = next-start+1, start
	}
	var distinct, previous, previousLength uint32
	for _, start := range l.ranked {
		length := byStart[start/2]
		if length != previousLength || !samePrefix(text, int(start), int(previous), int(length)) {
			distinct++
		}
		byStart[start/2], previous, previousLength = distinct-1, start, length
	}
	names := resize(&l.names, len(l.lms))
	for i, start := range l.lms {
		names[i] = byStart[start/2]
	}
	return int(distinct)
}

// samePrefix reports whether the rotations at i and j agree in their first symbols, as many as length.
func samePrefix[S symbol](text []S, i, j, length int) bool {
	for range length {
		if text[i] != text[j] {
			return false
		}
		i++
		if i == len(text) {
			i = 0
		}
		j++
		if j == len(text) {
			j = 0
		}
	}
	return true
}
