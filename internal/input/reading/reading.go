// Package reading holds what the readers of texts, sequences, documents and programs share while they prepare one
// input: its limits, and what they have to report.
package reading

import (
	"context"
	"fmt"
	"slices"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// Limits bound the preparation of one input.
type Limits struct {
	// MaxBytes bounds the content.
	MaxBytes int64
	// Reserve is told of memory before it is taken. At the end, a negative number gives back all but the content's.
	Reserve func(bytes int64) error
}

// Report is what was found beside the content.
type Report struct {
	// Steps are those that changed something.
	Steps []string
	// Doubts has at most one of each code.
	Doubts []Doubt
	// Records are the sequences, or the files of an archive, in order.
	Records []Record
}

// Doubt says why a distance to the input may mislead.
type Doubt struct {
	Code string
	// Message names the cause and the cure. It reads on from the input's name: "is a scan, so …".
	Message string
}

// The codes of doubts.
const (
	Unread          = "unread_format"
	NotUTF8         = "not_utf8"
	Reads           = "unassembled_reads"
	UnknownLanguage = "unknown_language"
	// LeftOut alone leaves an answer reliable.
	LeftOut = "not_source_code"
)

// Record is a named part of the content.
type Record struct {
	Name, Description string
	// Start is its offset in the content.
	Start int
}

// RecordBytes is the memory that a record takes beside its strings, with the slack of a growing list.
const RecordBytes = 100

// Reading is the preparation of one input.
type Reading struct {
	Report
	// Context ends when the caller hangs up.
	Context context.Context
	// MaxBytes bounds the content.
	MaxBytes int64

	reserve   func(bytes int64) error
	heldBytes int64
}

// New starts a reading.
func New(ctx context.Context, limits Limits) *Reading {
	return &Reading{Report: Report{Steps: []string{}}, Context: ctx, MaxBytes: limits.MaxBytes, reserve: limits.Reserve}
}

// Reserve is told of memory before it is taken.
func (r *Reading) Reserve(bytes int64) error {
	err := r.reserve(bytes)
	if err == nil {
		r.heldBytes += bytes
	}
	return err
}

// Held returns the memory that is reserved.
func (r *Reading) Held() int64 { return r.heldBytes }

// Keep gives back all the reserved memory but so many bytes.
func (r *Reading) Keep(bytes int64) {
	if r.heldBytes > bytes {
		_ = r.Reserve(bytes - r.heldBytes) // giving back cannot fail
	}
}

// Grow makes room for n more bytes in buffer, and reserves what that takes.
func (r *Reading) Grow(buffer []byte, n int) ([]byte, error) {
	if cap(buffer)-len(buffer) >= n {
		return buffer, nil
	}
	size := max(len(buffer)+n, 2*cap(buffer), 1024)
	if err := r.Reserve(int64(size)); err != nil {
		return nil, err
	}
	return append(make([]byte, 0, size), buffer...), nil
}

// Did notes a step that changed something.
func (r *Reading) Did(step string) {
	if !slices.Contains(r.Steps, step) {
		r.Steps = append(r.Steps, step)
	}
}

// Doubt notes a doubt, unless there is one of that code.
func (r *Reading) Doubt(code, format string, args ...any) {
	if !slices.ContainsFunc(r.Doubts, func(d Doubt) bool { return d.Code == code }) {
		r.Doubts = append(r.Doubts, Doubt{code, fmt.Sprintf(format, args...)})
	}
}

// CannotRead notes that the input is what is said, and so is compared as its bytes.
func (r *Reading) CannotRead(what, cure string) {
	r.Doubt(Unread, "is %s, so its bytes are compared and not what it holds; %s", what, cure)
}

// TooLarge refuses content past MaxBytes.
func (r *Reading) TooLarge() error {
	return fault.ObjectSize.Fault(fault.TooLarge, "object_too_large",
		"it unpacks to over %s, the limit for one object", fault.Bytes(r.MaxBytes))
}

// Budget counts what a document unpacks to. Real ones stay far below it, and a bomb passes it early.
type Budget struct{ left, limit int64 }

// NewBudget returns the budget of a document of the given size.
func (r *Reading) NewBudget(fileBytes int) *Budget {
	const anyFileBytes, perByte = 16 << 20, 200
	limit := min(anyFileBytes+perByte*int64(fileBytes), 4*r.MaxBytes)
	return &Budget{limit, limit}
}

// Spend refuses the document once it has passed its budget.
func (b *Budget) Spend(bytes int64) error {
	b.left -= bytes
	if b.left >= 0 {
		return nil
	}
	return fault.New(fault.TooLarge, "document_too_large",
		"this document unpacks to over %s, which is the limit for one of its size; save it as plain text",
		fault.Bytes(b.limit))
}

// Damaged refuses a document that cannot be read to its end.
func Damaged(format string, cause any) error {
	return fault.New(fault.Unprocessable, "damaged_document",
		"this %s is damaged (%.200s); save it again, or send prepare=none to compare its bytes",
		format, fmt.Sprint(cause))
}
