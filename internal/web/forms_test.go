package web_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/browser"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

func TestSigningInAndOutByKeyboard(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		p := open(newSite(t, "--token=secret", "--read-token=reader"), "/")
		p.Type("dialog input", "guess"+browser.Enter)
		p.Await("dialog .problem", "not one of this server's")
		p.inspect("token")
		p.Type("dialog input", "secret"+browser.Enter)
		p.Await("#account", "full access")

		// From x, past its button, to y.
		p.Type("textarea", "<b>one</b>"+browser.Tabulator+browser.Tabulator+"<b>two</b>")
		p.Type(".primary", browser.Enter)
		p.Await(".result", "under mix", "x: 10 bytes", "y: 10 bytes")
		p.inspect("signed-in")
		if printed, err := p.curl(t.TempDir()); !bytes.Contains(printed, []byte(`"ncd"`)) {
			t.Errorf("curl printed %s, %v", printed, err)
		}

		p.Follow("#account button")
		p.Await("dialog", "needs a token")
		p.expect("nothing is left of the session", `sessionStorage.length === 0 && $('.result').textContent === ''`)
		p.Type("dialog input", "reader"+browser.Enter)
		p.Await("#account", "read only")
	})
}

func TestADownloadIsWhatIsOnTheScreen(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s := newSite(t)
		s.store("c", texts("%d.txt", 3, 0))
		want, err := s.api().Post("/v1/matrix?corpus=c&format=csv", rig.Body{})
		must(t, err)
		folder := writeFiles(t, texts("%d.txt", 3, 0))
		p := open(s, "/#cluster")
		check := func(change func()) {
			t.Helper()
			p.Click(".primary")
			p.Await(".result:not(.old) .of-matrix")
			change()
			if saved := p.Download(".of-matrix .as-csv"); !bytes.Equal(saved, want) {
				t.Errorf("saved\n%s\nwant\n%s", saved, want)
			}
		}
		p.Set("[name=corpus]", "c")
		check(func() { s.store("c", texts("%d.txt", 4, 50)) })
		p.choose("files", folder, "1.txt", "2.txt", "3.txt")
		check(func() { must(t, os.WriteFile(filepath.Join(folder, "2.txt"), []byte("rewritten"), 0o600)) })
	})
}

func TestAResultIsMarkedOldWhileTheFormDiffers(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		p := open(newSite(t), "/")
		p.Click(".example")
		p.Await(".result:not(.old)", "under mix")
		p.Set("[name=codec]", "gzip:9")
		p.Await(".outdated", "The form has changed")
		p.inspect("outdated")
		p.Set("[name=codec]", "")
		p.Await(".result:not(.old)")
		p.Type("textarea", "more")
		p.Await(".result.old")
		p.Click(".outdated button")
		p.Await(".result:not(.old)", "under mix")
		p.expect("the mark is gone", `$('.outdated').hidden`)
	})
}

func TestCurlTellsTwoFilesOfOneNameApart(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s := newSite(t)
		p := open(s, "/")
		for _, size := range []int{500, 200_000} {
			first, second := append([]byte(markupName), testkit.Text(1, size)...), testkit.Text(2, size)
			folder := writeFiles(t, map[string][]byte{"v1/report.txt": first, "v2/report.txt": second})
			p.choose("x", folder, "v1/report.txt")
			p.choose("y", folder, "v2/report.txt")
			want, err := rig.Decode[api.Distance](s.api().Post("/v1/ncd", rig.Pair(first, second)))
			must(t, err)
			printed, err := p.curl(filepath.Join(folder, "v1"))
			if size > 1000 { // too long to write out, so the command asks for the paths
				if err == nil {
					t.Errorf("without the paths, curl printed %s", printed)
				}
				printed, err = p.curl(folder, "FILE_1=v1/report.txt", "FILE_2=v2/report.txt")
			}
			if got, err := rig.Decode[api.Distance](printed, err); err != nil || got.NCD != want.NCD {
				t.Errorf("%d bytes: curl printed %s, %v; want %g", size, printed, err, want.NCD)
			}
		}
	})
}

func TestNothingThatWasEnteredIsLost(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s := newSite(t)
		s.store("c", texts("%d.txt", 3, 0))
		folder := writeFiles(t, map[string][]byte{
			"a.txt": []byte("one"), "b.txt": []byte("two"), "v2/a.txt": []byte("six"),
		})
		p := open(s, "/#cluster")
		for _, name := range []string{"a.txt", "b.txt", "v2/a.txt", "b.txt"} {
			p.choose("files", folder, name)
		}
		p.Set("[name=corpus]", "c")
		p.Await(".listing", "The corpus “c”")
		p.Set("[name=corpus]", "")
		p.Await(".listing", "3 files", "a.txt", "b.txt", "a (2).txt")
		p.Click(`[aria-label="Remove b.txt"]`)
		p.Await(".listing", "2 files")

		p.visit("compare")
		p.Type("textarea", "my own words")
		p.Set("[name=codec]", "gzip:9")
		for range 2 {
			p.Click(".example")
			p.Await(".result", "under mix")
		}
		p.Click(".restore")
		p.visit("cluster")
		p.Await(".listing", "2 files")
		p.visit("compare")
		p.expect("the text and the codec are back",
			`$('textarea').value === 'my own words' && $('[name=codec]').value === 'gzip:9'`)
	})
}

// apiWords are those of a message that was written for a program's author.
var apiWords = regexp.MustCompile(`\bsend\b|parts? named|\w=\w|/v1/|Prefer:`)

func TestComplaintsAreInThePagesWordsWithAButtonForTheCure(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		p := open(newSite(t, "--max-direct-work=2s"), "/")
		complains := func(selector string, words ...string) {
			t.Helper()
			p.Await(selector, words...)
			if text := p.text(selector); apiWords.MatchString(text) {
				t.Errorf("the page says %q", text)
			}
		}
		for _, example := range examples {
			p.visit(example.view)
			p.Click(".primary")
			complains(".picker .problem")
		}

		p.visit("compare")
		text := testkit.Text(1, 50_000)
		folder := writeFiles(t, map[string][]byte{"a": text, "b": testkit.Edited(1, text, 1000)})
		p.choose("x", folder, "a")
		p.choose("y", folder, "b")
		p.Set("[name=codec]", "gzip:9")
		p.Click(".primary")
		complains(".warning", "set “Codec” to “mix”")
		p.Await(".verdict", "Not to be relied on")
		p.inspect("warning")
		p.Click(".warning .cure")
		p.Await(".result", "Nearly the same", "under mix")

		p.Set("[name=overhead]", "<b>lots")
		p.Click(".primary")
		complains(".field:has([name=overhead]:focus) + .problem", "“Overhead” must be", "<b>lots")
		p.inspect("refusal")

		p.visit("cluster")
		rows := "text\n" + strings.ReplaceAll(string(testkit.Text(2, 100_000)), " ", "")
		p.choose("files", writeFiles(t, map[string][]byte{"rows.csv": []byte(rows)}), "rows.csv")
		p.Set("[name=codec]", "bzip2:9")
		p.Click(".primary")
		complains("form .problem", "run it as a job")
		p.Click(".problem .cure")
		p.Await("h1", "Jobs / ")
	})
}
