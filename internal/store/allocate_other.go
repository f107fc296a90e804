//go:build !linux

package store

import "os"

// allocate gives part of a file its blocks on the disk.
func allocate(file *os.File, offset, length int64) error { return writeZeros(file, offset, length) }

// allocatePastEnd does nothing here, so only the reserve is left for a log that the database file has no room for.
func allocatePastEnd(*os.File, int64, int64) error { return nil }
