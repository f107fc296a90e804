//go:build !purego

package squeeze

import "golang.org/x/sys/cpu"

//go:generate go run ./asmgen -pkg squeeze -out loops_amd64.s -stubs loops_amd64.go

const (
	blockBytes = 32
	// The runtime cannot interrupt assembly, so one call takes no more than this.
	maxCallBytes = 1 << 20
)

func spacesInBlocks(dst, src []byte, afterSpace bool) (read, written int, ascii bool) {
	ascii = true
	for cpu.X86.HasAVX2 && len(src)-read >= blockBytes {
		size := min(len(src)-read, maxCallBytes) &^ (blockBytes - 1)
		n, highBits := spacesAVX2(&dst[written], &src[read], size, afterSpace)
		read, written, ascii = read+size, written+n, ascii && highBits == 0
		afterSpace = IsSpace(src[read-1])
	}
	return read, written, ascii
}

func lettersInBlocks(dst, src []byte, table *[256]byte) (read, written int) {
	for cpu.X86.HasAVX2 && len(src)-read >= blockBytes {
		size := min(len(src)-read, maxCallBytes) &^ (blockBytes - 1)
		written += lettersAVX2(&dst[written], &src[read], size, &table['A'-1], table['?'])
		read += size
	}
	return read, written
}
