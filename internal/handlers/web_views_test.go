package handlers

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// markupName would load a picture, and so fail the test, if it became markup. It tries the shell's and curl's quoting too.
const markupName = `<img src=x> it's "$HOME";,\n.txt`

// curl runs the view's curl line in a folder, and returns what it prints.
func (b *tab) curl(folder string) []byte {
	b.t.Helper()
	testkit.Tool(b.t, "curl")
	b.click("form .curl summary")
	b.await("form .curl pre", "curl")
	command := exec.CommandContext(b.ctx, testkit.Tool(b.t, "sh"))
	command.Dir, command.Stdin, command.Env = folder, strings.NewReader(b.text("form .curl pre")), append(os.Environ(), "NO_PROXY=*", "NCD_TOKEN=secret")
	output, err := command.Output()
	must(b.t, err)
	return output
}

// drop drags a file or a folder from the disk on to a picker.
func (b *tab) drop(field, path string) {
	b.t.Helper()
	at := evaluated[[2]float64](b, `{ const box = document.querySelector('[name=%s]').getBoundingClientRect(); [box.left + 40, box.top + 40] }`, field)
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{path}, DragOperationsMask: 1}
		_, err := chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: at[0], Y: at[1], Data: data})
		must(b.t, err)
	}
}

func TestThePageRunsEachExampleAsItsCurlLineDoes(t *testing.T) {
	b := openTab(t, newTestServer(t), "/")
	for _, view := range []struct {
		name, kind string
		words      []string
		try        func()
	}{
		{"compare", "ncd", []string{"Knowing one input saves", "gzip:9", "bzlib:9"}, nil},
		{"sweep", "sweep", []string{"Acceptable up to 32 KiB", "none found", "Window exceeded"}, func() {
			b.hover(".curve svg", 0.99, 0.5)
			b.await(".readout", "KiB: 0.0000, near-copy 0.0")
			b.do(chromedp.Focus(chromedp.CSS(".curve:nth-child(2) svg")), chromedp.KeyEvent(kb.End))
			b.await(".curve:nth-child(2) .readout", "KiB: 0.9")
		}},
		{"audit", "audit", []string{"Verdicts on 12 inputs", "Triangle inequality"}, nil},
		{"explain", "explain", []string{"0.4286", "copy 3 from 7 back"}, func() {
			b.set("[name=model]", "blocksort")
			b.click(".primary")
			b.await(".result", "0.6250", "oobbrrssddddbb")
		}},
		{"cluster", "matrix", []string{"Heat map of 12 items", "Newick"}, func() {
			b.do(chromedp.Focus(chromedp.CSS(".heatmap")), chromedp.KeyEvent(kb.ArrowRight))
			b.await(".readout", "0.", "(germanic) and germanic/")
		}},
		{"search", "search", []string{"Your text → romance", "romance/spanish", "votes"}, nil},
	} {
		b.visit(view.name)
		b.click(".example")
		b.await(".result", view.words...)
		if view.try != nil {
			view.try()
		}
		b.inspect(view.name)
		if saved, printed := b.download(".of-"+view.kind+" button:last-child", view.kind+".json"), b.curl(""); !slices.Equal(saved, printed) {
			t.Errorf("%s: the page saved\n%.500s\nand curl printed\n%.500s", view.name, saved, printed)
		}
	}
}

func TestThePageClustersADroppedFolderWithEveryDownload(t *testing.T) {
	files := map[string][]byte{".hidden": nil, "family0/" + markupName: testkit.Text(0, 500)}
	for i, text := range relatives(5)[:5] {
		files[fmt.Sprintf("family%d/%d", i%3, i)] = text
	}
	mounted, folder := mounting(t, "c", files)
	s := newTestServer(t, mounted)
	b := openTab(t, s, "/#cluster")
	b.await("[name=corpus]", "c")
	b.drop("files", folder)
	b.await(".listing", "6 files", "family0/"+markupName)
	b.click(".primary")
	b.await(".result .rows", markupName)
	b.await(".of-tree")
	var printed api.Matrix
	must(t, json.Unmarshal(b.curl(folder), &printed))
	if !slices.Contains(printed.Names, "family0/"+markupName) || printed.Labels[0] != "family0" {
		t.Errorf("curl got %+v", printed)
	}
	for _, kind := range []string{"matrix", "tree"} {
		offered := strings.Split(strings.ToLower(b.text(".of-"+kind+" button")), "\n")
		for _, f := range formats[kind] {
			b.download(fmt.Sprintf(".of-%s button:nth-of-type(%d)", kind, slices.Index(offered, f.name)+1), kind+"."+f.name)
			if f.name == "phylip" {
				b.await(".warning", "Renamed", "<img_src=x>")
			}
		}
	}
	newick, err := os.ReadFile(filepath.Join(b.downloads, "tree.newick"))
	if want := s.postJSON("/v1/tree?corpus=c&format=newick", "").body; err != nil || !slices.Equal(newick, want) {
		t.Errorf("saved %s, %v; want %s", newick, err, want)
	}

	b.set("[name=method]", "quartet")
	b.await(".drawing img")
	b.visit("search")
	b.await("[name=corpus]", "c")
	b.set("[name=corpus]", "c")
	b.set("[name=k]", "1")
	b.click(".primary")
	b.await(".result", "83.3% accuracy on 6 queries", markupName) // one family has one member
	b.inspect("search-graded")
}

func TestThePageExploresAHeatMapOf1000Items(t *testing.T) {
	s, table := newTestServer(t), "name,label,text\n"
	for i := range 1000 {
		table += fmt.Sprintf("item%d,family%d,%x\n", i, i%5, testkit.Edited(i, testkit.Text(i%5, 24), 2))
	}
	path := filepath.Join(t.TempDir(), "items.csv")
	must(t, os.WriteFile(path, []byte(table), 0o600))
	b := openTab(t, s, "/#cluster")
	b.await("[name=codec]", "mix")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{path}))
	b.click(".primary")
	b.await(".result", "Heat map of 1,000 items", "Newick")

	// Pointing and zooming stay smooth because they do not paint the picture again, and need few elements.
	evaluated[bool](b, `CanvasRenderingContext2D.prototype.putImageData = () => console.error('painted again'); true`)
	b.hover(".heatmap canvas", 0.5, 0.52)
	b.await(".readout", "(family")
	_, pair, _ := strings.Cut(b.text(".readout"), "(")
	if family, other, _ := strings.Cut(pair, ")"); !strings.Contains(other, family) {
		t.Errorf("near the diagonal, two families meet: %s", b.text(".readout"))
	}
	b.inspect("large")
	b.set("input[type=range]", "0.8")
	b.await(".heatmap .named")
	b.hover(".heatmap", 0.7, 0.4)
	eventually(t, "the names beside the cursor are those that are read out", func() bool {
		return evaluated[bool](b, `{ const [cursor, frame] = ['.cursor', '.heatmap'].map((part) => document.querySelector(part).getBoundingClientRect());
			const beside = [[frame.left + 130, cursor.top + 8], [cursor.left + 8, frame.top + 130]].map((at) => document.elementFromPoint(...at)?.textContent);
			[...document.querySelectorAll('.readout .name')].every((name, i) => name.textContent.startsWith(beside[i] + ' ')) }`)
	})
	if elements := evaluated[int](b, `document.querySelectorAll('.heatmap *').length`); elements > 200 {
		t.Errorf("the heat map has %d elements", elements)
	}
	b.photograph("zoomed")
}
