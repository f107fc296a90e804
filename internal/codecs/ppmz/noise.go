package ppmz

const (
	// Text is noise where fewer than one byte in noiseOneIn can be guessed, as in compressed data and its base64.
	noiseOneIn = 24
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
	credit      int
	followers   [alphabet]byte // the byte that last came after each, in noise
}

func (n *noise) lookForNoise(position int) {
	if span := position - n.windowStart; span >= noiseWindow {
		if !n.noisy {
			n.noisy, n.credit = (span-n.misses)*noiseOneIn < span, 0
		}
		n.windowStart, n.misses = position, 0
	}
}

// lookForOrder stands in for the trie's guesses during noise.
func (n *noise) lookForOrder(position int, last, symbol byte) {
	n.credit = max(0, n.credit-1+noiseOneIn*int(bit(n.followers[last] == symbol)))
	n.followers[last] = symbol
	if n.credit >= orderEvidence {
		n.noisy, n.windowStart, n.misses = false, position, 0
	}
}
