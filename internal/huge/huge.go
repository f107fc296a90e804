// Package huge allocates large tables that are read at random, where huge pages spare most misses of the TLB.
//
// It is not for what is written once from end to end. A virtual machine may hand its idle huge pages back to its host,
// and touching them again then takes several times as long as touching small ones.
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
