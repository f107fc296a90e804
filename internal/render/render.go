// Package render is the table of the formats in which each computation's result can be written, for HTTP and the
// commands alike. Its subpackages do the writing.
package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/options"
)

// table lists each computation's formats, the default first.
var table = map[string][]Format{
	"ncd":      pairFormats,
	"sweep":    sweepFormats,
	"audit":    auditFormats,
	"explain":  explainFormats,
	"matrix":   matrixFormats,
	"tree":     treeFormats,
	"search":   searchFormats,
	"classify": classifyFormats,
	"overlap":  overlapFormats,
	"groups":   groupsFormats,
}

// Text is the format for people at a terminal. Every computation has it, and only the commands write it.
const Text = "text"

var mediaTypes = map[string]string{
	"json":      "application/json",
	"csv":       "text/csv; charset=utf-8",
	"members":   "text/csv; charset=utf-8",
	"labels":    "text/csv; charset=utf-8",
	"svg":       "image/svg+xml",
	"heatmap":   "application/vnd.ncdserver.heatmap+json",
	"html":      "text/html; charset=utf-8",
	"phylip":    "text/x-phylip; charset=utf-8",
	"nexus":     "text/x-nexus; charset=utf-8",
	"complearn": "text/x-complearn; charset=utf-8",
	"npy":       "application/x-npy",
	"newick":    "text/x-newick; charset=utf-8",
	"dot":       "text/vnd.graphviz; charset=utf-8",
}

// Served returns the formats that the API offers for a computation, the default first.
func Served(kind string) []Format {
	single := slices.DeleteFunc(slices.Clone(table[kind]), func(f Format) bool { return f.Name == Text })
	return append(single, allOf(slices.Clone(single)))
}

// Find returns the format of a computation that the API offers under a name.
func Find(kind, name string) (Format, error) {
	var names []string
	for _, f := range Served(kind) {
		if strings.EqualFold(f.Name, strings.TrimSpace(name)) {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Format{}, options.Refuse("format", "one of "+strings.Join(names, ", ")+" here", name)
}

// WriteText writes a computation's result for people.
func WriteText(w io.Writer, kind string, result answer.Result) error {
	for _, f := range table[kind] {
		if f.Name == Text {
			return f.Write(w, result)
		}
	}
	return fmt.Errorf("%s has no form as text", kind)
}
