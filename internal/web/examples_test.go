package web_test

import (
	"bytes"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit/browser"
)

var examples = []struct {
	view, kind string
	words      []string
	explore    func(p page)
}{
	{"compare", "ncd", []string{"gzip:9", "bzlib:9"}, nil},
	{"sweep", "sweep", []string{"Acceptable up to 32 KiB", "none found", "Window exceeded"}, func(p page) {
		p.Hover(".curve svg", 0.99, 0.5)
		p.Await(".readout", "KiB: 0.0000, near-copy 0.0")
		p.Type(".curve:nth-child(2) svg", browser.End)
		p.Await(".curve:nth-child(2) .readout", "KiB: 0.9")
	}},
	{"audit", "audit", []string{"Verdicts on 12 inputs", "Triangle inequality"}, nil},
	{"explain", "explain", []string{"0.4286", "copy 3 from 7 back"}, func(p page) {
		p.Set("[name=model]", "blocksort")
		p.Click(".primary")
		p.Await(".result", "0.6250", "oobbrrssddddbb")
	}},
	{"cluster", "matrix", []string{"Heat map of 12 items", "Newick"}, func(p page) {
		p.Type(".heatmap", browser.ArrowRight)
		p.Await(".readout", "0.", "(germanic) and germanic/")
	}},
	{"search", "search", []string{"Your text → romance", "romance/spanish"}, nil},
}

func TestEachExampleGivesWhatItsCurlLineDoes(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		p := open(newSite(t), "/")
		for _, example := range examples {
			p.visit(example.view)
			p.Click(".example")
			p.Await(".result", example.words...)
			if example.explore != nil {
				example.explore(p)
			}
			p.inspect(example.view)
			saved := p.Download(".of-" + example.kind + " button:last-child")
			printed, err := p.curl(t.TempDir())
			if err != nil || !bytes.Equal(saved, printed) {
				t.Errorf("%s: the page saved\n%.500s\nand curl printed\n%.500s\n%v", example.view, saved, printed, err)
			}
		}
	})
}
