package testkit

import (
	"errors"
	"testing"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// Must ends a test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantFault ends a test unless err is a fault with a code.
func WantFault(t testing.TB, err error, code string) {
	t.Helper()
	if found, ok := errors.AsType[*fault.Error](err); !ok || found.Code != code {
		t.Fatalf("want %s, got %v", code, err)
	}
}
