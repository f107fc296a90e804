package web_test

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/browser"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of each view of the web page")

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

func (p page) visit(view string) {
	p.t.Helper()
	p.Click(`nav a[href="#` + view + `"]`)
	p.Await(`nav a[href="#` + view + `"][aria-current]`)
}

// curl runs the form's curl line in a folder, and returns what it prints.
func (p page) curl(folder string) ([]byte, error) {
	p.t.Helper()
	testkit.Tool(p.t, "curl")
	p.Click("form .curl summary")
	p.Await("form .curl pre", "curl")
	command := exec.CommandContext(p.t.Context(), testkit.Tool(p.t, "sh"))
	command.Dir, command.Stdin = folder, strings.NewReader(p.text("form .curl pre"))
	command.Env = append(os.Environ(), "NO_PROXY=*", "NCD_TOKEN=secret")
	p.Click("form .curl summary")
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
				p.Until(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128 === %t`, scheme == "dark")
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
