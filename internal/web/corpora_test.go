package web_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/browser"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// store imports files into a corpus, each labelled by its folder.
func (s *site) store(corpus string, files map[string][]byte) {
	s.t.Helper()
	var parts []rig.File
	for name, data := range files {
		parts = append(parts, rig.File{Part: "files", Name: name, Data: data})
	}
	_, err := s.api().Post("/v1/corpora/"+corpus+"/import?labels=folder&replace=true", rig.Form(parts...))
	must(s.t, err)
}

// members lists a corpus as name=label. A corpus that does not exist has none.
func (s *site) members(corpus string) (listed []string) {
	page, _ := rig.Decode[api.MemberPage](s.api().Get("/v1/corpora/" + corpus + "/objects"))
	for _, member := range page.Objects {
		listed = append(listed, member.Name+"="+member.Label)
	}
	return listed
}

// texts returns so many unrelated texts, named by a pattern for their numbers from 1.
func texts(pattern string, count, seed int) map[string][]byte {
	files := map[string][]byte{}
	for i := 1; i <= count; i++ {
		files[fmt.Sprintf(pattern, i)] = testkit.Text(seed+i, 600)
	}
	return files
}

func TestImportedFoldersKeepTheirNames(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s := newSite(t)
		p := open(s, "/#corpora")
		p.Set("[name=corpus]", "news")
		for i, topic := range []string{"crude", "trade"} {
			p.chooseFolder("files", filepath.Join(writeFiles(t, texts(topic+"/%d.txt", 3, 10*i)), topic))
			p.Click(".primary")
			p.Await(".list", fmt.Sprint(3*i+3, " members"))
		}
		want := "crude/1.txt=crude crude/2.txt=crude crude/3.txt=crude " +
			"trade/1.txt=trade trade/2.txt=trade trade/3.txt=trade"
		if got := strings.Join(s.members("news"), " "); got != want {
			t.Errorf("stored %s", got)
		}
		p.inspect("corpora")
	})
}

func TestAnImportsOptionsDoNotOutliveIt(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		letter := []byte("Dear Ann; how are you\nI am well; thank you\n")
		folder := writeFiles(t, map[string][]byte{"rows.txt": []byte("a;one\nb;two\n"), "letter.txt": letter})
		s := newSite(t)
		p := open(s, "/#corpora")
		settings := map[string]string{"corpus": "c", "delimiter": ";", "text_column": "2", "name_column": "1"}
		for option, value := range settings {
			p.Set("[name="+option+"]", value)
		}
		p.Await("summary", "Delimiter", "Column of texts")
		p.choose("files", folder, "rows.txt")
		p.Click(".primary")
		p.Await(".result", "Stored 2 members")
		p.choose("files", folder, "letter.txt")
		p.Click(".primary")
		p.Await(".result", "Stored 1 member ")
		if stored, err := s.api().Get("/v1/corpora/c/objects/letter.txt"); !bytes.Equal(stored, letter) {
			t.Errorf("stored %q, %v", stored, err)
		}
	})
}

func TestCancellingAnImportTellsWhatBecameOfIt(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s, folder := newSite(t), writeFiles(t, texts("%d.txt", 1, 0))
		p := open(s, "/#corpora")
		p.choose("files", folder, "1.txt")
		for _, slowPart := range []string{"request", "answer"} {
			// The link takes the whole upload from the browser, and delivers it whatever the browser does next.
			deliveries := make(chan func(), 1)
			s.interceptWith(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
				if !strings.HasSuffix(r.URL.Path, "/import") {
					server.ServeHTTP(w, r)
					return
				}
				body, _ := io.ReadAll(r.Body)
				delayed := r.Clone(t.Context())
				delayed.Body = io.NopCloser(bytes.NewReader(body))
				deliveries <- func() { server.ServeHTTP(httptest.NewRecorder(), delayed) }
				<-r.Context().Done()
			})
			p.Set("[name=corpus]", slowPart)
			p.Click(".primary")
			deliver := <-deliveries
			if slowPart == "request" {
				p.Click(".cancel")
				p.Await(".result", "nothing was stored")
				deliver()
			} else {
				deliver()
				p.Click(".cancel")
				p.Await(".result", "too late")
			}
		}
		if early, late := s.members("request"), s.members("answer"); len(early) != 0 || len(late) != 1 {
			t.Errorf("stored %v after a timely cancel, and %v after a late one", early, late)
		}
	})
}

func TestADoubleClickActsOnce(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s, folder := newSite(t), writeFiles(t, texts("%d.txt", 3, 0))
		var posts atomic.Int32
		s.interceptWith(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/import") || r.Header.Get("Prefer") != "" {
				posts.Add(1)
			}
			server.ServeHTTP(w, r)
		})
		p := open(s, "/#corpora")
		p.Set("[name=corpus]", "c")
		p.choose("files", folder, "1.txt", "2.txt", "3.txt")
		p.ClickAt(".primary", 0.5, 0.5, 2)
		p.Await(".result", "Stored 3 members")
		p.visit("cluster")
		p.Set("[name=corpus]", "c")
		p.ClickAt(".job", 0.5, 0.5, 2)
		p.Await("main", "succeeded", "Heat map of 3 items")
		if posts.Load() != 2 {
			t.Errorf("an import and a job took %d requests", posts.Load())
		}
	})
}

func TestMembersCanBeFilteredPreviewedAndRelabelled(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s := newSite(t)
		story := slices.Concat([]byte("Oil rose on Monday. "), testkit.Text(1, 900), []byte(" The end."))
		s.store("c", map[string][]byte{
			"crude/oil.txt":       story,
			"crude/" + markupName: []byte("<img src=y> is text"),
			"trade/grain.txt":     []byte("Wheat fell."),
		})
		p := open(s, "/#corpora/c")
		p.Await(".list", "Oil rose on Monday", "<img src=y> is text", markupName)
		p.inspect("corpus")
		listed := func(want int) { p.Until(`$$('.list tbody tr').length === %d`, want) }

		p.Set("[name=label]", "crude")
		listed(2)
		p.Set(".find input", "OIL")
		listed(1)
		p.Click(".item button")
		p.Await("dialog", "Oil rose on Monday", "The end.")
		p.inspect("preview")
		p.Click("dialog .close")

		p.Set("[name=label]", "")
		p.Click(`[aria-label="Edit the label of crude/oil.txt"]`)
		p.Set(`[aria-label="Label of crude/oil.txt"]`, "energy")
		p.Type(`[aria-label="Label of crude/oil.txt"]`, browser.Enter)
		p.Await("main", "energy: 1", "crude: 1")
		if saved := p.Download(`[aria-label="Download crude/oil.txt"]`); !bytes.Equal(saved, story) {
			t.Errorf("after a new label, the member is %q", saved)
		}
		p.Click(`[aria-label="Delete crude/oil.txt"]`)
		p.Await("main", "2 members", "No member matches")
		p.visit("corpora")
		p.Click(`[aria-label="Delete c"]`)
		p.Await("main", "There is no corpus")
	})
}

func TestAFailedDeleteIsSeenFarDownAList(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		s, files := newSite(t), map[string][]byte{}
		for i := range 130 {
			files[fmt.Sprintf("%03d", i)] = []byte("text")
		}
		s.store("c", files)
		p := open(s, "/#corpora/c")
		p.Click(".more")
		p.Await(".list", "129")
		s.stop()
		p.Click(`[aria-label="Delete 120"]`)
		p.Await(".problem", "Delete 120 failed")
		p.expect("the list stays where it was", `scrollY > 2000`)
		p.expectInSight(".problem")
	})
}
