// Package huge allocates large slices that are about to be filled. Touching them for the first time costs a fault for
// each page, which is a quarter of the time of a pair of 30 MB, unless the pages are huge.
package huge

import "unsafe"

// Below this, a slice may hold no whole huge page.
const minBytes = 4 << 20

// Make is make([]Element, length).
func Make[Element any](length int) []Element {
	made := make([]Element, length)
	if bytes := length * int(unsafe.Sizeof(made[0])); bytes >= minBytes {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(made))), bytes))
	}
	return made
}
