package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/browser"
)

func TestCopiesStandOutInAClassOf30(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		const pattern = "Earth science 101 - Homework 3 - student%02d - final version.txt"
		s, essays := newSite(t), texts(pattern, 30, 0)
		for _, copier := range []int{7, 19, 30} {
			essays[fmt.Sprintf(pattern, copier)] = testkit.Edited(1, essays[fmt.Sprintf(pattern, copier-5)], 60)
		}
		s.store("class", essays)
		p := open(s, "/#cluster")
		p.Set("[name=corpus]", "class")
		p.Click(".primary")
		p.Await(".heatmap .rows", "…student01", "…student30")
		p.Await(".of-tree")
		p.inspect("class")
		dark := browser.Value[int](p.Tab, `(async (picture) => {
			await picture.decode();
			const canvas = new OffscreenCanvas(30, 30).getContext('2d');
			canvas.drawImage(picture, 0, 0, 30, 30);
			return canvas.getImageData(0, 0, 30, 30).data.filter((value, i) => i %% 4 === 1 && value < 128).length;
		})($('.heatmap img'))`)
		if dark != 30+2*3 {
			t.Errorf("%d cells are dark, and not just the diagonal and three pairs", dark)
		}

		p.Resize(1366, 641)
		for _, down := range []float64{0.01, 0.99} {
			p.run(`$('.heatmap').scrollIntoView({block: %g < 0.5 ? 'start' : 'end'})`, down)
			p.run(`$('.heatmap').scrollTop = %g * 1000`, down)
			p.Hover(".heatmap", 0.5, 0.5)
			p.Await(".readout", "student")
			p.expectInSight(".readout")
		}
		p.Set(".find input", "STUDENT19")
		p.Await(".readout", "student19", "student14")
		p.Await(".rows .found", "student19")
		p.expectInSight(".readout")
	})
}

func TestAHeatMapOf1000ItemsCanBeExplored(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		table, families := []byte("name,label,text\n"), [5][]byte{}
		for i := range families {
			families[i] = testkit.Text(i, 24)
		}
		for i := range 1000 {
			table = fmt.Appendf(table, "item%d,family%d,%x\n", i, i%5, testkit.Edited(i, families[i%5], 2))
		}
		p := open(newSite(t), "/#cluster")
		p.choose("files", writeFiles(t, map[string][]byte{"items.csv": table}), "items.csv")
		p.Click(".primary")
		p.Await(".result", "Heat map of 1,000 items", "Newick")

		p.Hover(".heatmap img", 0.5, 0.52)
		p.Await(".readout", "(family")
		_, pair, _ := strings.Cut(p.text(".readout"), "(")
		if family, other, _ := strings.Cut(pair, ")"); !strings.Contains(other, family) {
			t.Errorf("near the diagonal, two families meet: %s", p.text(".readout"))
		}
		p.inspect("large")

		p.Set(".find input", "item777")
		p.Await(".heatmap .named .found", "item777")
		p.Hover(".heatmap", 0.7, 0.4)
		// The names beside the cursor are those that are read out.
		p.Until(`((cursor, frame) =>
			[[frame.left + 140, cursor.top + 6], [cursor.left + 6, frame.top + 140]].every((at, i) =>
			$$('.readout .name')[i].textContent.startsWith(document.elementFromPoint(...at)?.textContent + ' '))
		)(...['.cursor', '.heatmap'].map((part) => $(part).getBoundingClientRect()))`)
		p.expect("only the names in sight are elements", `$$('.heatmap *').length < 250`)
		p.photograph("zoomed")
	})
}
