package store

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// allocate gives part of a file its blocks on the disk.
func allocate(file *os.File, offset, length int64) error {
	err := fallocate(file, 0, offset, length)
	if errors.Is(err, errors.ErrUnsupported) {
		return writeZeros(file, offset, length)
	}
	return err
}

// allocatePastEnd sets blocks aside for a file to grow into, where its file system can, and leaves its size as it is.
func allocatePastEnd(file *os.File, offset, length int64) error {
	err := fallocate(file, unix.FALLOC_FL_KEEP_SIZE, offset, length)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}

func fallocate(file *os.File, mode uint32, offset, length int64) error {
	for {
		err := unix.Fallocate(int(file.Fd()), mode, offset, length)
		if !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
