package handlers

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func textPart(field, name, text string) part { return part{field, name, []byte(text)} }

func queryNames(found api.Search) string {
	var names []string
	for _, query := range found.Results {
		names = append(names, query.Name)
	}
	return strings.Join(names, " ")
}

var reviews = textPart("corpus_files", "train.csv",
	"review,sentiment\nthe soup was hot and good,good\nthe bread was good too,good\nthe train was late,bad\nour bus "+
		"was late,bad\n")

func TestColumnOptionsCutOnlyTables(t *testing.T) {
	s := newTestServer(t)
	for _, columns := range []string{
		"text_column=review&label_column=sentiment", "text_column=1&label_column=2&header=true",
	} {
		for want, queries := range map[string][]part{
			"a.csv#0000001 a.csv#0000002 b.csv#0000001": {
				textPart("files", "a.csv", "review\nthe soup\nthe bus\n"),
				textPart("files", "b.csv", "review\nthe train\n"),
			},
			"0":          {textPart("files", "", "review,sentiment\nlate,again")},
			"letter.txt": {textPart("files", "letter.txt", "Dear cook, the soup was good.\nRegards, a guest\n")},
			"a b":        {{"files", "q.zip", packtest.Archive(unpack.Zip, "a", "the soup", "b", "the bus")}},
		} {
			found := decoded[api.Search](s.upload("/v1/search?"+columns, append(queries, reviews)...))
			if got := queryNames(found); got != want {
				t.Errorf("%s: the queries are %s, want %s", columns, got, want)
			}
		}
	}
	s.upload("/v1/matrix?text_column=body", textPart("files", "a.txt", "one"), textPart("files", "b.txt", "two")).
		refused(422, "ambiguous_table", "a.txt", `no column is headed "body"`)
}

func TestSeveralTablesAreSplitUnlessTheyHoldNoTexts(t *testing.T) {
	s := newTestServer(t)
	for want, files := range map[string][2]string{
		"a.csv#1 a.csv#2 b.csv#1": {"id,text\n1,one\n2,two\n", "id,text\n1,three\n"},
		"a.csv b.csv":             {"x,y\n1,2\n", "x,y\n3,4\n"},
	} {
		m := decoded[api.Matrix](s.upload("/v1/matrix", textPart("files", "a.csv", files[0]),
			textPart("files", "b.csv", files[1])))
		if got := strings.Join(m.Names, " "); got != want || len(m.Split) != 2 &&
			warningCodes(m.Warnings) != "kept_whole" {
			t.Errorf("%s, want %s; %v, %v", got, want, m.Split, m.Warnings)
		}
	}
}

func TestATableAmongOtherFilesIsSaidToBeKeptWhole(t *testing.T) {
	s := newTestServer(t)
	files := []part{textPart("files", "a.csv", "text\none\ntwo\n"), textPart("files", "README", "about the table")}
	whole := decoded[api.Matrix](s.upload("/v1/matrix", files...))
	if len(whole.Names) != 2 || warningCodes(whole.Warnings) != "kept_whole" {
		t.Errorf("%q, %v", whole.Names, whole.Warnings)
	}
	split := decoded[api.Matrix](s.upload("/v1/matrix?split=all", files...))
	if len(split.Names) != 3 || len(split.Warnings) > 0 {
		t.Errorf("with split=all: %q, %v", split.Names, split.Warnings)
	}
}

func TestAnAnswerSaysWhatWasSplitAndLeftOut(t *testing.T) {
	s := newTestServer(t)
	archive := part{
		"files", "set.tar", packtest.Archive(unpack.Tar, "a", "one", "b", "two", ".git/HEAD", "x", "~$a.docx", "x"),
	}
	direct := s.upload("/v1/matrix", archive)
	m := decoded[api.Matrix](direct)
	said := fmt.Sprint(m.Split, m.Skipped, m.SkippedCount, " ", warningCodes(m.Warnings), " ", m.Reliable)
	want := "[{set.tar files 2}] [{.git/HEAD hidden} {~$a.docx an editor's lock file}] 2 left_out true"
	if said != want {
		t.Errorf("got %s, want %s", said, want)
	}
	if header := s.upload("/v1/matrix?format=csv", archive).header; !strings.Contains(header.Get("NCD-Split"),
		"set.tar") {
		t.Errorf("outside JSON: %v", header)
	}
	body, mediaType := form(archive)
	job := s.send(http.MethodPost, "/v1/matrix", body, "Content-Type", mediaType, "Prefer",
		"respond-async").header.Get("Location")
	eventually(t, "the job ends", func() bool { return s.get(job+"/result").status == http.StatusOK })
	if result := s.get(job + "/result").body; string(result) != string(direct.body) {
		t.Errorf("as a job: %s", result)
	}

	table := textPart("files", "t.csv", "id,text\n1,the first\n2,\n3,the third\n4,the last\n")
	if m := decoded[api.Matrix](s.upload("/v1/matrix", table)); len(m.Names) != 4 ||
		warningCodes(m.Warnings) != "empty_input" {
		t.Errorf("a matrix keeps the row: %q, %v", m.Names, m.Warnings)
	}
	if tree := decoded[api.Tree](s.upload("/v1/tree", table)); fmt.Sprint(tree.Skipped) != "[{2 no text on line 3}]" {
		t.Errorf("a tree names the row: %v", tree.Skipped)
	}
}

func TestOneAssemblyAmongGenomesIsOneQuery(t *testing.T) {
	s := newTestServer(t)
	fasta := func(seed, records, bases int) (text string) {
		for i := range records {
			text += fmt.Sprintf(">r%d\n%s\n", i, testkit.DNA(100*seed+i, bases))
		}
		return text
	}
	genomes := []part{
		textPart("corpus_files", "a.fa", fasta(1, 1, 20_000)), textPart("corpus_files", "b.fa", fasta(2, 5, 4000)),
	}
	for _, c := range []struct {
		query          string
		records, bases int
		want           int
	}{{"", 10, 2000, 1}, {"?split=all", 10, 2000, 10}, {"", 3, 300, 3}, {"", 2, 20_000, 2}} {
		found := decoded[api.Search](s.upload("/v1/search"+c.query,
			append(genomes, textPart("files", "q.fa", fasta(2, c.records, c.bases)))...))
		if len(found.Results) != c.want ||
			(c.want == 1) != strings.Contains(warningCodes(found.Warnings), "kept_whole") {
			t.Errorf("%+v: %s, %v", c, queryNames(found), found.Warnings)
		}
	}
}

func TestEachSubfolderCanBeOneItem(t *testing.T) {
	one, two := string(testkit.Text(1, 2000)), string(testkit.Text(2, 2000))
	files := []string{
		"class/ann/a.txt", one, "class/ann/sub/b.txt", two, "class/bo/all.txt", one + "\n" + two, "class/notes", "due",
	}
	var parts []part
	mounted := map[string][]byte{}
	for pair := range slices.Chunk(files, 2) {
		parts, mounted[pair[0]] = append(parts, textPart("files", pair[0], pair[1])), []byte(pair[1])
	}
	mount, _ := mounting(t, "mounted", mounted)
	s := newTestServer(t, mount)
	s.upload("/v1/corpora/stored/import?split=folders", parts...).is(http.StatusOK)
	for way, answer := range map[string]reply{
		"files": s.upload("/v1/matrix?split=folders", parts...),
		"zip": s.upload("/v1/matrix?split=folders",
			part{"files", "c.zip", packtest.Archive(unpack.Zip, files...)}),
		"mounted":  s.upload("/v1/matrix?split=folders&corpus=mounted"),
		"imported": s.upload("/v1/matrix?corpus=stored"),
	} {
		if m := decoded[api.Matrix](answer); strings.Join(m.Names, " ") != "class/ann class/bo class/notes" ||
			m.Distances[0][1] > 0.02 {
			t.Errorf("%s: %q, %v", way, m.Names, m.Distances)
		}
	}
}

func TestLabelsComeFromAFile(t *testing.T) {
	s := newTestServer(t)
	items := []part{
		textPart("files", "set/a.txt", "one"), textPart("files", "set/b.txt", "two"),
		textPart("files", "set/c.txt", "three"),
	}
	for query, table := range map[string]string{
		"":                   "set/a.txt,x\nb.txt,y\nc,x\nd,z\n",
		"header=true":        "Title\nsample;order\nset/a.txt;x\nb.txt;y\nc;x\nd;z\n",
		"split=none":         "label\tyear\tname\nx\t1\ta\ny\t1\tb\nx\t1\tc\nz\t1\td\n",
		"label_column=order": "sample,year,order\na,1,x\nb,1,y\nc,1,x\nd,1,z\n",
	} {
		m := decoded[api.Matrix](s.upload("/v1/matrix?"+query,
			append(items, textPart("labels_file", "l.csv", table))...))
		if strings.Join(m.Labels, "") != "xyx" || warningCodes(m.Warnings) != "unmatched_labels" ||
			!slices.Equal(m.Warnings[0].Items, []string{"d"}) {
			t.Errorf("%q: %q, %v", table, m.Labels, m.Warnings)
		}
	}
	labels := textPart("labels_file", "l.csv", "a,x\nb,y\n")
	s.upload("/v1/corpora/c/import", append(items, labels)...).is(http.StatusOK)
	relabelled := decoded[api.Matrix](s.upload("/v1/matrix?corpus=c", textPart("labels_file", "l.csv", "c,z\n")))
	if stored := decoded[api.Matrix](s.upload("/v1/matrix?corpus=c")); fmt.Sprint(stored.Labels,
		relabelled.Labels) != "[x y ] [x y z]" {
		t.Errorf("stored %q, and for one request %q", stored.Labels, relabelled.Labels)
	}
	tree := decoded[api.Tree](s.upload("/v1/tree", textPart("matrix", "m", "a 0 1\nb 1 0\n"), labels))
	if !slices.ContainsFunc(tree.Nodes, func(node api.TreeNode) bool { return node.Name == "b" && node.Label == "y" }) {
		t.Errorf("of a matrix: %v", tree.Nodes)
	}
	s.upload("/v1/matrix", append(items, textPart("labels_file", "l", "p,x\nq,y\n"))...).refused(422, "bad_labels",
		"set/a.txt")
	s.upload("/v1/matrix", append(items, textPart("labels_file", "l", "a,x\na,y\n"))...).refused(422, "bad_labels",
		"line 2")
}

func TestDoubtfulLabelsAreRemarkedOn(t *testing.T) {
	s := newTestServer(t)
	for want, table := range map[string]string{
		"similar_labels":   "text,label\nby train,day trip\nby tram,Day  Trip\nhot soup,food\n",
		"labels_not_found": "text,sentiment\nby train,good\nby tram,bad\nhot soup,good\n",
		"":                 "id,text\n1,by train\n2,by tram\n3,hot soup\n",
	} {
		found := decoded[api.Search](s.upload("/v1/search?k=1", textPart("corpus_files", "t.csv", table)))
		imported := decoded[api.Import](s.upload("/v1/corpora/c"+want+"/import", textPart("files", "t.csv", table)))
		if !strings.Contains(warningCodes(found.Warnings), want) || warningCodes(imported.Warnings) != want {
			t.Errorf("%s: %v in a search, %v in an import", want, found.Warnings, imported.Warnings)
		}
	}
}
