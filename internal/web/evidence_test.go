package web_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/browser"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// passagesOnShow waits for the passages of a pair, and returns them.
func (p page) passagesOnShow() (overlap api.Overlap) {
	p.t.Helper()
	p.Await(".passages iframe.loaded")
	p.expect("both texts have a marked passage", `((report) =>
		report.querySelectorAll('.pane:has(mark)').length === 2 &&
		getComputedStyle(report.querySelector('.panes')).display === 'grid')($('.passages iframe').contentDocument)`)
	must(p.t, json.Unmarshal(p.Download(".passages .as-json"), &overlap))
	return overlap
}

// oneLine returns a text that fits a cell of a table.
func oneLine(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte(" ")) }

func TestCompareSaysWhatTheNumberMeans(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		book, genome := testkit.Text(1, 30_000), testkit.DNA(1, 16_000)
		folder := writeFiles(t, map[string][]byte{
			"book":    book,
			"edited":  testkit.Edited(1, book, 300),
			"excerpt": book[9000:10_000],
			"other":   testkit.Text(2, 30_000),
			"quoting": slices.Concat(testkit.Text(2, 27_000), book[:3000]),
			"genome":  genome,
			"distant": testkit.Mutated(1, genome, 0.3, "ACGT"),
		})
		p := open(newSite(t), "/")
		for _, pair := range []struct{ x, y, words string }{
			{"book", "book", "The same"},
			{"book", "edited", "Nearly the same"},
			{"book", "excerpt", "One lies mostly inside the other"},
			{"book", "other", "Unrelated, or only distantly related"},
			{"book", "quoting", "Far apart, but with shared passages"},
			{"genome", "distant", "Distantly related"},
		} {
			p.choose("x", folder, pair.x)
			p.choose("y", folder, pair.y)
			p.Click(".primary")
			p.Until(`$('.result:not(.old) .passages') && !$('.waiting')`)
			if verdict := p.text(".verdict"); verdict != pair.words {
				t.Errorf("%s is %s", pair.y, p.text(".headline"))
			}
		}
	})
}

func TestAClickOpensThePassagesOfAPairWhereverItsItemsAre(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		// Only a and b are alike, and b is the longer by a half.
		a := oneLine(testkit.Text(1, 2000))
		files := map[string][]byte{
			"a": a,
			"b": slices.Concat(a, oneLine(testkit.Text(2, 1000))),
			"c": oneLine(testkit.Text(3, 2000)),
		}
		files["rows.csv"] = fmt.Appendf(nil, "name,text\nc,%s\nb,%s\nblank,\na,%s\n", files["c"], files["b"], a)
		s, folder := newSite(t), writeFiles(t, files)
		delete(files, "rows.csv")
		s.store("stored", files)
		p := open(s, "/#groups")
		check := func(what string) {
			t.Helper()
			overlap := p.passagesOnShow()
			if sum := overlap.XInY + overlap.YInX; sum < 1.6 || sum > 1.7 {
				t.Errorf("%s: the shares are %g and %g", what, overlap.XInY, overlap.YInX)
			}
			p.Click("dialog .close")
		}

		p.choose("files", folder, "rows.csv")
		p.Click(".primary")
		p.Await(".intake", "rows.csv", "split into")
		p.inspect("groups-of-rows")
		p.Click(".pairs .opener")
		p.Await(".passages iframe")
		p.inspect("passages")
		check("rows of a table")

		p.visit("cluster")
		p.choose("files", folder, "a", "b", "c")
		p.Click(".job")
		p.Set(".find input", "a")
		p.Await(".readout", "a and b")
		at := browser.Value[[2]float64](p.Tab, `((cell, map) =>
			[(cell.x + 9 - map.x) / map.width, (cell.y + 9 - map.y) / map.height])(
			...['.cursor', '.heatmap img'].map((part) => $(part).getBoundingClientRect()))`)
		p.ClickAt(".heatmap img", at[0], at[1], 1)
		check("files of a job")

		p.visit("search")
		p.Set("textarea", string(a))
		p.Set("[name=corpus]", "stored")
		p.Click(".primary")
		p.Click(".queries tr:nth-child(2) .opener")
		p.Await("dialog", "Your text and b")
		check("a typed query and a member")

		genes := map[string][]byte{"one": testkit.DNA(1, 2000), "two": testkit.DNA(2, 2000)}
		s.store("stored", genes)
		p.Set("textarea", fmt.Sprintf(">one\n%s\n>two\n%s\n", genes["one"], genes["two"]))
		p.Click(".primary")
		p.Await(".intake", "2 records")
		p.Click(".queries .opener")
		if overlap := p.passagesOnShow(); overlap.XInY != 1 {
			t.Errorf("a pasted record has %g of itself in its copy", overlap.XInY)
		}
	})
}

func TestTheConfusionGridListsTheWrongOnes(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		table := []byte("label,text\n")
		for i := range 30 {
			label, start := i%3, ""
			if i == 0 {
				label, start = 1, "Mislabelled "
			}
			text := oneLine(testkit.Edited(i, testkit.Text(i%3, 300), 20))
			table = fmt.Appendf(table, "topic%d,%s%s\n", label, start, text)
		}
		folder := writeFiles(t, map[string][]byte{"train.csv": table})
		p := open(newSite(t), "/")
		for _, view := range []string{"search", "classify"} {
			p.visit(view)
			p.choose("corpus_files", folder, "train.csv")
			p.Click(".primary")
			p.Await(".result", "96.7% accuracy on 30 queries")
			p.expect("the grid has three right cells and a wrong one",
				`$$('.right').length === 3 && $$('.wrong').length === 1`)
			for _, control := range []string{".wrong button", ".list-wrong"} {
				p.Click(control)
				p.Await(".selection", "1 of 30 queries")
				p.Await(".queries", "Mislabelled", "→ topic0", "its own label is topic1")
				if control == ".list-wrong" {
					p.inspect(view + "-graded")
				}
				p.Click(".selection button")
			}
		}
	})
}

// The times are logged, and no condition: what keeps these views quick is that they make few elements.
func TestLargeResultsMakeFewElements(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		table := []byte("name,text\n")
		for i := range 500 { // ten families of 50 make 12,250 pairs
			table = fmt.Appendf(table, "item%d,%s\n", i, oneLine(testkit.Edited(i, testkit.Text(i%10, 400), 100)))
		}
		book := testkit.Text(1, 1<<20)
		pieces := slices.Collect(slices.Chunk(testkit.Edited(1, book, 300), 2000))
		slices.Reverse(pieces)
		shuffled := slices.Concat(pieces...)
		folder := writeFiles(t, map[string][]byte{"items.csv": table, "book": book, "shuffled": shuffled})
		p := open(newSite(t), "/#groups")
		timed := func(what string, step func()) {
			t.Helper()
			start := time.Now()
			step()
			p.AwaitPaint()
			t.Logf("%s took %s", what, time.Since(start).Round(time.Millisecond))
			p.expect(what+" makes few elements", `$$('main *').length < 3000`)
		}
		p.choose("files", folder, "items.csv")
		timed("finding groups", func() {
			p.Click(".primary")
			p.Await(".headline", "12,250 pairs")
		})
		timed("finding a name", func() {
			p.Set(".find input", "item499")
			p.Await(".selection", "49 pairs")
		})

		p.visit("compare")
		p.choose("x", folder, "book")
		p.choose("y", folder, "shuffled")
		timed("comparing two texts of 1 MB", func() {
			p.Click(".primary")
			p.Await(".passages iframe.loaded")
		})
		p.photograph("large-passages")
	})
}

func TestADroppedFolderIsClusteredWithEveryDownload(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		files := map[string][]byte{
			"top/.hidden": nil, "top/.git/a": nil, "top/.git/b": nil, "top/family0/" + markupName: testkit.Text(0, 500),
		}
		for i := range 5 {
			files[fmt.Sprintf("top/family%d/%d", i%3, i)] = testkit.Edited(i, testkit.Text(i%3, 500), 20)
		}
		folder := writeFiles(t, files)
		s := newSite(t, "--corpus=c="+filepath.Join(folder, "top"))
		p := open(s, "/#cluster")
		p.chooseFolder("files", filepath.Join(folder, "top"))
		p.Await(".listing", "6 files", "family0/"+markupName)
		p.Await(".left-out", "top/.git", "top/.hidden")
		p.expect("a hidden folder is named once", `$$('.left-out .name').length === 2`)
		p.inspect("hidden")
		p.Click(".primary")
		p.Await(".of-tree")
		printed, err := p.curl(folder)
		if saved := p.Download(".of-matrix .as-json"); !bytes.Equal(saved, printed) {
			t.Errorf("the page saved\n%s\nand curl printed\n%s\n%v", saved, printed, err)
		}
		for _, format := range []string{"csv", "phylip", "nexus", "complearn", "npy", "svg"} {
			want, err := s.api().Post("/v1/matrix?corpus=c&format="+format, rig.Body{})
			if saved := p.Download(".of-matrix .as-" + format); !bytes.Equal(saved, want) {
				t.Errorf("saved %.300s; want %.300s, %v", saved, want, err)
			}
			if format == "phylip" {
				p.Await(".warning", "Renamed")
			}
		}
		p.Set("[name=root]", "midpoint")
		want, err := s.api().Post("/v1/tree?corpus=c&format=newick&root=midpoint", rig.Body{})
		if saved := p.Download(".of-tree .as-newick"); !bytes.Equal(saved, want) {
			t.Errorf("saved %s; want %s, %v", saved, want, err)
		}
	})
}

func TestLongNamesAndTreesStayReadable(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s, files := newSite(t), texts("label/%d.txt", 4, 0)
		files["label/"+strings.Repeat("W", 200)] = files["label/1.txt"]
		s.store("c", files)
		p := open(s, "/#corpora/c")
		columnsFit := func(view string) {
			t.Helper()
			p.Await("main table", "WWW")
			for _, width := range []int{360, 1200} {
				p.Resize(width, 900)
				p.expect(view+" shows all its columns",
					`$$('.scroll').every((table) => table.scrollWidth <= table.clientWidth + 1)`)
			}
			p.inspect("long-" + view)
		}
		columnsFit("corpus")
		for _, view := range []string{"groups", "search"} {
			p.visit(view)
			p.Set("[name=corpus]", "c")
			p.Click(".primary")
			columnsFit(view)
		}

		p.visit("cluster")
		p.Set("[name=corpus]", "c")
		p.Click(".primary")
		p.Until(`$('.drawing img')?.naturalWidth`)
		p.inspect("long-cluster")
		p.Resize(360, 900)
		p.expect("the tree is not shrunk", `$('.drawing img').width >= $('.drawing img').naturalWidth`)
	})
}
