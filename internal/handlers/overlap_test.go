package handlers

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestAnOverlapNamesRecordsAndKeepsUsersTextAsText(t *testing.T) {
	s := newTestServer(t)
	genome := testkit.DNA(1, 9000)
	const record = "=<script>"
	contigs := fmt.Appendf(nil, ">first\n%s\n>%s\n%s%s\n",
		genome[:3000], record, testkit.DNA(2, 500), genome[3000:6000])
	parts := []part{{"x", "<b>&.fa", contigs}, {"y", "y", genome}}
	got := decoded[api.Overlap](s.upload("/v1/overlap", parts...))
	if len(got.Passages) != 2 || got.Passages[1].XRecord != record || *got.Passages[1].XOffset > 500 ||
		*got.Passages[1].XOffset < 490 || got.Passages[1].YEnd != 6000 || got.XText != nil {
		t.Fatalf("got %+v", got)
	}
	rows, err := csv.NewReader(bytes.NewReader(s.upload("/v1/overlap?format=csv", parts...).body)).ReadAll()
	if err != nil || len(rows) != 3 || rows[2][6] != "'"+record {
		t.Errorf("the CSV is %q: %v", rows, err)
	}
	for _, format := range []string{"html", "svg"} {
		body := s.upload("/v1/overlap?format="+format, parts...).is(http.StatusOK).body
		if bytes.Contains(body, []byte("<script")) || bytes.Contains(body, []byte("<b>&")) {
			t.Errorf("the %s has users' markup", format)
		}
		if format == "svg" {
			must(t, xml.Unmarshal(body, new(struct{})))
		}
	}
}

func TestAnOverlapAsAJobHasEveryFormat(t *testing.T) {
	s := newTestServer(t)
	shared := string(testkit.Text(1, 400)) + "<i>é"
	body := fmt.Sprintf(`{"x": {"text": %q}, "y": {"text": %q}}`, string(testkit.Text(2, 300))+shared, shared)
	job := s.submit("/v1/overlap", body)
	if direct := s.postJSON("/v1/overlap", body).body; !bytes.Equal(s.result(job), direct) {
		t.Errorf("the job's result is not %s", direct)
	}
	page := s.get(job + "/result?format=html").is(http.StatusOK).body
	if !bytes.Equal(page, s.postJSON("/v1/overlap?format=html", body).body) ||
		strings.Count(string(page), "&lt;i&gt;é</mark>") != 2 {
		t.Errorf("the job's page is %s", page)
	}
	got := decoded[api.Overlap](s.postJSON("/v1/overlap?texts=true", body))
	if len(got.XText) != 2 || len(got.YText) != 1 {
		t.Errorf("the texts are %+v and %+v", got.XText, got.YText)
	}
}

func TestEveryComputationGivesThePairsDistanceBehindATemplate(t *testing.T) {
	s := newTestServer(t)
	template := testkit.Text(1, 5000)
	work := func(seed int) []byte { return slices.Concat(template[:3000], testkit.Text(seed, 900), template[3000:]) }
	works, given := [][]byte{work(2), work(3), testkit.Edited(1, work(2), 700)}, part{"given", "g", template}
	files := append(asParts("files", works), given)
	for _, query := range []string{"codec=mix", "codec=mix&formula=contained", "codec=zlib&separator=-", "codec=ppmz"} {
		distances := decoded[api.Matrix](s.upload("/v1/matrix?"+query, files...)).Distances
		nearest := decoded[api.Search](s.upload("/v1/search?k=1&"+query,
			append(asParts("corpus_files", works[1:]), part{"files", "query", works[0]}, given)...))
		pair := decoded[api.Distance](s.upload("/v1/ncd?"+query,
			part{"x", "x", works[0]}, part{"y", "y", works[2]}, given))
		if pair.NCD != distances[0][2] || pair.NCD != nearest.Results[0].Neighbors[0].NCD || pair.NCD > 0.3 ||
			distances[0][1] < 0.85 || !pair.Reliable {
			t.Errorf("%s: the pair is %+v, the row %v, the search %+v", query, pair, distances[0], nearest.Results)
		}
	}
}

func TestWorkBehindOneTemplateIsNotTakenFromTheCacheForAnother(t *testing.T) {
	first, second := testkit.Text(1, 3000), testkit.Text(2, 3000)
	x, y := slices.Concat(first, second), slices.Concat(first, testkit.Text(3, 900))
	mount, _ := mounting(t, "c", map[string][]byte{"x": x, "y": y, "first": first, "second": second})
	s := newTestServer(t, mount)
	for range 2 {
		for given, template := range map[string][]byte{
			`[]`: nil, `[{"ref": "c/first"}]`: first, `[{"ref": "c/second"}]`: second,
			fmt.Sprintf(`[{"text": %q}]`, second): second,
		} {
			want := decoded[api.Distance](s.upload("/v1/ncd",
				part{"x", "x", x}, part{"y", "y", y}, part{"given", "g", template}))
			body := `{"x": {"ref": "c/x"}, "y": {"ref": "c/y"}, "given": ` + given + `}`
			var ofJob api.Distance
			must(t, json.Unmarshal(s.result(s.submit("/v1/ncd", body)), &ofJob))
			direct := decoded[api.Distance](s.postJSON("/v1/ncd", body))
			if direct.NCD != want.NCD || ofJob.NCD != want.NCD {
				t.Errorf("given %.30s: got %v and %v, want %v", given, direct.NCD, ofJob.NCD, want.NCD)
			}
		}
	}
	whole := decoded[api.Distance](s.postJSON("/v1/ncd?given_corpus=c", `{"x": {"ref": "c/x"}, "y": {"ref": "c/y"}}`))
	if warningCodes(whole.Warnings) != "all_template" {
		t.Errorf("inputs that are in the given corpus get %+v", whole.Warnings)
	}
}
