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
	// orderEvidence is the credit that ends noise. Prose earns it in about 150 bytes.
	orderEvidence = 400
)

// noise tells when contexts are no use. Each byte of noise would add several, and miss the processor's caches
// in each, so the root alone codes it. Anchors still find its copies.
type noise struct {
	noisy       bool
	windowStart int
	misses      int // since windowStart
	oneIn       int
	credit      int
	followers   [alphabet]byte // the byte that last came after each, in noise
}

// judgeWindow decides whether the bytes since windowStart were noise.
func (m *model) judgeWindow() {
	digits := 0
	for position := m.position - hexSample; position < m.position; position++ {
		digits += int(bit(strings.IndexByte("0123456789abcdefABCDEF", m.text.at(position)) >= 0))
	}
	if m.oneIn = noiseOneIn; digits >= hexSample-hexSample/8 {
		m.oneIn = hexNoiseOneIn
	}
	if span := m.position - m.windowStart; !m.noisy {
		m.noisy, m.credit = (span-m.misses)*m.oneIn < span, 0
	}
	m.windowStart, m.misses = m.position, 0
}

// lookForOrder stands in for the trie's guesses during noise.
func (n *noise) lookForOrder(position int, last, symbol byte) {
	n.credit = max(0, n.credit-1+n.oneIn*int(bit(n.followers[last] == symbol)))
	n.followers[last] = symbol
	if n.credit >= orderEvidence {
		n.noisy, n.windowStart, n.misses = false, position, 0
	}
}
