package handlers

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/store"
)

func wantingSecret(_ *engine.Config, c *Config) { c.Access.Tokens = []string{"secret"} }

func TestPagesNeedNoTokenAndAllowNothingInline(t *testing.T) {
	s := newTestServer(t, wantingSecret)
	for path, mediaType := range map[string]string{
		"/": "text/html", "/docs": "text/html", "/assets/main.js": "/javascript", "/assets/swagger/swagger-ui.css": "text/css",
	} {
		r := s.send(http.MethodGet, path, nil)
		policy := r.header.Get("Content-Security-Policy")
		if r.status != http.StatusOK || !strings.Contains(r.header.Get("Content-Type"), mediaType) || !strings.Contains(policy, "script-src 'self';") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: %d %v", path, r.status, r.header)
		}
	}
}

func TestThePageAsksForTheTokenAndShowsRefusalsByKeyboard(t *testing.T) {
	b := openTab(t, newTestServer(t, wantingSecret), "/", "401", "400")
	b.await("dialog[open]")
	b.do(chromedp.KeyEvent("guess" + kb.Enter))
	b.await("dialog .problem", "not one of this server's")
	b.inspect("token")
	b.do(chromedp.KeyEvent("secret" + kb.Enter))
	b.await("[name=codec]", "mix")

	// From x, past its button, to y; and on past its button, the codec and the other options to Compare.
	b.do(chromedp.Focus(chromedp.CSS("textarea")), chromedp.KeyEvent("<b>one</b>\t\t<b>two</b>\t\t\t\t"+kb.Enter))
	b.await(".result", "under mix", "x: 10 bytes", "y: 10 bytes")
	if printed := string(b.curl("")); !strings.Contains(printed, `"ncd"`) || strings.Contains(b.text(".curl"), "secret") {
		t.Errorf("%s printed %s", b.text(".curl pre"), printed)
	}

	b.set("[name=overhead]", "<b>lots")
	b.click(".primary")
	b.await(".field:has([name=overhead]:focus) + .problem", "option overhead must be", "<b>lots")
	b.inspect("refusal")
	b.visit("cluster")
	b.click(".primary")
	b.await("form .problem", "files")
	b.visit("compare")
	if kept := evaluated[string](b, `document.querySelector('textarea').value`); kept != "<b>one</b>" {
		t.Errorf("x is now %q", kept)
	}
}

func TestThePageImportsBrowsesAndRunsJobs(t *testing.T) {
	s := newTestServer(t)
	b := openTab(t, s, "/#corpora")
	b.await("main", "There is no corpus yet")
	b.click(".example")
	b.await(".result", "Stored 12 objects")
	b.inspect("corpora")
	b.click(`a[href="#corpora/example-tales"]`)
	b.await("main", "12 objects", "slavic: 3", "romance/french")
	b.inspect("corpus")
	if tale := b.download(`[aria-label="Download germanic/english"]`, "germanic_english"); !strings.HasPrefix(string(tale), "The old fisherman") {
		t.Errorf("saved %s", tale)
	}
	evaluated[bool](b, `(window.confirm = () => true)()`)
	b.click(`[aria-label="Delete slavic/czech"]`)
	b.await("main", "11 objects", "slavic: 2")

	b.visit("cluster")
	b.await("[name=corpus]", "example-tales")
	b.set("[name=corpus]", "example-tales")
	b.click(".job")
	b.await("main", "succeeded", "Heat map of 11 items", "Newick")
	b.do(chromedp.Reload())
	b.await("main", "succeeded", "Heat map of 11 items", "Newick")
	b.inspect("job")

	evaluated[bool](b, `(window.confirm = () => true)()`)
	b.visit("jobs")
	b.click(`[aria-label^="Delete"]`)
	b.await("main .note:not([hidden])", "There is no job")
	b.visit("corpora")
	b.click(`[aria-label="Delete example-tales"]`)
	b.await("main .note:not([hidden])", "There is no corpus")
}

func TestThePageShowsOtherClientsJobs(t *testing.T) {
	s, parts := newTestServer(t), asParts("files", relatives(2))
	b := openTab(t, s, "/")
	for _, job := range []struct {
		path, shows string
		parts       []part
	}{
		{"tree?format=newick", `img[alt="The tree"]`, parts},
		{"matrix?condensed=true", `img[alt="The heat map"]`, parts},
		{"matrix", `img[alt="The heat map"]`, append(asParts("against_files", relatives(1)), parts...)},
		{"ncd", ".headline", []part{{"x", "x", parts[0].data}, {"y", "y", parts[1].data}}},
	} {
		body, mediaType := form(job.parts...)
		id := decoded[api.Job](s.send(http.MethodPost, "/v1/"+job.path, body, "Content-Type", mediaType, "Prefer", "respond-async")).ID
		evaluated[string](b, `location.hash = 'jobs/%s'`, id)
		b.await("h1", id)
		b.await(job.shows)
		if !evaluated[bool](b, `Promise.all([...document.images].map((image) => image.decode())).then(() => !document.querySelector('.problem'))`) {
			t.Errorf("%s: %s", job.path, b.text(".problem"))
		}
	}
}

func TestThePageFollowsAndCancelsJobs(t *testing.T) {
	s := newServerOn(t, store.Config{Folder: t.TempDir()}, 0)
	submit := func() string {
		return decoded[api.Job](s.postJSON("/v1/ncd", twoTexts, "Prefer", "respond-async")).ID
	}
	first, second, third := submit(), submit(), submit()
	b := openTab(t, s, "/#jobs/"+first)
	b.await(".state", "queued")
	b.click(".card button")
	b.await(".state", "cancelled")

	b.visit("jobs")
	b.click(`[aria-label="Cancel ` + second + `"]`)
	b.await(`tr:has([href$="`+second+`"]) .state`, "cancelled")
	b.inspect("jobs")
	s.send(http.MethodPost, "/v1/jobs/"+third+"/cancel", nil)
	b.await(`tr:has([href$="`+third+`"]) .state`, "cancelled")
}

func TestTheReferenceRunsEachExample(t *testing.T) {
	b := openTab(t, newTestServer(t), "/docs")
	b.await(".opblock")
	b.photograph("docs")
	for kind := range formats {
		operation := "#operations-Computations-" + kind
		b.click(operation + " .opblock-summary-control")
		b.click(operation + " button.execute")
		b.await(operation+" .live-responses-table", "200", `"formula": "max"`)
		b.click(operation + " .opblock-summary-control") // open operations slow Swagger UI down
	}
}
