package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

func readDoc(t *testing.T, path string) string {
	text, err := os.ReadFile("../../" + path)
	must(t, err)
	return string(text)
}

// recipe returns the first shell block under a heading.
func recipe(t *testing.T, path, heading string) string {
	_, section, _ := strings.Cut(readDoc(t, path), "# "+heading+"\n")
	block := regexp.MustCompile("(?s)```sh\n(.*?)```").FindStringSubmatch(section)
	if block == nil {
		t.Fatalf("%s has no commands under %q", path, heading)
	}
	return block[1]
}

func TestRecipeForATreeFromFASTAFiles(t *testing.T) {
	files := map[string][]byte{}
	for i, name := range []string{"cats/lion", "cats/tiger", "dogs/fox", "dogs/wolf"} {
		files["genomes/"+name+".fasta"] = fmt.Appendf(nil, ">%s\n%s\n", name,
			testkit.Edited(i, testkit.DNA(i/2, 5000), 50))
	}
	s := newShell(t, files)
	s.run(recipe(t, "docs/commands.md", "A tree from FASTA files"))
	wantAll(t, s.run("cat tree.svg"), "<svg", "dogs/wolf")
	newick := s.run("cat tree.nwk")
	if !regexp.MustCompile(`\('?cats/[^(),]*,'?cats/[^(),]*\)|\('?dogs/[^(),]*,'?dogs/[^(),]*\)`).MatchString(newick) {
		t.Error(newick)
	}
}

func TestRecipeForClassifyingTexts(t *testing.T) {
	table := func(from, to int, labelled bool) []byte {
		rows := []byte("id,text,label\n")
		for i := from; i < to; i++ {
			label := map[bool]string{true: "topic" + fmt.Sprint(i%2)}[labelled]
			ownWord := strings.Fields(string(testkit.Text(i, 30)))[0]
			topic := strings.Join(strings.Fields(string(testkit.Text(100+i%2, 300))), " ")
			rows = fmt.Appendf(rows, "n%d,%q,%s\n", i, ownWord+" "+topic, label)
		}
		return rows
	}
	s := newShell(t, map[string][]byte{"train.csv": table(0, 12, true), "new.csv": table(12, 14, false)})
	wantAll(t, s.run(recipe(t, "docs/commands.md", "Classifying a CSV of texts")), "Accuracy 1.0000")
	wantAll(t, s.run("cat labels.csv"), "n12,,topic0,", "n13,,topic1,")
}

func TestRecipeForNearCopies(t *testing.T) {
	report := testkit.Text(1, 20_000)
	s := newShell(t, map[string][]byte{
		"documents/report": report, "documents/old/report v2": testkit.Edited(1, report, 500),
		"documents/other": testkit.Text(2, 20_000), "documents/third": testkit.Text(3, 9000),
	})
	found := s.run(recipe(t, "docs/commands.md", "Near-copies in a folder"))
	wantAll(t, found, "old/report v2", "1 pair within 0.3")
	if strings.Contains(found, "other") {
		t.Error(found)
	}
}

func TestTheReadmeLeadsToADistanceAndASweep(t *testing.T) {
	testkit.Tool(t, "curl")
	server := start(t, t.TempDir())
	script := strings.ReplaceAll(recipe(t, "README.md", "A distance and a sweep"), "localhost:8080", server.URL)
	wantAll(t, shell{t, "../.."}.run(script), `"ncd":`, "acceptable_up_to", "gzip:9")
}

func TestABackupRestoresAsTheDocsSay(t *testing.T) {
	s := newShell(t, map[string][]byte{"a": []byte("kept")})
	s.run("ncdserver corpus import c a --server " + start(t, s.folder).URL)
	s.run(recipe(t, "docs/storage.md", "Backup and restore"))
	wantAll(t, s.run("ncdserver corpus get c a --server "+start(t, s.folder, "--data-dir", "restored").URL), "kept")
}

func TestTheDocsListEveryLimitWithItsDefault(t *testing.T) {
	page := readDoc(t, "docs/limits.md")
	for _, flag := range wholeParser(t.Context()).Model.DefaultCmd.Flags {
		isLimit := flag.Group != nil && flag.Group.Key == "Limits" ||
			regexp.MustCompile(`^(max|keep)-|-(quota|timeout|delay)$`).MatchString(flag.Name)
		if isLimit {
			wantAll(t, page, "| `--"+flag.Name+"` | "+flag.Default)
		}
	}
}
