package web_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/browser"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of each view of the web page")

// markupName would load a picture, and so fail the test, if it became markup. It also tries the quoting of curl.
const markupName = `<img src=x> it's "$HOME";,\n.txt`

var browsers = []*browser.Browser{{Name: browser.Chromium}, {Name: browser.Firefox}}

func TestMain(m *testing.M) {
	var err error
	if programFolder, err = os.MkdirTemp("", "program"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(programFolder)
	for _, b := range browsers {
		defer b.Close()
	}
	m.Run()
}

// page is a tab on a site.
type page struct {
	*browser.Tab
	t *testing.T
}

// opener opens a path of a site in the browser under test.
type opener func(s *site, path string) page

// inEachBrowser runs a test once for each browser.
func inEachBrowser(t *testing.T, test func(t *testing.T, open opener)) {
	t.Helper()
	if testing.Short() {
		t.Skip("starts browsers")
	}
	for _, b := range browsers {
		t.Run(b.Name, func(t *testing.T) {
			testkit.Tool(t, b.Name)
			test(t, func(s *site, path string) page {
				t.Helper()
				p := page{b.Open(t, s.url+path), t}
				// The page's policy stops a request to another host, and markup that a name has become.
				p.run(`addEventListener('securitypolicyviolation', (event) =>
					console.error('the policy stopped', event.violatedDirective, event.blockedURI))`)
				return p
			})
		})
	}
}

func (p page) run(expression string, args ...any) {
	p.t.Helper()
	browser.Value[any](p.Tab, expression, args...)
}

func (p page) text(selector string) string {
	p.t.Helper()
	return strings.Join(p.Texts(selector), "\n")
}

// expect checks an expression now, where Until would wait for it.
func (p page) expect(what, expression string, args ...any) {
	p.t.Helper()
	if !browser.Value[bool](p.Tab, "Boolean("+expression+")", args...) {
		p.t.Errorf("not so: %s\nThe page says:\n%.2000s", what, p.text("main"))
	}
}

// expectInSight checks that an element is on the screen, and that nothing covers it.
func (p page) expectInSight(selector string) {
	p.t.Helper()
	p.expect(selector+" is in sight", `((found, box = found.getBoundingClientRect()) =>
		[box.top + 2, box.bottom - 2].every((y) =>
			found.contains(document.elementFromPoint(box.left + box.width / 2, y)))
	)($(%q))`, selector)
}

func pickerOf(field string) string { return "[name=" + field + "-picker] " }

// choose gives a picker some files of a folder.
func (p page) choose(field, folder string, names ...string) {
	p.t.Helper()
	var paths []string
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	p.change(field, func() { p.Choose(pickerOf(field)+"input[type=file]", paths...) })
}

// chooseFolder gives a picker a folder. Firefox cannot be made to choose or drop one, so there the picker gets files
// with the paths that it would have given them.
func (p page) chooseFolder(field, folder string) {
	p.t.Helper()
	if p.Name == browser.Chromium {
		p.change(field, func() { p.Drop(pickerOf(field), folder) })
		return
	}
	var files [][2]string
	must(p.t, filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files = append(files, [2]string{strings.TrimPrefix(path, filepath.Dir(folder)+"/"), string(data)})
		return err
	}))
	list, err := json.Marshal(files)
	must(p.t, err)
	p.change(field, func() {
		p.run(`((input) => {
			const chosen = ([path, text]) =>
				Object.defineProperty(new File([text], path.split('/').at(-1)), 'webkitRelativePath', {value: path});
			Object.defineProperty(input, 'files', {value: %s.map(chosen), configurable: true});
			input.dispatchEvent(new Event('change'));
		})($(%q))`, list, pickerOf(field)+"input[webkitdirectory]")
	})
}

// change waits until a picker has taken what choose gives it.
func (p page) change(field string, choose func()) {
	p.t.Helper()
	p.Await(pickerOf(field))
	p.run(`(window.taken = false, $(%[1]q).oninput = ({target}) => window.taken ||= target === $(%[1]q))`,
		pickerOf(field))
	choose()
	p.Until(`window.taken`)
}

func (p page) visit(view string) {
	p.t.Helper()
	p.Click(`nav a[href="#` + view + `"]`)
	p.Await(`nav a[href="#` + view + `"][aria-current]`)
}

// curl runs the form's curl line in a folder, and returns what it prints.
func (p page) curl(folder string, variables ...string) ([]byte, error) {
	p.t.Helper()
	testkit.Tool(p.t, "curl")
	p.Click("form .curl summary")
	p.Await("form .curl pre", "curl")
	command := exec.CommandContext(p.t.Context(), testkit.Tool(p.t, "sh"))
	command.Dir, command.Stdin = folder, strings.NewReader(p.text("form .curl pre"))
	command.Env = slices.Concat(os.Environ(), []string{"NO_PROXY=*", "NCD_TOKEN=secret"}, variables)
	p.Click("form .curl summary")
	p.Until(`$("form .curl pre").textContent === ""`)
	return command.Output()
}

// inspect checks that a view fits a phone and a desktop, and follows the colour scheme.
func (p page) inspect(name string) {
	p.t.Helper()
	for _, width := range []int{360, 1200} {
		p.Resize(width, 900)
		p.expect(fmt.Sprintf("%s fits %d pixels", name, width), `document.documentElement.scrollWidth <= innerWidth`)
		for _, scheme := range []string{"dark", "light"} {
			if p.SetScheme(scheme) {
				p.Until(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128 === %t`,
					scheme == "dark")
				p.photograph(fmt.Sprintf("%s-%d-%s", name, width, scheme))
			}
		}
	}
}

// photograph saves a picture of the whole page, where -screenshots asks for them.
func (p page) photograph(name string) {
	p.t.Helper()
	if *screenshots == "" {
		return
	}
	size := browser.Value[[3]int](p.Tab, `[innerWidth, innerHeight, document.documentElement.scrollHeight]`)
	p.Resize(size[0], min(size[2], 2400))
	must(p.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+p.Name+".png"), p.Screenshot(), 0o600))
	p.Resize(size[0], size[1])
}
