package bzlib

import "unsafe"

// Rotations are sorted by induction (Nong, Zhang and Chan, "Two Efficient Algorithms for Linear Time Suffix Array
// Construction", 2011), here on a circle and so with no sentinel. A rotation rises if it is less than the one that
// starts a place later, and falls otherwise. A valley is a rising rotation after a falling one. The order of the
// valleys induces that of all the rest, and is itself the order of the rotations of a text at most half as long.
// Time and memory are linear on every input. Equal rotations come in any order, since their last bytes are equal too.
//
// An entry of an order holds, from the top: the rotation's start, two flags, and the symbol before the start. With
// that symbol at hand, induction never waits for the text to learn where it writes, and needs no branch.
const (
	afterRise = 1 // the rotation that starts a place earlier rises
	rises     = 2
	flagBits  = 2

	// startShift is where the start lies in an entry for a text of bytes. It leaves room for a text of 4 MiB.
	startShift = 8 + flagBits

	// sortBytesPerByte covers the sorter's buffers at all depths, where every second rotation is a valley.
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
	// valleys are in the text's order, and ranked in the best order known so far.
	valleys, ranked []uint32
	// notes has a place for each valley, at half of its start.
	notes   []uint32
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
	// The last entry takes the writes that induce nothing.
	order := resize(&l.order, len(text)+1)[:len(text)]
	if !l.findValleys(text) {
		for i, s := range text {
			order[i] = E(i)<<(symbolBits[S]()+flagBits) | E(s)
		}
		return order
	}
	l.findBounds(text, alphabet)
	l.induce(text, l.valleys)
	l.gatherValleys()
	if distinct := l.nameValleys(text); distinct < len(l.valleys) {
		if l.shorter == nil {
			l.shorter = new(level[uint32, uint64])
		}
		for i, e := range l.shorter.sortOver(l.names, distinct) {
			l.ranked[i] = l.valleys[e>>(32+flagBits)]
		}
	}
	l.induce(text, l.ranked)
	return order
}

// findValleys reports whether there are any, which is so unless all symbols are the same.
func (l *level[S, E]) findValleys(text []S) bool {
	change := 1
	for change < len(text) && text[change] == text[0] {
		change++
	}
	if change >= len(text) {
		return false
	}
	found := resize(&l.ranked, len(text)/2+1)
	free := len(found) - 1
	next, nextRises := int(text[0]), count(text[0] < text[change])
	firstRises := nextRises
	last := int(text[len(text)-1])
	next, nextRises = last, count(last < next+nextRises)
	firstIsValley := firstRises &^ nextRises
	for i := len(text) - 2; i >= 0; i-- {
		s := int(text[i])
		rising := count(s < next+nextRises)
		found[free] = uint32(i + 1)
		free -= nextRises &^ rising
		next, nextRises = s, rising
	}
	found[free] = 0
	found = found[free+1-firstIsValley:]
	copy(resize(&l.valleys, len(found)), found)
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

// induce fills the order from the valleys. If they are sorted, so is the result. If not, it is sorted by the text
// from each start to the next valley.
func (l *level[S, E]) induce(text []S, valleys []uint32) {
	order, cursors, width := l.order, l.cursors, symbolBits[S]()
	order[0] = afterRise << width
	for filled := 1; filled < len(order); filled *= 2 {
		copy(order[filled:], order[:filled])
	}
	copy(cursors, l.bounds[1:])
	for i := len(valleys) - 1; i >= 0; i-- {
		start := int(valleys[i])
		s := text[start]
		cursors[s]--
		order[cursors[s]] = E(start)<<(width+flagBits) | E(text[before(start, len(text))])
	}
	copy(cursors, l.bounds)
	induceFalling(text, order, cursors)
	copy(cursors, l.bounds[1:])
	induceRising(text, order, cursors)
}

func induceFalling[S symbol, E entry](text []S, order []E, cursors []uint32) {
	n, width := len(text), symbolBits[S]()
	for _, e := range order[:n] {
		s, skip := S(e), uint32(e>>width)&afterRise
		start := before(int(e>>(width+flagBits)), n)
		previous := text[before(start, n)]
		to := cursors[s]
		cursors[s] = to + 1 - skip
		order[to^(to^uint32(n))&-skip] = E(start<<flagBits|count(previous < s))<<width | E(previous)
	}
}

func induceRising[S symbol, E entry](text []S, order []E, cursors []uint32) {
	n, width := len(text), symbolBits[S]()
	for i := n - 1; i >= 0; i-- {
		e := order[i]
		s, take := S(e), uint32(e>>width)&afterRise
		start := before(int(e>>(width+flagBits)), n)
		previous := text[before(start, n)]
		to := cursors[s] - take
		cursors[s] = to
		order[uint32(n)^(to^uint32(n))&-take] = E(start<<flagBits|rises|count(previous <= s))<<width | E(previous)
	}
}

// gatherValleys ranks the valleys as they lie in the order.
func (l *level[S, E]) gatherValleys() {
	ranked, n, width := resize(&l.ranked, len(l.valleys)+1), 0, symbolBits[S]()
	for _, e := range l.order[:len(l.order)-1] {
		ranked[n] = uint32(e >> (width + flagBits))
		n += count(e>>width&(rises|afterRise) == rises)
	}
	l.ranked = ranked[:n]
}

// nameValleys makes the shorter text, in which each valley is the rank of the text from it to the next valley.
// It returns the number of distinct names.
func (l *level[S, E]) nameValleys(text []S) int {
	notes := resize(&l.notes, len(text)/2+1)
	next := l.valleys[0] + uint32(len(text))
	for i := len(l.valleys) - 1; i >= 0; i-- {
		start := l.valleys[i]
		notes[start/2], next = next-start+1, start
	}
	var distinct, previous, previousLength uint32
	for _, start := range l.ranked {
		length := notes[start/2]
		if length != previousLength || !sameArc(text, int(start), int(previous), int(length)) {
			distinct++
		}
		notes[start/2], previous, previousLength = distinct-1, start, length
	}
	names := resize(&l.names, len(l.valleys))
	for i, start := range l.valleys {
		names[i] = notes[start/2]
	}
	return int(distinct)
}

// sameArc reports whether the rotations at i and j start with the same length symbols.
func sameArc[S symbol](text []S, i, j, length int) bool {
	for range length {
		if text[i] != text[j] {
			return false
		}
		if i++; i == len(text) {
			i = 0
		}
		if j++; j == len(text) {
			j = 0
		}
	}
	return true
}
