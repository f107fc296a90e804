package huge

import "golang.org/x/sys/unix"

// advise takes memory that starts a page, as Go's large allocations do wherever pages have 8 KiB or less.
func advise(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // it is only advice
}
