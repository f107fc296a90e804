package web_test

import (
	"bytes"
	"testing"

	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/testkit/browser"
)

// examples has a row for each view of a computation.
var examples = []struct {
	view        string
	computation *compute.Computation
	words       []string
	explore     func(p page)
}{
	{"compare", compute.Pair, []string{"alike at a distance of"}, func(p page) {
		p.Await(".passages iframe.loaded")
		p.Click(".codecs summary")
		p.Await(".codecs", "gzip:9", "bzlib:9", "ppmz")
		p.Until(`!$('.waiting')`)
	}},
	{"groups", compute.Groups, []string{"2 pairs"}, func(p page) {
		p.Await(".pairs", "cleo.txt", "eli.txt", "ada.txt", "ben.txt", "Identity")
	}},
	{"cluster", compute.Matrix, []string{"Heat map of 12 items", "Newick"}, func(p page) {
		p.Type(".heatmap", browser.ArrowRight)
		p.Await(".readout", "0.", "(germanic) and germanic/")
	}},
	{"search", compute.Search, []string{"Your text", "→ romance", "romance/spanish", "El viejo pescador"}, nil},
	{"classify", compute.Classify, []string{"Your text", "→ romance", "Score", "not the chance"}, nil},
	{"sweep", compute.Sweep, []string{"Acceptable up to 32 KiB", "none found", "Window exceeded"}, func(p page) {
		p.Hover(".curve svg", 0.99, 0.5)
		p.Await(".readout", "KiB: 0.0000, near-copy 0.0")
		p.Type(".curve:nth-child(2) svg", browser.End)
		p.Await(".curve:nth-child(2) .readout", "KiB: 0.9")
	}},
	{"audit", compute.Audit, []string{"Verdicts on 5 inputs"}, func(p page) {
		p.Await(".result tr:has(.failed)", "Idempotency", "long.txt")
	}},
	{"explain", compute.Explain, []string{"0.4286 is the distance", "copy 3 from 7 back"}, func(p page) {
		p.Await(".formula", "max(C(xy) − C(x), C(yx) − C(y))", "= max(20 − 14, 20 − 14) / max(14, 14)")
		p.Set("[name=model]", "blocksort")
		p.Click(".primary")
		p.Await(".result", "0.6250", "oobbrrssddddbb")
	}},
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
			p.expect(example.view+" is not called unreliable", `!$('.unreliable')`)
			p.inspect(example.view)
			saved := p.Download(".of-" + example.computation.Name + " .as-json")
			printed, err := p.curl(t.TempDir())
			if err != nil || !bytes.Equal(saved, printed) {
				t.Errorf("%s: the page saved\n%.500s\nand curl printed\n%.500s\n%v", example.view, saved, printed, err)
			}
		}
	})
}

func TestThePageOffersEachComputationsInputsAndOptions(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		p := open(newSite(t), "/")
		// A tree is a part of the view of a matrix, and passages are one of the view of a distance.
		for _, example := range examples {
			p.visit(example.view)
			for _, input := range example.computation.Inputs {
				// A sweep of x against y is left to programs: the page sweeps each file against itself.
				if example.view != "sweep" || !input.Role.Single {
					p.expect(example.view+" takes "+input.Role.Part, `$(%q)`, pickerOf(input.Role.Part))
				}
			}
			for _, option := range example.computation.AllOptions() {
				if name := option.Spec().Name; name != compute.FormatOption.Name {
					p.expect(example.view+" has one field "+name, `$$('form.card [name=%s]').length === 1`, name)
				}
			}
		}
	})
}
