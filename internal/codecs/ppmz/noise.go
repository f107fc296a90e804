package ppmz

import "strings"

const (
	// Text is noise where fewer than one byte in noiseOneIn can be guessed, as in compressed data and its base64.
	noiseOneIn = 24
	// Chance alone guesses one hexadecimal digit in 16. Protein is no easier to guess, but needs its contexts to find
	// its relatives, so this limit holds only where all but one in 8 of the last hexSample bytes are such digits.
	hexNoiseOneIn, hexSample = 12, 64
	// noiseWindow is how many bytes it takes to conclude that.
	noiseWindow = 4096
	// structureScore is the score of right guesses at which noise ends. Prose reaches it in about 150 bytes.
	structureScore = 400
)

// noise tells when contexts are no use. Each byte of noise would add several, and miss the processor's caches
// in each, so the root alone codes it. Anchors still find its copies.
type noise struct {
	noisy       bool
	windowStart int
	misses      int // since windowStart
	oneIn       int
	score       int
	followers   [alphabet]byte // the byte that last came after each, in noise
}

// detectNoise decides whether the bytes since windowStart were noise.
func (m *model) detectNoise() {
	digits := 0
	for position := m.position - hexSample; position < m.position; position++ {
		digits += int(oneIf(strings.IndexByte("0123456789abcdefABCDEF", m.text.at(position)) >= 0))
	}
	m.oneIn = noiseOneIn
	if digits >= hexSample-hexSample/8 {
		m.oneIn = hexNoiseOneIn
	}
	if span := m.position - m.windowStart; !m.noisy {
		m.noisy, m.score = (span-m.misses)*m.oneIn < span, 0
	}
	m.windowStart, m.misses = m.position, 0
}

// detectStructure guesses each byte of noise from the one before, and ends the noise once enough guesses are right.
func (n *noise) detectStructure(position int, last, symbol byte) {
	n.score = max(0, n.score-1+n.oneIn*int(oneIf(n.followers[last] == symbol)))
	n.followers[last] = symbol
	if n.score >= structureScore {
		n.noisy, n.windowStart, n.misses = false, position, 0
	}
}
