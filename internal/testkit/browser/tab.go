package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// Tab is one page. A step that goes wrong fails its test, and so does an error in the console.
type Tab struct {
	*Browser
	t         testing.TB
	id        string
	downloads []string // the paths of those that have ended and were not yet asked for
	loads     int
}

// Open returns a new tab, which closes with the test. It skips the test where the browser is missing.
func (b *Browser) Open(t testing.TB, url string) *Tab {
	t.Helper()
	if b.connection == nil {
		if err := b.start(t); err != nil {
			b.Close()
			t.Fatal(err)
		}
	}
	tab := &Tab{Browser: b, t: t}
	var created struct{ Context string }
	tab.must(b.call("browsingContext.create", object{"type": "tab"}, &created))
	tab.id = created.Context
	behavior := object{"type": "allowed", "destinationFolder": t.TempDir()}
	tab.must(b.call("browser.setDownloadBehavior", object{"downloadBehavior": behavior}, nil))
	t.Cleanup(func() {
		tab.command("browsingContext.close", object{}, nil)
		tab.readEvents()
	})
	tab.Resize(1200, 900)
	tab.command("browsingContext.navigate", object{"url": url, "wait": "complete"}, nil)
	return tab
}

func (tab *Tab) must(err error) {
	tab.t.Helper()
	if err != nil {
		tab.t.Fatal(err)
	}
}

// command sends a command about this tab.
func (tab *Tab) command(method string, params object, result any) {
	tab.t.Helper()
	params["context"] = tab.id
	tab.must(tab.call(method, params, result))
}

func (tab *Tab) readEvents() {
	tab.t.Helper()
	for _, event := range tab.takeEvents() {
		var params struct{ Level, Text, Filepath, Context string }
		tab.must(json.Unmarshal(event.Params, &params))
		if params.Level == "error" {
			tab.t.Errorf("in the console: %s", params.Text)
		}
		if event.Method == "browsingContext.load" && params.Context == tab.id {
			tab.loads++
		}
		if params.Filepath != "" {
			tab.downloads = append(tab.downloads, params.Filepath)
		}
	}
}

// remoteValue is a string, or a reference to an element.
type remoteValue struct {
	Value    json.RawMessage
	SharedID string
}

func (tab *Tab) evaluate(expression string) remoteValue {
	tab.t.Helper()
	var answer struct {
		Result           remoteValue
		ExceptionDetails struct{ Text string }
	}
	params := object{"expression": expression, "target": object{"context": tab.id}, "awaitPromise": true}
	tab.must(tab.call("script.evaluate", params, &answer))
	if answer.ExceptionDetails.Text != "" {
		tab.t.Fatalf("%s\nin %s", answer.ExceptionDetails.Text, expression)
	}
	return answer.Result
}

// Value returns what an expression gives or promises, by way of JSON. In it, $ and $$ find the first element and all
// the elements that match a selector. The expression is a format for args.
func Value[Type any](tab *Tab, expression string, args ...any) (value Type) {
	tab.t.Helper()
	const script = `(async ($, $$) => JSON.stringify(await (%s)) ?? "null")(
		(selector) => document.querySelector(selector), (selector) => [...document.querySelectorAll(selector)])`
	var text string
	tab.must(json.Unmarshal(tab.evaluate(fmt.Sprintf(script, fmt.Sprintf(expression, args...))).Value, &text))
	tab.must(json.Unmarshal([]byte(text), &value))
	return value
}

// Eventually waits until a condition holds.
func (tab *Tab) Eventually(what string, holds func() bool) {
	tab.t.Helper()
	if !poll(holds) {
		tab.t.Fatalf("never: %s\nThe page says:\n%.4000s", what, Value[string](tab, `document.body.innerText`))
	}
}

// Until waits until an expression, as for Value, is true.
func (tab *Tab) Until(expression string, args ...any) {
	tab.t.Helper()
	condition := fmt.Sprintf(expression, args...)
	tab.Eventually(condition, func() bool { return Value[bool](tab, "Boolean(await (%s))", condition) })
}

// Texts returns the text of each visible element that matches a selector.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	return Value[[]string](tab, `$$(%q).filter((found) => found.checkVisibility()).map((found) => found.textContent)`,
		selector)
}

// Await waits until visible elements match a selector, and have each of the given words among them.
func (tab *Tab) Await(selector string, words ...string) {
	tab.t.Helper()
	tab.Eventually(fmt.Sprintf("%s with %q", selector, words), func() bool {
		texts := tab.Texts(selector)
		all := strings.Join(texts, "\n")
		isMissing := func(word string) bool { return !strings.Contains(all, word) }
		return len(texts) > 0 && !slices.ContainsFunc(words, isMissing)
	})
}

// Download clicks an element, and returns the file that the browser saves. Chromium drops a page's downloads past ten
// in a second, so a test makes at most ten.
func (tab *Tab) Download(selector string) []byte {
	tab.t.Helper()
	tab.Click(selector)
	tab.Eventually("a download from "+selector, func() bool {
		tab.readEvents()
		return len(tab.downloads) > 0
	})
	data, err := os.ReadFile(tab.downloads[0])
	tab.must(err)
	tab.downloads = tab.downloads[1:]
	return data
}

// Follow presses Enter on an element that makes the browser load a page, and waits for that page.
func (tab *Tab) Follow(selector string) {
	tab.t.Helper()
	tab.readEvents()
	before := tab.loads
	tab.Type(selector, Enter)
	tab.Eventually("a new page", func() bool {
		tab.readEvents()
		return tab.loads > before
	})
}

// Reload loads the page again.
func (tab *Tab) Reload() {
	tab.t.Helper()
	tab.command("browsingContext.reload", object{"wait": "complete"}, nil)
}

// Resize sets the size of the screen in CSS pixels, and waits until the page is laid out for it.
func (tab *Tab) Resize(width, height int) {
	tab.t.Helper()
	tab.command("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}}, nil)
	tab.Until(`innerWidth === %d && innerHeight === %d`, width, height)
	tab.AwaitPaint()
}

// AwaitPaint waits until the page has been drawn again.
func (tab *Tab) AwaitPaint() {
	tab.t.Helper()
	Value[any](tab, `new Promise((done) => requestAnimationFrame(() => setTimeout(done)))`)
}

// SetScheme asks for the "light" or the "dark" scheme, and reports whether the browser can give it.
func (tab *Tab) SetScheme(scheme string) bool {
	tab.t.Helper()
	if tab.Name == Firefox {
		return scheme == "dark"
	}
	feature := object{"name": "prefers-color-scheme", "value": scheme}
	tab.devTools("Emulation.setEmulatedMedia", object{"features": []object{feature}})
	return true
}

// devTools sends a command of Chromium's own protocol, for what the standard lacks.
func (tab *Tab) devTools(method string, params object) {
	tab.t.Helper()
	var found struct{ Session string }
	tab.command("goog:cdp.getSession", object{}, &found)
	command := object{"method": method, "params": params, "session": found.Session}
	tab.must(tab.call("goog:cdp.sendCommand", command, nil))
}

// Screenshot returns what is on the screen, as a PNG.
func (tab *Tab) Screenshot() []byte {
	tab.t.Helper()
	var picture struct{ Data []byte }
	tab.command("browsingContext.captureScreenshot", object{}, &picture)
	return picture.Data
}
