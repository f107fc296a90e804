package ingest

import (
	"fmt"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// Report gathers what is to be said about a request's files.
type Report struct {
	answer.Intake
	remarks []answer.Warning
	// tables counts the files that were read as tables. misfit says why the first that the options describe as one
	// was not.
	tables int
	misfit error
}

// Skip notes something that is left out.
func (r *Report) Skip(name, reason string) {
	r.SkippedCount++
	if len(r.Skipped) < answer.MaxListed {
		r.Skipped = append(r.Skipped, answer.Skipped{Name: name, Reason: reason})
	}
}

func (r *Report) noteSplit(file, into string, items int) {
	if len(r.Split) < answer.MaxListed {
		r.Split = append(r.Split, answer.Split{File: file, Into: into, Items: items})
	}
}

func (r *Report) noteMisfit(err error) {
	if r.misfit == nil {
		r.misfit = err
	}
}

// Err refuses options that describe a table where no file was one, since they would pass unused.
func (r *Report) Err() error {
	if r.tables > 0 {
		return nil
	}
	return r.misfit
}

// remark adds an item to the warning of a code, which is worded on its first.
func (r *Report) remark(code answer.Code, item, format string, args ...any) {
	at := slices.IndexFunc(r.remarks, func(w answer.Warning) bool { return w.Code == code })
	if at < 0 {
		at = len(r.remarks)
		r.remarks = append(r.remarks, answer.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
	}
	warning := &r.remarks[at]
	warning.Count++
	if len(warning.Items) < answer.MaxNamedItems {
		warning.Items = append(warning.Items, item)
	}
}

// Remarks returns the warnings about the files, but for what was left out.
func (r *Report) Remarks() []answer.Warning { return r.remarks }

// Warnings returns the remarks, and a warning about what was left out, which formats other than JSON can carry.
func (r *Report) Warnings() []answer.Warning {
	if r.SkippedCount == 0 {
		return r.remarks
	}
	first := r.Skipped[0]
	leftOut := answer.Warning{
		Code: answer.LeftOut, Count: r.SkippedCount,
		Message: fmt.Sprintf("%.200q is left out: %s", first.Name, first.Reason),
	}
	if r.SkippedCount > 1 {
		leftOut.Message += fmt.Sprintf("; the JSON counts %d in all, and lists them under skipped", r.SkippedCount)
	}
	for _, skipped := range r.Skipped[:min(len(r.Skipped), answer.MaxNamedItems)] {
		leftOut.Items = append(leftOut.Items, skipped.Name)
	}
	return append(slices.Clone(r.remarks), leftOut)
}

// NoItems returns the fault of files that gave no item, of which name is the first.
func (r *Report) NoItems(name string) error {
	if r.SkippedCount == 0 {
		return fault.New(fault.Unprocessable, "no_items",
			"%.200q holds no items; send split=none to take it whole", name)
	}
	return fault.New(fault.Unprocessable, "no_items", "no item is left: %d are left out, such as %.200q (%s)",
		r.SkippedCount, r.Skipped[0].Name, r.Skipped[0].Reason)
}
