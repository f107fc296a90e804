//go:build !amd64 || purego

package prefetch

import "unsafe"

func lines(unsafe.Pointer, int) {}

func elements(unsafe.Pointer, uintptr, unsafe.Pointer, uintptr, int) {}
