package fault

import "fmt"

// Limit is a setting that bounds requests. Code that meets one says which, and whoever shows the fault says how the
// operator sets it.
type Limit int

// The limits.
const (
	ObjectSize Limit = iota + 1
	RequestSize
	Items
	ImportSize
	ImportItems
	DirectWork
	JobWork
	Memory
	Queue
	Jobs
	StorageQuota
)

// Fault is as New, for a fault that the limit causes.
func (l Limit) Fault(kind Kind, code, format string, args ...any) error {
	return &Error{Kind: kind, Code: code, Detail: fmt.Sprintf(format, args...), Limit: l}
}
