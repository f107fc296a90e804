package zlib

import "math"

// Many codes are optimal for one set of counts, and they differ in what the block's header costs. zlib's code is the
// one that a binary heap gives when it orders trees by weight and then by height, and settles what ties remain by place
// in the heap. So the heap is simulated move for move, on keys that compare in one instruction.

// A tree packs a subtree's weight, height and root, from the top bit down.
type tree uint32

const (
	rootBits   = 10
	heightBits = 6
	rootMask   = 1<<rootBits - 1
	heightMask = (1<<heightBits - 1) << rootBits
	weightUnit = 1 << (rootBits + heightBits)
	// noTree fills the heap past its end, so that siftDown needs no test for the end.
	noTree = tree(math.MaxUint32)
	// firstInner numbers the inner nodes, above every symbol.
	firstInner = 512
)

func (a tree) notAfter(b tree) bool { return a <= b|rootMask }
func (a tree) root() int            { return int(a & rootMask) }

// huffman is the scratch space in which codes are built.
type huffman struct {
	heap [1024]tree
	// merged lists the nodes as they left the heap: 2i and 2i+1 are the children of inner node i.
	merged  [1024]uint16
	depths  [1024]uint8
	symbols [512]uint16
}

// code is a prefix code, valid until the next one is built.
type code struct {
	// symbols are those that have a code word, in ascending order.
	symbols []uint16
	lengths *[1024]uint8
}

// build returns zlib's code for counts, with no word longer than maxBits.
func (h *huffman) build(counts []uint16, maxBits uint8) code {
	leaves := h.addLeaves(counts)
	height := h.merge(leaves)
	h.depths[firstInner+leaves-2] = 0
	for i := leaves - 2; i >= 0; i-- {
		depth := h.depths[(firstInner+i)&rootMask] + 1
		h.depths[h.merged[2*i&rootMask]&rootMask] = depth
		h.depths[h.merged[(2*i+1)&rootMask]&rootMask] = depth
	}
	if height > maxBits {
		h.shorten(h.merged[:2*leaves-2], maxBits)
	}
	return code{h.symbols[:leaves], &h.depths}
}

// addLeaves lists the symbols that occur, puts them in the heap's array, and returns their number.
func (h *huffman) addLeaves(counts []uint16) int {
	leaves := 0
	for symbol, count := range counts {
		h.symbols[leaves&511] = uint16(symbol)
		leaves += int((uint32(count) + math.MaxUint16) >> 16)
	}
	// A code has two words at least. Both are then one bit long, so only their symbols matter.
	if leaves == 0 {
		h.symbols[0], leaves = 0, 1
	}
	if leaves == 1 {
		if only := h.symbols[0]; only < 2 {
			h.symbols[1] = only + 1
		} else {
			h.symbols[0], h.symbols[1] = 0, only
		}
		leaves = 2
	}
	for i, symbol := range h.symbols[:leaves] {
		h.heap[i+1] = tree(counts[symbol])*weightUnit | tree(symbol)
		h.heap[leaves+i+1] = noTree
	}
	h.heap[2*leaves+1] = noTree
	return leaves
}

// merge joins the two first trees until one is left, and returns its height.
func (h *huffman) merge(leaves int) uint8 {
	for at := leaves / 2; at >= 1; at-- {
		h.siftDown(uint(at), h.heap[at])
	}
	for i := range leaves - 1 {
		end := (leaves - i) & rootMask
		first, last := h.heap[1], h.heap[end]
		h.heap[end] = noTree
		h.siftDown(1, last)
		second := h.heap[1]
		h.merged[2*i&rootMask], h.merged[(2*i+1)&rootMask] = uint16(first.root()), uint16(second.root())
		weight := first&^(weightUnit-1) + second&^(weightUnit-1)
		height := max(first&heightMask, second&heightMask) + 1<<rootBits
		h.siftDown(1, weight|height|tree(firstInner+i))
	}
	return uint8(h.heap[1] & heightMask >> rootBits)
}

// siftDown puts t at a place in the heap, and moves it down until the heap is in order.
func (h *huffman) siftDown(at uint, t tree) {
	slot, children := &h.heap[at&rootMask], 2*at
	for {
		pair := h.heap[children&(rootMask-1):][:2]
		left, right := pair[0], pair[1]
		// All ones if the left child comes first. A branch would be mispredicted half of the time.
		toLeft := (int64(left|rootMask) - int64(right)) >> 63
		child := right ^ (right^left)&tree(toLeft)
		if t.notAfter(child) {
			*slot = t
			return
		}
		*slot = child
		slot = &pair[(1+toLeft)&1]
		children = 2*children + 2 + uint(2*toLeft)
	}
}

// shorten makes the code fit maxBits. Each two nodes that lie too deep are paid for by splitting the deepest leaf that
// can still go down, and the lengths are then dealt out again, the longest to the leaves that were merged first.
func (h *huffman) shorten(nodes []uint16, maxBits uint8) {
	var leavesAt [maxCodeBits + 1]int
	tooDeep := 0
	for _, node := range nodes {
		if h.depths[node] > maxBits {
			tooDeep++
		}
		if node < firstInner {
			leavesAt[min(h.depths[node], maxBits)]++
		}
	}
	for ; tooDeep > 0; tooDeep -= 2 {
		split := maxBits - 1
		for leavesAt[split] == 0 {
			split--
		}
		leavesAt[split]--
		leavesAt[split+1] += 2
		leavesAt[maxBits]--
	}
	length := maxBits
	for _, node := range nodes {
		if node >= firstInner {
			continue
		}
		for leavesAt[length] == 0 {
			length--
		}
		leavesAt[length]--
		h.depths[node] = length
	}
}
