//go:build !amd64 || purego

package squeeze

func spacesInBlocks(_, _ []byte, _ bool) (read, written int, ascii bool) { return 0, 0, true }

func lettersInBlocks(_, _ []byte, _ *[256]byte) (read, written int) { return 0, 0 }
