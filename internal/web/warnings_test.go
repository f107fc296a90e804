package web_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

func TestCloseCallsSpoilAResultOnlyWhereTheyAreMost(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		table := []byte("label,text\n")
		for i := range 8 {
			table = fmt.Appendf(table, "l%d,%s\n", i%4, testkit.DNA(i, 2000))
		}
		stranger := testkit.DNA(9, 2000)
		folder := writeFiles(t, map[string][]byte{
			"genes.csv": table, "first": testkit.DNA(0, 2000), "second": testkit.DNA(1, 2000), "stranger": stranger,
		})
		p := open(newSite(t), "/#classify")
		p.choose("corpus_files", folder, "genes.csv")
		p.Set("textarea", string(stranger))
		p.Click(".primary")
		p.Await(".result", "not to be relied on", "Mostly close calls", `"Your text" fits`)
		p.inspect("close-calls")

		p.choose("files", folder, "first", "second", "stranger")
		p.Click(".primary")
		p.Await(".warnings", "Close call", "stranger")
		p.expect("one close call of three spoils nothing", `!$('.unreliable')`)
	})
}

func TestASequenceThatIsMostlyMissingSpoilsAHeatMap(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		genome := testkit.DNA(1, 4000)
		folder := writeFiles(t, map[string][]byte{
			"whole": genome,
			"kin":   testkit.Mutated(1, genome, 0.02, "ACGT"),
			"gappy": slices.Concat(genome[:2000], bytes.Repeat([]byte("N"), 2000)),
		})
		p := open(newSite(t), "/#cluster")
		p.choose("files", folder, "whole", "kin", "gappy")
		p.Click(".primary")
		p.Await(".result", "not to be relied on", "Mostly missing", `"gappy" are N`)
	})
}

func TestMissedPairsAreFoundWithAButton(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		random, table := rand.New(rand.NewPCG(1, 2)), []byte("text\n")
		for i := range 100 {
			original := oneLine(testkit.Text(i, 1000))
			scanned := slices.Clone(original)
			for at := range scanned {
				if random.IntN(7) == 0 {
					scanned[at] = byte('a' + random.IntN(26))
				}
			}
			table = fmt.Appendf(table, "%s\n%s\n", original, scanned)
		}
		p := open(newSite(t), "/#groups")
		p.choose("files", writeFiles(t, map[string][]byte{"scans.csv": table}), "scans.csv")
		p.Set("[name=exhaustive]", "false")
		p.Click(".primary")
		p.Await(".result", "not to be relied on", "Pairs missed", "set “Measure every pair” to “yes”")
		p.inspect("pairs-missed")
		p.Click(".warning .cure")
		p.Await(".result:not(.old)", "Every pair was measured")
		p.expect("nothing spoils the result", `!$('.unreliable')`)
	})
}

func TestAResultWithNoViewOffersItsDownloads(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, open opener) {
		script, err := os.ReadFile("assets/results/result.js")
		must(t, err)
		s := newSite(t)
		s.interceptWith(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if !strings.HasSuffix(r.URL.Path, "/results/result.js") {
				server.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = w.Write(bytes.Replace(script, []byte("ncd: showDistance,"), nil, 1))
		})
		p := open(s, "/#jobs/"+s.submit("ncd", rig.Pair([]byte("one text"), []byte("another"))))
		p.Await(".result", "no view")
		if saved := p.Download(".as-json"); !bytes.Contains(saved, []byte(`"ncd"`)) {
			t.Errorf("saved %s", saved)
		}
	})
}
