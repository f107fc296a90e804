package render

import (
	"fmt"
	"io"

	"github.com/ncdserver/ncdserver/internal/analysis/explain"
	"github.com/ncdserver/ncdserver/internal/render/report"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var explainFormats = []Format{asJSON, as("html", report.ExplanationHTML), asText(describeExplanation)}

func describeExplanation(w io.Writer, r *explain.Result) {
	for _, step := range r.Steps {
		fmt.Fprintf(w, "%s = %s: %d %s\n", step.Of, terminal.Plain(step.Text), step.Size, terminal.Plain(r.Unit))
		t := terminal.NewTable(w, "", "BLOCK", "LAST COLUMN", "MOVE TO FRONT", "BITS")
		if len(step.Blocks) == 0 {
			t = terminal.NewTable(w, "", "WINDOW", "LOOKAHEAD", "OFFSET", "LENGTH", "TEXT")
		}
		for _, token := range step.Tokens {
			t.Row("", token.Window, token.Lookahead, token.Offset, token.Length, token.Text)
		}
		for _, block := range step.Blocks {
			t.Row("", block.Text, block.LastColumn, block.MoveToFront, block.Bits)
		}
		t.End()
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "NCD", terminal.FourPlaces(r.NCD))
}
