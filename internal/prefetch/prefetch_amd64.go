//go:build !purego

package prefetch

import "unsafe"

//go:noescape
func lines(start unsafe.Pointer, bytes int)

//go:noescape
func elements(table unsafe.Pointer, elementBytes uintptr, indexes unsafe.Pointer, indexBytes uintptr, count int)
