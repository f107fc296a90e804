// Package readtest makes readings for the tests of readers.
package readtest

import (
	"testing"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/reading"
)

// New returns a reading that may hold 512 MiB.
func New(t testing.TB) *reading.Reading {
	var held int64
	return reading.New(t.Context(), reading.Limits{MaxBytes: 64 << 20, Reserve: func(bytes int64) error {
		if held+bytes > 512<<20 {
			return fault.New(fault.TooLarge, "needs_too_much_memory", "it needs too much memory")
		}
		held += bytes
		return nil
	}})
}
