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
	t := terminal.NewTable(w, "CODEC", "PROPERTY", "VERDICT", "WORST", "ALLOWED", "UNIT", "WITNESSES")
	for _, codec := range r.Results {
		for _, p := range codec.Properties {
			t.Row(codec.Codec, p.Property, p.Verdict, p.WorstDeviation, p.Allowance, p.Unit, strings.Join(p.Witnesses, ", "))
		}
	}
	t.End()
	if r.Sampled {
		fmt.Fprintf(w, "\nA sample of %d of the %d inputs, with seed %d.\n", len(r.Names), r.Items, r.Seed)
	}
}
