package handlers

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/report"
)

// format is one way to write a computation's result.
type format struct {
	name  string
	write func(w io.Writer, result any) error
	// spelling is nil where the format holds any name, or none.
	spelling *export.Spelling
}

func as[Result any](name string, write func(io.Writer, *Result) error, spelling *export.Spelling) format {
	return format{name, func(w io.Writer, result any) error { return write(w, result.(*Result)) }, spelling}
}

var asJSON = format{name: "json", write: func(w io.Writer, result any) error { return json.NewEncoder(w).Encode(result) }}

// formats lists each computation's formats, the default first.
var formats = map[string][]format{
	"ncd":     {asJSON},
	"audit":   {asJSON, as("html", report.AuditHTML, nil)},
	"explain": {asJSON, as("html", report.ExplanationHTML, nil)},
	"search":  {asJSON, as("csv", export.SearchCSV, export.InSheet)},
	"sweep": {
		asJSON,
		as("csv", export.SweepCSV, export.InSheet),
		as("svg", report.SweepSVG, export.InDrawing),
		as("html", report.SweepHTML, export.InDrawing),
	},
	"matrix": {
		as("json", export.MatrixJSON, nil),
		as("csv", export.MatrixCSV, export.InSheet),
		as("phylip", export.MatrixPHYLIP, export.InWords),
		as("nexus", export.MatrixNexus, export.InNexus),
		as("complearn", export.MatrixCompLearn, export.InWords),
		as("npy", export.MatrixNPY, nil),
		as("svg", export.MatrixSVG, export.InDrawing),
	},
	"tree": {
		asJSON,
		as("newick", export.TreeNewick, export.InQuotes),
		as("dot", export.TreeDOT, export.InQuotes),
		as("nexus", export.TreeNexus, export.InNexus),
		as("svg", export.TreeSVG, export.InDrawing),
	},
}

var mediaTypes = map[string]string{
	"json":      "application/json",
	"csv":       "text/csv; charset=utf-8",
	"svg":       "image/svg+xml",
	"html":      "text/html; charset=utf-8",
	"phylip":    "text/x-phylip; charset=utf-8",
	"nexus":     "text/x-nexus; charset=utf-8",
	"complearn": "text/x-complearn; charset=utf-8",
	"npy":       "application/x-npy",
	"newick":    "text/x-newick; charset=utf-8",
	"dot":       "text/vnd.graphviz; charset=utf-8",
}

// reportPolicy lets a report or a drawing style itself, and nothing more.
const reportPolicy = strictPolicy + "; style-src 'unsafe-inline'; img-src data:"

// chooseFormat returns the format of that name or, for no name, the one that the Accept header likes best.
func chooseFormat(kind, name string, r *http.Request) (format, error) {
	offered := formats[kind]
	if name == "" {
		return acceptedFormat(offered, r.Header.Get("Accept")), nil
	}
	names := make([]string, len(offered))
	for i, f := range offered {
		if names[i] = f.name; strings.EqualFold(f.name, name) {
			return f, nil
		}
	}
	return format{}, fault.New(fault.Invalid, "bad_option", "option format must be one of %s here, not %.60q", strings.Join(names, ", "), name)
}

func acceptedFormat(offered []format, accept string) format {
	best, bestWeight := offered[0], 0.0
	for entry := range strings.SplitSeq(accept, ",") {
		mediaType, parameters, _ := mime.ParseMediaType(entry) // a malformed entry matches nothing
		weight, _ := strconv.ParseFloat(cmp.Or(parameters["q"], "1"), 64)
		found := slices.IndexFunc(offered, func(f format) bool {
			own, _, _ := strings.Cut(mediaTypes[f.name], ";")
			return mediaType == own || mediaType == "*/*"
		})
		if mediaType == "*/*" {
			weight /= 2 // a type that is named beats the wildcard beside it
		}
		if found >= 0 && weight > bestWeight {
			best, bestWeight = offered[found], weight
		}
	}
	return best
}

func (f format) checkShape(rectangle bool) error {
	if rectangle && (f.name == "phylip" || f.name == "nexus" || f.name == "complearn") {
		return fault.New(fault.Invalid, "bad_option", "%s holds only a square matrix; for a rectangle send format=json, csv, npy or svg", f.name)
	}
	return nil
}

var writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

// respond streams a result. It returns an error only while nothing has been written.
func (s *Server) respond(w http.ResponseWriter, ticket *pool.Ticket, f format, result any) error {
	if m, ok := result.(*api.Matrix); ok {
		if err := f.checkShape(len(m.Columns) > 0); err != nil {
			return err
		}
		if f.name == "svg" {
			if err := ticket.Claim(export.HeatMapBytes(m)); err != nil {
				return err
			}
		}
	}
	header := w.Header()
	reliable, warnings := verdict(result)
	header.Set("Content-Type", mediaTypes[f.name])
	header.Add("Vary", "Accept")
	header.Set("NCD-Reliable", strconv.FormatBool(reliable))
	if f.name != asJSON.name {
		header.Set("Content-Security-Policy", reportPolicy)
	}
	header.Set("NCD-Warnings", warningsHeader(slices.Concat(warnings, f.spelling.Warnings(result))))
	buffered := writers.Get().(*bufio.Writer)
	buffered.Reset(w)
	err := cmp.Or(f.write(buffered, result), buffered.Flush())
	buffered.Reset(nil)
	writers.Put(buffered)
	if err != nil {
		s.Logger.Warn("answer cut short", "request_id", header.Get(requestIDHeader), "error", err)
		w.WriteHeader(http.StatusOK)
		panic(http.ErrAbortHandler)
	}
	return nil
}

func verdict(result any) (reliable bool, warnings []api.Warning) {
	switch r := result.(type) {
	case *api.Distance:
		return r.Reliable, r.Warnings
	case *api.Sweep:
		return r.Reliable, r.Warnings
	case *api.Audit:
		return r.Reliable, r.Warnings
	case *api.Explanation:
		return r.Reliable, r.Warnings
	case *api.Matrix:
		return r.Reliable, r.Warnings
	case *api.Tree:
		return r.Reliable, r.Warnings
	case *api.Search:
		return r.Reliable, r.Warnings
	}
	panic(fmt.Sprintf("%T is no result", result))
}

// warningsHeader writes warnings as JSON in ASCII, short enough for any proxy. Past that, the lists of items go first,
// and then the last warnings.
func warningsHeader(warnings []api.Warning) string {
	const longest = 3500
	warnings = append([]api.Warning{}, warnings...)
	for {
		encoded, _ := json.Marshal(warnings) // strings and numbers always encode
		var ascii []byte
		for _, unit := range utf16.Encode([]rune(string(encoded))) {
			if unit < unicode.MaxASCII {
				ascii = append(ascii, byte(unit))
			} else {
				ascii = fmt.Appendf(ascii, `\u%04x`, unit)
			}
		}
		if len(ascii) <= longest {
			return string(ascii)
		}
		if listed := slices.IndexFunc(warnings, func(w api.Warning) bool { return w.Items != nil }); listed >= 0 {
			warnings[listed].Items = nil
		} else {
			warnings = warnings[:len(warnings)-1]
		}
	}
}
