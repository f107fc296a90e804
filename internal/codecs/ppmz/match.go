package ppmz

import (
	"math"
	"math/bits"
)

const (
	// An anchor is a hash of the last anchorBytes bytes, which remembers where they last ended.
	anchorBytes = 16
	// anchorShift keeps one position in 8, by content, so that a copy has the anchors of its original.
	anchorShift = 61
	// Past sparseFrom bytes, one in 32 is kept, so that the table still holds some from the start of a huge text.
	sparseFrom, sparseShift = 1 << 24, 59
	// The table of anchors doubles as the text grows, and never depends on text that is still to come.
	minAnchors, maxAnchors, bytesPerAnchor = 1 << 12, 1 << 22, 2
	// Wider contexts are hashed too, each windowGrowth times the last, up to windowsPerGap times the distance from
	// where that was last done.
	// That bounds the hashing per byte of text.
	windowsPerGap, windowGrowth, maxWindow = 32, 4, 1 << 15

	// A trusted match outlives a miss after steadyLength right bytes, or with steadyOutcomes of the last 16 guesses
	// right.
	steadyLength, steadyOutcomes = 8, 11
)

// A match from the trie is untrusted. One from an anchor is trusted, and more so after longer runs.
const (
	untrusted = iota
	trusted
	trustLevels = 4
)

// match is the unbounded deterministic context: an earlier position that the last length bytes also led to.
// It starts where the current node was last seen, or at an anchor, and grows with each byte that it predicts.
type match struct {
	source     int
	length     int
	predicted  byte // the byte at source
	trust      uint8
	outcomes   uint16 // of the latest guesses, 1 for right
	hash       uint64
	lastWindow int // where windows were last stored
}

// roll shifts a byte out of the hash after anchorBytes more.
func roll(hash uint64, symbol byte) uint64 {
	return hash<<(64/anchorBytes) + (uint64(symbol)+1)*0x9e3779b97f4a7c15
}

// survivesMiss reports whether a miss looks like an edit, after which the copy goes on.
func (m *match) survivesMiss() bool {
	return m.length >= steadyLength || bits.OnesCount16(m.outcomes) >= steadyOutcomes
}

// followAnchor moves the match to where the last bytes were seen before, if that context is longer.
func (m *model) followAnchor() {
	if m.position > sparseFrom && m.hash>>sparseShift != 0 {
		return
	}
	candidate := m.swapAnchor(m.hash)
	if m.length >= runLength || candidate == m.source {
		return
	}
	if shared := m.text.sharedBefore(candidate, m.position, runLength); shared >= anchorBytes && shared > m.length {
		m.source, m.length, m.trust, m.outcomes = candidate, shared, max(m.trust, trusted), math.MaxUint16
		if shared < runLength {
			m.followWidestWindow()
		}
	}
}

// followWidestWindow moves the match to the widest context that was stored before. In similar records, or in a tiny
// alphabet, every anchor has been seen a moment ago, and only a wider context finds a copy's original.
func (m *model) followWidestWindow() {
	widest := min((m.position-m.lastWindow)*windowsPerGap, maxWindow, m.position)
	m.lastWindow = m.position
	var sum uint32
	for covered, window := 0, runLength; window <= widest; covered, window = window, window*windowGrowth {
		sum = m.text.checksum(sum, m.position-window, m.position-covered)
		earlier := m.swapAnchor(uint64(sum))
		if earlier >= window && m.text.equal(earlier-window, m.position-window, window) {
			m.source, m.length, m.predicted = earlier, runLength, m.text.at(earlier)
		}
	}
}

// swapAnchor stores the position under hash, and returns the earlier one that was there, or 0.
func (m *model) swapAnchor(hash uint64) int {
	a := &m.anchors
	for len(a.items) < min(m.position/bytesPerAnchor, maxAnchors) {
		// A slot is the low bits of a hash, so two copies of the table are a table of twice the size.
		a.reserve(len(a.items))
		a.items = append(a.items, a.items...)
	}
	slot := uint32((hash^hash>>32)*0x9e3779b97f4a7c15>>40) & uint32(len(a.items)-1)
	earlier := int(a.items[slot])
	a.items[slot] = uint32(m.position)
	a.touch(slot)
	if earlier == m.position {
		return 0
	}
	return earlier
}
