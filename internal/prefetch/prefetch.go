// Package prefetch asks the processor to bring memory into its cache, without waiting for it. Many more such requests
// can be under way than ordinary loads, which makes random access to a large table several times faster.
//
// A request changes no result, and one for any address is harmless. Without assembly, none is made.
package prefetch

import "unsafe"

// maxStartBytes is about where the processor has seen a pattern of reads, and goes on by itself.
const maxStartBytes = 2048

// Start asks for the first of values.
func Start[T any](values []T) {
	first := unsafe.SliceData(values)
	lines(unsafe.Pointer(first), min(len(values)*int(unsafe.Sizeof(*first)), maxStartBytes))
}

// Each asks for the elements of a table at some indexes. An Index is a uint32, or a struct that starts with one.
func Each[T, Index any](table []T, indexes []Index) {
	first, index := unsafe.SliceData(table), unsafe.SliceData(indexes)
	elements(unsafe.Pointer(first), unsafe.Sizeof(*first), unsafe.Pointer(index), unsafe.Sizeof(*index), len(indexes))
}

// Ahead is for a loop that reads many short texts in turn, and has come to the i-th. It asks for one a little later.
func Ahead(texts [][]byte, i int) {
	const distance = 4
	if i+distance < len(texts) {
		Start(texts[i+distance])
	}
}
