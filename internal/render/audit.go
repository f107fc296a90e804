package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/audit"
	"github.com/ncdserver/ncdserver/internal/render/report"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var auditFormats = []Format{asJSON, as("html", report.AuditHTML), asText(describeAudit)}

func describeAudit(w io.Writer, r *audit.Result) {
	t := terminal.NewTable(w, "CODEC", "PROPERTY", "VERDICT", "WORST", "ALLOWED", "UNIT", "FAILED", "FAILING INPUTS")
	for _, codec := range r.Results {
		for _, p := range codec.Properties {
			t.Row(codec.Codec, p.Property, p.Verdict, p.WorstDeviation, p.Allowance, p.Unit,
				fmt.Sprintf("%d of %d", p.Failures, p.Trials), failingInputs(p))
		}
	}
	t.End()
	if r.Sampled {
		fmt.Fprintf(w, "\nA sample of %d of the %d inputs, with seed %d.\n", len(r.Names), r.Items, r.Seed)
	}
}

// failingInputs lists them, each with its number of failed trials where that is more than one.
func failingInputs(p audit.Property) string {
	var names []string
	for _, input := range p.Failing {
		if input.Failures > 1 {
			input.Name += fmt.Sprintf(" (%d)", input.Failures)
		}
		names = append(names, input.Name)
	}
	if p.EmptyFails {
		names = append(names, "the empty string")
	}
	if len(names) == 0 && p.ShowsWorst() {
		return "worst: " + strings.Join(p.Witnesses, " with ")
	}
	return strings.Join(names, ", ")
}
