package render

import (
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/groups"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/report"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var groupsFormats = []Format{
	asJSON,
	spelled("csv", export.PairsCSV, export.InSheet, memberNames),
	spelled("members", export.MembersCSV, export.InSheet, memberNames),
	as("html", report.GroupsHTML),
	asText(describeGroups),
}

func memberNames(r *groups.Result) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, group := range r.Groups {
			for _, name := range slices.Concat(group.Names, group.Labels) {
				if !yield(name) {
					return
				}
			}
		}
	}
}

func describeGroups(w io.Writer, r *groups.Result) {
	if len(r.Pairs) > 0 {
		header := []any{"NCD", "GROUP", "X", "Y"}
		if r.HasOverlaps() {
			header = append(header, "X IN Y", "Y IN X", "IDENTITY")
		}
		t := terminal.NewTable(w, header...)
		for _, pair := range r.Pairs {
			cells := []any{pair.NCD, pair.Group, pair.X, pair.Y}
			for _, figure := range pair.Overlap() {
				cells = append(cells, figure)
			}
			t.Row(cells...)
		}
		t.End()
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, report.GroupsSummary(r))
}
