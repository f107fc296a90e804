package answer

// Outline is a large result without its numbers. A job stores it, and leaves the numbers in its tiles' outputs, so that
// no worker has to gather them. It is stored data, and says by itself how to read those outputs.
type Outline interface {
	Result
	// MemoryBytes returns what the whole result needs.
	MemoryBytes() int64
	// AddOutput takes in the output of each tile once, in any order, and must not keep it. It reports whether the
	// output fits its tile.
	AddOutput(tile int, output []float64) bool
	// Complete returns the whole result.
	Complete() Result
}
