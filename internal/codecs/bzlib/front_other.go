//go:build !amd64 || purego

package bzlib

func moveToFront(runs []uint32, used []byte) { moveToFrontGo(runs, used) }
