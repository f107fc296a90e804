package handlers

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of each view of the web page")

// tab is Chromium on a server's page. It fails the test on an error in the console, or a request to another host.
type tab struct {
	t         *testing.T
	ctx       context.Context
	downloads string
	// refusals are the statuses that the test provokes, which Chromium also logs.
	refusals []string
}

func openTab(t *testing.T, s *testServer, path string, refusals ...string) *tab {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a browser")
	}
	flags := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testkit.Tool(t, "chromium")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopClock := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, flags...)
	ctx, closeTab := chromedp.NewContext(ctx)
	b := &tab{t: t, ctx: ctx, downloads: t.TempDir(), refusals: refusals}
	var watchers sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopClock()
		watchers.Wait()
	})
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	watchers.Go(func() {
		for message, err := range messages {
			provoked := slices.ContainsFunc(refusals, func(status string) bool { return strings.Contains(message.Text, "status of "+status) })
			if err == nil && !provoked && (message.Type == chromedp.ConsoleError || message.IsException()) {
				t.Errorf("in the console: %s %s", message, message.URL)
			}
		}
	})
	watchers.Go(func() {
		for sent, err := range requests {
			if err == nil && !strings.HasPrefix(strings.TrimPrefix(sent.Request.URL, "blob:"), s.url+"/") && !strings.HasPrefix(sent.Request.URL, "data:") {
				t.Errorf("a request to %s", sent.Request.URL)
			}
		}
	})
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: b.downloads})
	must(t, err)
	b.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(s.url+path))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluated[Value any](b *tab, format string, args ...any) Value {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[Value](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return evaluated[string](b, `[...document.querySelectorAll(%q)].map((found) => found.textContent).join('\n')`, selector)
}

// await waits until something that matches a selector is there, with each of the given words.
func (b *tab) await(selector string, words ...string) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		there, text := evaluated[bool](b, `document.querySelector(%q) !== null`, selector), b.text(selector)
		if there && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("no %s with %q; the page says\n%.3000s", selector, words, evaluated[string](b, `document.body.innerText`))
		}
	}
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.await(selector)
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) visit(view string) {
	b.t.Helper()
	b.click(`nav a[href="#` + view + `"]`)
	b.await(`nav a[href="#` + view + `"][aria-current]`)
}

// set gives a control a value as its user would, all at once.
func (b *tab) set(selector, value string) {
	b.t.Helper()
	b.await(selector)
	evaluated[bool](b, `{ const control = document.querySelector(%q); control.value = %q;
		['input', 'change'].every((type) => control.dispatchEvent(new Event(type, {bubbles: true}))) }`, selector, value)
}

func (b *tab) hover(selector string, across, down float64) {
	b.t.Helper()
	at := evaluated[[2]float64](b, `{ const found = document.querySelector(%q); found.scrollIntoView({block: 'center'});
		const box = found.getBoundingClientRect(); [box.left + %v * box.width, box.top + %v * box.height] }`, selector, across, down)
	b.do(chromedp.MouseEvent(chromedp.MouseMoved, at[0], at[1]))
}

// download clicks a button, and returns the file that the browser saves.
func (b *tab) download(selector, name string) (data []byte) {
	b.t.Helper()
	time.Sleep(110 * time.Millisecond) // Chromium drops downloads past ten a second
	b.click(selector)
	eventually(b.t, "the download of "+name, func() bool {
		data, _ = os.ReadFile(filepath.Join(b.downloads, name))
		return len(data) > 0
	})
	return data
}

// inspect checks that the view fits a phone, and that the dark scheme is dark.
func (b *tab) inspect(name string) {
	b.t.Helper()
	for _, screen := range []struct {
		scheme string
		width  int64
	}{{"dark", 360}, {"light", 1200}} {
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}}})
		must(b.t, err)
		b.do(chromedp.EmulateViewport(screen.width, 900))
		if width := evaluated[int64](b, `new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(document.documentElement.scrollWidth))))`); width > screen.width {
			b.t.Errorf("%s is %d pixels wide on a screen of %d", name, width, screen.width)
		}
		if dark := evaluated[bool](b, `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`); dark != (screen.scheme == "dark") {
			b.t.Errorf("%s does not follow the %s scheme", name, screen.scheme)
		}
		b.photograph(name + "-" + screen.scheme)
	}
}

func (b *tab) photograph(name string) {
	b.t.Helper()
	if *screenshots != "" {
		size := evaluated[[2]int64](b, `[innerWidth, document.documentElement.scrollHeight]`)
		b.do(chromedp.EmulateViewport(size[0], size[1]), chromedp.Sleep(300*time.Millisecond))
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		b.do(chromedp.EmulateViewport(size[0], 900))
		must(b.t, err)
		must(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600))
	}
}
