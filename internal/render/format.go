package render

import (
	"io"
	"iter"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/render/export"
)

// Format is one way to write one computation's result.
type Format struct {
	Name string
	// Write streams the result. Beside it, it may hold a few copies of each name, and what Admit returned.
	Write func(io.Writer, answer.Result) error

	// mediaType is empty where the name tells it.
	mediaType string
	// spelling is nil where the format holds any name. names yields those that it is given.
	spelling *export.Spelling
	names    func(answer.Result) iter.Seq[string]
	// admit is nil where the format takes a result of any size, and needs no memory for it.
	admit func(Extent) (memoryBytes int64, err error)
}

// Extent is the size of a result, as far as that is known before the work: how many inputs are in role.Items, and how
// many in role.Against.
type Extent struct{ Items, Against int }

// ExtentOf returns the extent of a result whose formats depend on it, which says so by having a method Extent.
func ExtentOf(result answer.Result) (e Extent) {
	if sized, ok := result.(interface{ Extent() (items, against int) }); ok {
		e.Items, e.Against = sized.Extent()
	}
	return e
}

// MediaType returns the value of Content-Type.
func (f Format) MediaType() string {
	if f.mediaType != "" {
		return f.mediaType
	}
	return mediaTypes[f.Name]
}

// Admit refuses a result that the format cannot hold, and otherwise returns the memory that writing it takes.
func (f Format) Admit(e Extent) (memoryBytes int64, err error) {
	if f.admit == nil {
		return 0, nil
	}
	return f.admit(e)
}

// Warnings says what becomes of the names in a result that the format cannot hold.
func (f Format) Warnings(result answer.Result) []answer.Warning {
	if f.spelling == nil {
		return nil
	}
	var distinct []string
	seen := map[string]bool{}
	for name := range f.names(result) {
		if !seen[name] {
			seen[name] = true
			distinct = append(distinct, name)
		}
	}
	return f.spelling.Warnings(distinct)
}

// asJSON is the format that every result has by its type.
var asJSON = Format{Name: "json", Write: answer.WriteJSON}

// as returns a format for results of one type.
func as[R answer.Result](name string, write func(io.Writer, R) error) Format {
	return Format{Name: name, Write: func(w io.Writer, result answer.Result) error { return write(w, result.(R)) }}
}

// asText returns the format for people. Its errors stick to the writer.
func asText[R answer.Result](describe func(io.Writer, R)) Format {
	return as(Text, func(w io.Writer, result R) error {
		describe(w, result)
		return nil
	})
}

// spelled returns a format that cannot hold every name.
func spelled[R answer.Result](
	name string, write func(io.Writer, R) error, spelling *export.Spelling, names func(R) iter.Seq[string],
) Format {
	f := as(name, write)
	f.spelling, f.names = spelling, func(result answer.Result) iter.Seq[string] { return names(result.(R)) }
	return f
}

// limited returns the format with a check of its own.
func (f Format) limited(admit func(Extent) (memoryBytes int64, err error)) Format {
	f.admit = admit
	return f
}
