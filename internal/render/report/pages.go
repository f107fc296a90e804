// Package report writes the paper's studies for people: a sweep as a drawing, and a sweep, an audit and an explanation
// each as one page that needs no other file.
package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/ncdserver/ncdserver/internal/analysis/audit"
	"github.com/ncdserver/ncdserver/internal/analysis/explain"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/render/export/svg"
)

//go:embed templates
var files embed.FS

// templates are parsed on first use, so that commands start quickly.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"advice": SweepAdvice, "codecRows": codecRows, "legend": legendOf, "swatch": inlineSwatch, "plot": inlinePanel,
		"amount": amount, "visible": visible, "window": windowOf, "rotation": rotationOf,
		"words": func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
	}).ParseFS(files, "templates/*"))
})

// SweepHTML writes the advice, the table of the paper's Figure 15, and the curves.
func SweepHTML(w io.Writer, sweep *sweep.Result) error {
	panels, columns := layOut(sweep)
	return templates().ExecuteTemplate(w, "sweep.html",
		map[string]any{"Sweep": sweep, "Panels": panels, "Columns": columns})
}

// AuditHTML writes each codec's verdicts and their witnesses.
func AuditHTML(w io.Writer, audit *audit.Result) error {
	return templates().ExecuteTemplate(w, "audit.html", audit)
}

// ExplanationHTML writes each step of a teaching model.
func ExplanationHTML(w io.Writer, explanation *explain.Result) error {
	return templates().ExecuteTemplate(w, "explanation.html", explanation)
}

func inlinePanel(p panel) (template.HTML, error) { return inline(p.width, p.height, p.title(), p.draw) }

func inlineSwatch(entry legendEntry) (template.HTML, error) {
	return inline(swatchWidth, swatchHeight, "", entry.draw)
}

// inline may vouch for the markup because a canvas escapes all text.
func inline(width, height float64, title string, draw func(svg.Canvas)) (template.HTML, error) {
	var markup strings.Builder
	c := svg.Inline(&markup, width, height, title)
	draw(c)
	err := c.Close()
	return template.HTML(markup.String()), err
}

func amount(value float64, unit audit.Unit) string {
	if unit == audit.InBytes {
		return fmt.Sprintf("%.1f bytes", value)
	}
	return fmt.Sprintf("%.4f", value)
}
