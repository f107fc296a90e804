package web_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/browser"
)

// tryOperation opens a computation in the reference, lets fill change it, and expects it to succeed.
func tryOperation(p page, operation string, fill func()) {
	p.t.Helper()
	p.Click(operation + " .opblock-summary-control")
	fill()
	p.Click(operation + " button.execute")
	const status = " .live-responses-table tbody .response-col_status"
	p.Await(operation + status)
	if !strings.HasPrefix(p.text(operation+status), "200") {
		p.t.Errorf("%s: %s", operation, p.text(operation+" :is(.curl-command, .live-responses-table)"))
	}
	p.Click(operation + " .opblock-summary-control") // open operations slow Swagger UI down
}

func TestTheReferenceRunsEachExample(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		p := open(newSite(t), "/docs")
		const computations = "[id^=operations-Computations-]"
		p.Await(computations)
		for _, id := range browser.Value[[]string](p.Tab, `$$(%q).map((operation) => operation.id)`, computations) {
			tryOperation(p, "#"+id, func() {})
		}
	})
}

func TestTheReferenceUploadsFilesAsOffered(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		folder := writeFiles(t, map[string][]byte{"a.txt": testkit.Text(1, 900), "b.txt": testkit.Text(2, 900)})
		p := open(newSite(t), "/docs")
		fields := map[string][2]string{"ncd": {"x", "y"}, "sweep": {"x", "y"}, "matrix": {"files", "files"}}
		for kind, parts := range fields {
			operation := "#operations-Computations-" + kind
			tryOperation(p, operation, func() {
				p.Set(operation+" .body-param-content-type select", "multipart/form-data")
				for i, name := range []string{"a.txt", "b.txt"} {
					row := operation + " tr[data-property-name=" + parts[i] + "] "
					if parts[i] == "files" {
						p.Click(row + ".json-schema-form-item-add")
						row += ".json-schema-form-item:nth-of-type(" + string(rune('1'+i)) + ") "
					}
					p.Choose(row+"input[type=file]", filepath.Join(folder, name))
				}
			})
		}
	})
}
