// Package fault carries errors that are the caller's to mend, from where they are found to where they are shown.
//
// The detail of a fault is written for users: it names the cause and the cure, and never a server path or a query.
// Any other error is internal, and is logged but not shown.
package fault

import (
	"errors"
	"fmt"
)

// Kind is the class of a fault. The handlers map each to one HTTP status.
type Kind int

// The kinds of fault.
const (
	Invalid       Kind = iota + 1 // the request is malformed
	Unprocessable                 // the request is well formed, but its content cannot be used
	Unauthorized
	Forbidden
	NotFound
	Conflict
	TooLarge // past a stated limit
	Unsupported
	TimedOut    // the client stalled
	Busy        // worth sending again shortly
	Unavailable // something that the server needs is away
	StorageFull
)

// Error is a fault with a stable code for programs and a detail for people.
type Error struct {
	Kind   Kind
	Code   string
	Detail string
	// Limit is the setting that caused the fault, if one did.
	Limit Limit
}

func (e *Error) Error() string { return e.Detail }

// New returns a fault whose detail is formatted as by fmt.Sprintf. The code is in snake_case.
func New(kind Kind, code, format string, args ...any) error {
	return &Error{Kind: kind, Code: code, Detail: fmt.Sprintf(format, args...)}
}

// In says which input a fault was found in. Other errors, and nil, pass unchanged.
func In(name string, err error) error {
	found, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	return found.Limit.Fault(found.Kind, found.Code, "%q: %s", name, found.Detail)
}

// KindOf returns the kind of the fault in err, or 0 where there is none.
func KindOf(err error) Kind {
	if found, ok := errors.AsType[*Error](err); ok {
		return found.Kind
	}
	return 0
}
