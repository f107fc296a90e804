package bzlib

import "math"

// Huffman's algorithm leaves ties open, and the lengths decide both what a code costs to send and which groups take it.
// libbz2 joins the shallower of two equal trees first, and leaves further ties to the moves of a binary heap. So this
// is a binary heap too, in which a tree rises only past heavier ones and sinks past equal ones, leftwards on a tie.
const (
	maxCodeBits = 17

	// A tree is one word: from the top its weight, its height and its root's number. The number breaks no tie.
	nodeBits    = 16
	weightShift = nodeBits + 8
	nodeMask    = 1<<nodeBits - 1
	heightMask  = 1<<weightShift - 1 - nodeMask

	// noTree fills the heap past its end, and is heavier than any tree.
	noTree = math.MaxUint64
	// maxNodes is a power of two above both the nodes of a code and the children of a heap's last place.
	maxNodes = 1024
)

type huffman struct {
	// heap starts at 1. Its place 0 is lighter than any tree.
	heap    [maxNodes]uint64
	weights [maxAlphabet]int32
	parents [maxNodes]uint16
	depths  [maxNodes]uint8
}

func lighter(a, b uint64) bool { return a|nodeMask < b }

// fit sets the code lengths for the frequencies. Symbols that never occur get a code too.
func (h *huffman) fit(lengths []uint8, frequencies []int32) {
	weights := h.weights[:len(frequencies)]
	for s, frequency := range frequencies {
		weights[s] = max(frequency, 1)
	}
	for h.join(weights) > maxCodeBits {
		for s := range weights {
			weights[s] = weights[s]/2 + 1
		}
	}
	root := 2*len(weights) - 2
	h.depths[root] = 0
	for node := root - 1; node >= 0; node-- {
		h.depths[node] = h.depths[h.parents[node]] + 1
	}
	copy(lengths, h.depths[:])
}

// join builds the tree in parents, and returns its height.
func (h *huffman) join(weights []int32) int {
	size := len(weights)
	for s, weight := range weights {
		h.push(uint(s+1), uint64(weight)<<weightShift|uint64(s))
	}
	for i := size + 1; i <= 2*size+1; i++ {
		h.heap[i] = noTree
	}
	for node := size; size > 1; node, size = node+1, size-1 {
		a := h.pop(uint(size))
		b := h.pop(uint(size - 1))
		h.parents[a%maxNodes], h.parents[b%maxNodes] = uint16(node), uint16(node)
		weight, height := a>>weightShift+b>>weightShift, max(a&heightMask, b&heightMask)+1<<nodeBits
		h.push(uint(size-1), weight<<weightShift|height|uint64(node))
	}
	return int(h.heap[1] & heightMask >> nodeBits)
}

// push adds a tree to a heap whose first free place is at.
func (h *huffman) push(at uint, tree uint64) {
	for at %= maxNodes; lighter(tree, h.heap[at/2]); at /= 2 {
		h.heap[at] = h.heap[at/2]
	}
	h.heap[at] = tree
}

// pop takes the lightest tree from a heap of the given size.
func (h *huffman) pop(size uint) uint64 {
	lightest, sinking := h.heap[1], h.heap[size]
	h.heap[size] = noTree
	at := uint(1)
	for {
		left, right := h.heap[2*at%maxNodes], h.heap[(2*at+1)%maxNodes]
		child := (2*at + uint(oneIf(lighter(right, left)))) % maxNodes
		if lighter(sinking, h.heap[child]) {
			break
		}
		h.heap[at], at = h.heap[child], child
	}
	h.heap[at] = sinking
	return lightest
}
