package huge

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const pageBytes = 2 << 20

// advise covers each huge page that memory touches, since the kernel uses one only where all of it is advised. Go maps
// its heap in multiples of that size, so the margins are a part of the heap too.
func advise(memory []byte) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(memory)))
	end := (start + uintptr(len(memory)) + pageBytes - 1) &^ (pageBytes - 1)
	start &^= pageBytes - 1
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_HUGEPAGE) // it is only advice
}
