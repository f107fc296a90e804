package handlers

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// nearCopyTable returns a table of texts, of which each odd one under copies is an edit of the one before it.
func nearCopyTable(count, copies int) (table part, texts [][]byte) {
	texts = slices.Collect(slices.Chunk(testkit.Text(1, 400*count), 400))
	rows := []byte("name,label,text\n")
	for i := range texts {
		if i < copies && i%2 == 1 {
			texts[i] = testkit.Edited(i, texts[i-1], 60)
		}
		rows = fmt.Appendf(rows, "t%04d,%s,\"%s\"\n", i, []string{"", "red", "blue"}[i%3], texts[i])
	}
	return part{"files", "texts.csv", rows}, texts
}

func TestGroupsOfALargeSetComeThroughTheIndexAndAsAJob(t *testing.T) {
	s := newTestServer(t)
	table, texts := nearCopyTable(4000, 4000)
	direct := s.upload("/v1/groups", table)
	result := decoded[api.Groups](direct)
	if result.Exhaustive || !result.Reliable || len(result.Pairs) < 1990 || len(result.Groups) != len(result.Pairs) {
		t.Fatal(result.Exhaustive, result.Warnings, len(result.Pairs), len(result.Groups))
	}
	for _, pair := range result.Pairs[:10] {
		var x, y int
		_, _ = fmt.Sscanf(pair.X+pair.Y, "t%4dt%4d", &x, &y)
		if want := s.pair(texts[x], texts[y], "").NCD; y != x+1 || pair.NCD != want {
			t.Errorf("%+v, want %v", pair, want)
		}
	}
	decoded[api.Import](s.upload("/v1/corpora/c/import", table))
	job := s.submit("/v1/groups?corpus=c", "{}")
	stored := s.result(job)
	if !bytes.Equal(stored, s.postJSON("/v1/groups?corpus=c", "{}").body) || s.job(job).Progress.Total < 2 {
		t.Errorf("the job differs, or has one tile: %.300s", stored)
	}
	if again := decoded[api.Groups](s.postJSON("/v1/groups?corpus=c", "{}")); !reflect.DeepEqual(again.Pairs,
		result.Pairs) {
		t.Error("the stored corpus has other pairs")
	}
}

func TestGroupsRefuseWhatWouldBeQuadratic(t *testing.T) {
	s := newTestServer(t)
	table, _ := nearCopyTable(5000, 0)
	s.upload("/v1/groups?threshold=0.9", table).refused(http.StatusUnprocessableEntity, "too_many_pairs",
		"send threshold=0.7")
	s.upload("/v1/groups?codec=gzip", table).refused(http.StatusUnprocessableEntity, "too_many_pairs", "send codec=mix")
	s.upload("/v1/groups?threshold=0.9&exhaustive=false", table).refused(http.StatusBadRequest, "bad_option",
		"send threshold=0.7")
	s.upload("/v1/groups?threshold=50", table).refused(http.StatusBadRequest, "bad_option", "from 0 to 1")
	s.upload("/v1/groups", part{"files", "one", []byte("text")}).refused(http.StatusUnprocessableEntity,
		"too_few_items")
}

func TestNamesStayTextInTheFormatsOfGroups(t *testing.T) {
	s, text := newTestServer(t), testkit.Text(1, 500)
	files := []part{{"files", "=SUM(A1), b", text}, {"files", "<script>alert(1)", testkit.Edited(1, text, 100)}}
	for format, want := range map[string][]string{
		"csv":     {"'=SUM(A1), b", "<script>alert(1)", "0"},
		"members": {"0", "'=SUM(A1), b", ""},
	} {
		rows, err := csv.NewReader(bytes.NewReader(s.upload("/v1/groups?format="+format, files...).body)).ReadAll()
		if err != nil || !slices.Equal(rows[1][:3], want) {
			t.Errorf("%s: %q, %v", format, rows, err)
		}
	}
	if group := decoded[api.Groups](s.upload("/v1/groups?excerpt=3", files...)).Groups[0]; len(group.Excerpts) != 2 ||
		!strings.HasPrefix(group.Excerpts[0], string(text[:2])) {
		t.Errorf("%+v", group)
	}
	page := string(s.upload("/v1/groups?format=html", files...).body)
	if strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;alert(1)") ||
		!strings.Contains(page, "1 pair within 0.5") {
		t.Error(page)
	}
}

func TestASearchUnderAThresholdEqualsTheScan(t *testing.T) {
	s := newTestServer(t)
	table, texts := nearCopyTable(120, 60)
	queries := asParts("files", [][]byte{texts[4], texts[7][:330], testkit.Text(2, 400), nil})
	table.field = "corpus_files"
	for _, options := range []string{"", "&formula=classic", "&formula=contained", "&k=1&excerpt=20"} {
		for _, parts := range [][]part{{table}, append(queries, table)} {
			scan := decoded[api.Search](s.upload("/v1/search?threshold=0.4&exhaustive=true"+options, parts...))
			indexed := decoded[api.Search](s.upload("/v1/search?threshold=0.4&exhaustive=false"+options, parts...))
			if !*scan.Exhaustive || *indexed.Exhaustive || len(scan.Results[0].Neighbors) == 0 {
				t.Fatal(options, scan.Exhaustive, indexed.Exhaustive, scan.Results[0])
			}
			indexed.Exhaustive, indexed.Options = scan.Exhaustive, scan.Options
			if !reflect.DeepEqual(indexed, scan) {
				t.Errorf("%s:\n got %+v\nwant %+v", options, indexed, scan)
			}
		}
	}
}

func TestTheIndexOfAStoredCorpusFollowsItsChanges(t *testing.T) {
	s := newTestServer(t)
	table, texts := nearCopyTable(10_000, 2)
	decoded[api.Import](s.upload("/v1/corpora/c/import", table))
	want := func(names, warnings string) {
		t.Helper()
		result := decoded[api.Search](s.upload("/v1/search?corpus=c&threshold=0.5", part{"files", "q", texts[0]}))
		var found []string
		for _, neighbor := range result.Results[0].Neighbors {
			found = append(found, neighbor.Name)
		}
		if got := strings.Join(found, " "); got != names || *result.Exhaustive ||
			warningCodes(result.Warnings) != warnings {
			t.Fatalf("found %q, want %q; %v, %v", got, names, result.Exhaustive, result.Warnings)
		}
	}
	want("t0000 t0001", "")
	before := s.Engine.CacheStats()
	want("t0000 t0001", "")
	if after := s.Engine.CacheStats(); after.Hits+after.Misses-before.Hits-before.Misses > 200 {
		t.Errorf("a warm query looked at much of the corpus: %+v, then %+v", before, after)
	}
	s.send(http.MethodPut, "/v1/corpora/c/objects/new", bytes.NewReader(texts[0][3:]))
	want("t0000 new t0001", "")
	s.send(http.MethodPut, "/v1/corpora/c/objects/t0000", bytes.NewReader(texts[9]))
	s.send(http.MethodPut, "/v1/corpora/c/objects/void", bytes.NewReader(nil))
	s.send(http.MethodDelete, "/v1/corpora/c/objects/t0001", nil)
	want("new", "empty_input")

	query := fmt.Sprintf(`{"items": [{"text": %q}]}`, texts[5])
	const path = "/v1/search?corpus=c&threshold=0.5"
	if job := s.result(s.submit(path, query)); !bytes.Equal(job, s.postJSON(path, query).body) {
		t.Errorf("the job differs: %s", job)
	}
}

func TestGroupsAndASearchLeaveOutATemplate(t *testing.T) {
	s, prose := newTestServer(t), testkit.Text(1, 20_000)
	template, works := prose[:6000], [][]byte{}
	for _, own := range [][]byte{prose[7000:8000], prose[9000:10_000], testkit.Edited(1, prose[7000:8000], 100), nil} {
		works = append(works, slices.Concat(template[:3000], own, template[3000:]))
	}
	given := part{"given", "template", template}
	for _, method := range []string{"exhaustive=true", "exhaustive=false"} {
		files := asParts("files", works)
		if plain := decoded[api.Groups](s.upload("/v1/groups?"+method, files...)); len(plain.Pairs) != 6 {
			t.Errorf("%s: the template makes %d pairs", method, len(plain.Pairs))
		}
		result := decoded[api.Groups](s.upload("/v1/groups?"+method, append(files, given)...))
		if len(result.Pairs) != 1 || result.Pairs[0].X != files[0].name || result.Pairs[0].Y != files[2].name ||
			warningCodes(result.Warnings) != "all_template" ||
			!slices.Equal(result.Warnings[0].Items, []string{files[3].name}) {
			t.Errorf("%s: %+v", method, result)
		}
		found := decoded[api.Search](s.upload("/v1/search?threshold=0.5&"+method,
			append(asParts("corpus_files", works), given, files[0])...))
		if neighbors := found.Results[0].Neighbors; len(neighbors) != 2 || neighbors[1].NCD != result.Pairs[0].NCD {
			t.Errorf("%s: %+v", method, found)
		}
	}
}

func TestThePairsOfGroupsHaveTheFiguresOfTheirOverlaps(t *testing.T) {
	s := newTestServer(t)
	table, texts := nearCopyTable(1000, 1000)
	result := decoded[api.Groups](s.upload("/v1/groups?overlap=true&max_pairs=400", table))
	for _, pair := range []api.GroupPair{result.Pairs[0], result.Pairs[250], result.Pairs[399]} {
		var x, y int
		_, _ = fmt.Sscanf(pair.X+pair.Y, "t%4dt%4d", &x, &y)
		want := decoded[api.Overlap](s.upload("/v1/overlap", part{"x", "x", texts[x]}, part{"y", "y", texts[y]}))
		if *pair.XInY != want.XInY || *pair.YInX != want.YInX || *pair.Identity != want.Identity || want.XInY < 0.8 {
			t.Errorf("%s and %s have %v, %v and %v; want %+v",
				pair.X, pair.Y, *pair.XInY, *pair.YInX, *pair.Identity, want)
		}
	}
	decoded[api.Import](s.upload("/v1/corpora/c/import", table))
	const path = "/v1/groups?corpus=c&overlap=true"
	if job := s.result(s.submit(path, "{}")); !bytes.Equal(job, s.postJSON(path, "{}").body) {
		t.Errorf("the job differs: %.300s", job)
	}
}

func TestTheIndexGivesTheWarningsOfItemsThatItDoesNotMeasure(t *testing.T) {
	s := newTestServer(t)
	contents := [][]byte{
		testkit.Text(1, 500), nil, append(testkit.DNA(1, 300), bytes.Repeat([]byte("N"), 900)...),
		append([]byte("\xff\xd8\xff\xe0"), testkit.Noise(1, 500)...),
		[]byte("Un caf\xe9 cr\xe8me, s'il vous pla\xeet."),
	}
	files := asParts("files", contents)
	want := decoded[api.Matrix](s.upload("/v1/matrix", files...)).Warnings
	grouped := decoded[api.Groups](s.upload("/v1/groups?exhaustive=false", files...))
	searched := decoded[api.Search](s.upload("/v1/search?threshold=0.5&exhaustive=false",
		append(asParts("corpus_files", contents), files[0])...))
	if len(want) != 4 || !reflect.DeepEqual(grouped.Warnings, want) ||
		warningCodes(searched.Warnings) != warningCodes(want) {
		t.Errorf("groups has %v, the search %v, and the matrix %v", grouped.Warnings, searched.Warnings, want)
	}
}
