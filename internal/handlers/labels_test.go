package handlers

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

const newsTable = `name,label,text
cat,pets,The cat sat on the mat and watched the birds in the garden.
dog,pets,The dog sat on the mat and watched the cat in the garden.
pup,pets,A young dog chased the cat around the garden.
rise,markets,Shares rose sharply after the bank cut its interest rate.
fall,markets,Shares fell sharply after the bank raised its interest rate.
flat,markets,The bank held its rate and shares were flat.
`

const queryTable = `name,label,text
z,markets,"=SUM(1), said the bank; its shares rose sharply"
y,pets,Река вышла из берегов.
x,,The cat watched the dog in the garden.
`

func tables(corpus, queries string) []part {
	parts := []part{{"corpus_files", "corpus.csv", []byte(corpus)}}
	if queries != "" {
		parts = append(parts, part{"files", "queries.csv", []byte(queries)})
	}
	return parts
}

// givenLabels has a dash for each query that got none.
func givenLabels(result api.Classification) string {
	var labels []string
	for _, query := range result.Results {
		if query.Label == nil {
			query.Label = new("-")
		}
		labels = append(labels, *query.Label)
	}
	return strings.Join(labels, " ")
}

func TestClassifyLabelsAndGrades(t *testing.T) {
	s := newTestServer(t)
	got := decoded[api.Classification](s.upload("/v1/classify?excerpt=7", tables(newsTable, queryTable)...))
	if givenLabels(got) != "markets - pets" || got.Scored != 2 || *got.Accuracy != 0.5 || got.TrainedOn != 6 ||
		!got.Reliable {
		t.Errorf("%+v", got)
	}
	first, stranger := got.Results[0], got.Results[1]
	if len(first.Candidates) != 2 || first.Candidates[0].Score <= 0.5 || len(stranger.Candidates) > 0 ||
		stranger.Excerpt != "Река вы…" {
		t.Errorf("%+v", got.Results)
	}
}

func TestOneLineAQueryInTheOrderOfTheInput(t *testing.T) {
	s := newTestServer(t)
	for _, path := range []string{"/v1/classify?format=csv", "/v1/search?format=labels&excerpt=80"} {
		lines, err := csv.NewReader(bytes.NewReader(s.upload(path, tables(newsTable, queryTable)...).body)).ReadAll()
		must(t, err)
		var starts []string
		for _, line := range lines {
			starts = append(starts, strings.Join(line[:3], " "))
		}
		want := []string{"query expected predicted", "z markets markets", "y pets ", "x  pets"}
		if !slices.Equal(starts, want) {
			t.Errorf("%s: %q", path, lines)
		}
		if excerpt := lines[1][slices.Index(lines[0], "excerpt")]; !strings.HasPrefix(excerpt, "'=SUM(1), said") {
			t.Errorf("%s: a spreadsheet would run %q", path, excerpt)
		}
	}
}

func TestCrossValidationHidesEachItemAndLabelsTheRest(t *testing.T) {
	corpus := newsTable + "new,,The bank cut its rate.\nlone,weather,Rain fell on the garden.\n"
	got := decoded[api.Classification](newTestServer(t).upload("/v1/classify?folds=7", tables(corpus, "")...))
	if !strings.HasPrefix(givenLabels(got), "pets pets pets markets markets markets markets ") || !got.CrossValidation {
		t.Errorf("%s: %+v", givenLabels(got), got)
	}
	if got.Scored != 7 || *got.Accuracy != 6./7 || warningCodes(got.Warnings) != "label_not_learnt" ||
		got.Warnings[0].Items[0] != "lone" {
		t.Errorf("%+v", got)
	}
}

func TestClassifyNamesWhatIsWrongWithTheLabels(t *testing.T) {
	s := newTestServer(t)
	s.upload("/v1/classify", tables("name,text\na,one\nb,two\n", queryTable)...).refused(422, "no_labels")
	s.upload("/v1/classify", tables("label,text\nspam,a\nspam,b\n", queryTable)...).refused(422, "one_label", "spam")
	s.upload("/v1/classify", part{"files", "q.csv", []byte(queryTable)}).refused(400, "missing_input", "corpus")
	const allDiffer = "label,text\npets,cats and dogs\nmarkets,the bank and its shares\n"
	s.upload("/v1/classify", tables(allDiffer, "")...).refused(422, "too_few_items", "two different")
	const misspelt = "label,text\nPets,cats and dogs\nmarkets,shares\n"
	got := decoded[api.Classification](s.upload("/v1/classify", tables(allDiffer, misspelt)...))
	if givenLabels(got) != "pets markets" || got.QueriesInCorpus != 1 ||
		warningCodes(got.Warnings) != "label_not_learnt similar_labels" {
		t.Errorf("%+v", got)
	}
}

func TestModelsFollowTheirCorpusAndJobsAgree(t *testing.T) {
	s := newTestServer(t)
	decoded[api.Import](s.upload("/v1/corpora/news/import", part{"files", "news.csv", []byte(newsTable)}))
	const path, query = "/v1/classify?corpus=news", `{"items": [{"text": "Heavy rain and hail fell all night."}]}`
	first := s.postJSON(path, query)
	if cached := s.postJSON(path, query); first.status != http.StatusOK || !bytes.Equal(cached.body, first.body) {
		t.Errorf("%s\nand then\n%s", first.body, cached.body)
	}
	more := "name,label,text\nstorm,weather,Rain and hail fell in the night.\nsun,weather,Sun all day.\n"
	decoded[api.Import](s.upload("/v1/corpora/news/import", part{"files", "more.csv", []byte(more)}))
	for _, body := range []string{query, "{}"} {
		if job, direct := s.result(s.submit(path, body)), s.postJSON(path, body); !bytes.Equal(job, direct.body) {
			t.Errorf("the job gives\n%s\nand the direct call\n%s", job, direct.body)
		}
	}
	if got := givenLabels(decoded[api.Classification](s.postJSON(path, query))); got != "weather" {
		t.Errorf("after the corpus changed: %s", got)
	}
}

func TestTrainingStaysInsideTheMemory(t *testing.T) {
	corpus := "label,text\n"
	for i := range 3000 {
		corpus += fmt.Sprintf("l%d,%x and %x\n", i, testkit.Noise(i, 6), testkit.Noise(-i-1, 6))
	}
	query := fmt.Sprintf("label,text\nl7,%x\nl8,%x\n", testkit.Noise(7, 6), testkit.Noise(8, 6))
	within := func(bytes int64) reply {
		s := newTestServer(t, func(c *engine.Config, _ *Config) { c.Pool.MemoryBytes = bytes })
		return s.upload("/v1/classify", tables(corpus, query)...)
	}
	if got := givenLabels(decoded[api.Classification](within(48 << 20))); got != "l7 l8" {
		t.Error(got)
	}
	within(8<<20).refused(413, "memory_limit")
}

// randomGenes returns a table of unrelated sequences with two labels.
func randomGenes(count, bases int) string {
	table := "label,text\n"
	for i := range count {
		gene := testkit.Noise(i, bases)
		for at, b := range gene {
			gene[at] = "ACGT"[b%4]
		}
		table += fmt.Sprintf("l%d,%s\n", i%2, gene)
	}
	return table
}

func TestAClassifyingJobFitsWhereTheDirectCallDoes(t *testing.T) {
	s := newTestServer(t, func(c *engine.Config, _ *Config) { c.Pool.MemoryBytes, c.Pool.Workers = 32<<20, 4 })
	for corpus, count := range map[string]int{"fits": 10, "large": 50} {
		decoded[api.Import](s.upload("/v1/corpora/"+corpus+"/import",
			part{"files", "genes.csv", []byte(randomGenes(count, 10_000))}))
	}
	// With no queries, one fold's training fits, and several at once do not.
	for _, body := range []string{"{}", `{"items": [{"text": "ACGTTGCAACGTTGCAACGTTGCAACGT"}]}`} {
		const fits, large = "/v1/classify?corpus=fits", "/v1/classify?corpus=large"
		direct := s.postJSON(fits, body).is(http.StatusOK)
		if job := s.result(s.submit(fits, body)); !bytes.Equal(job, direct.body) {
			t.Errorf("the job gives\n%s\nand the direct call\n%s", job, direct.body)
		}
		s.postJSON(large, body).refused(413, "memory_limit")
		s.postJSON(large, body, "Prefer", "respond-async").refused(413, "memory_limit")
	}
}

func TestALabelThatHardlyLeadsIsNotReliable(t *testing.T) {
	genes := strings.SplitAfter(randomGenes(9, 2000), "\n")
	corpus, known, stranger := strings.Join(genes[:9], ""), genes[1][len("l0,"):], genes[9][len("l0,"):]
	s := newTestServer(t)
	got := decoded[api.Classification](s.upload("/v1/classify?top=1", tables(corpus, "text\n"+stranger)...))
	if got.Reliable || warningCodes(got.Warnings) != "mostly_close_calls" || len(got.Results[0].Candidates) != 1 {
		t.Errorf("%+v", got)
	}
	got = decoded[api.Classification](s.upload("/v1/classify", tables(corpus, "text\n"+known+stranger+known)...))
	if !got.Reliable || warningCodes(got.Warnings) != "close_call" ||
		!slices.Equal(got.Warnings[0].Items, []string{got.Results[1].Name}) {
		t.Errorf("%+v", got)
	}
}

func TestATableThatIsItsOwnQueriesKeepsEveryRow(t *testing.T) {
	corpus := strings.Replace(newsTable, "rise,", "blank,,\nuntold,pets,\nrise,", 1)
	s := newTestServer(t)
	for _, path := range []string{"/v1/classify?format=csv", "/v1/search?format=labels"} {
		lines, err := csv.NewReader(bytes.NewReader(s.upload(path, tables(corpus, "")...).body)).ReadAll()
		must(t, err)
		var got []string
		for _, line := range lines[1:] {
			got = append(got, line[0]+":"+line[2])
		}
		const want = "cat:pets dog:pets pup:pets blank: untold: rise:markets fall:markets flat:markets"
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %q", path, got)
		}
	}
}

func TestItemsWithoutLabelsTakeNoPlaceInTheVote(t *testing.T) {
	corpus := newsTable +
		"copy1,,The cat watched the dog in the garden.\ncopy2,,The cat watched the dog in the garden!\n"
	s := newTestServer(t)
	got := decoded[api.Search](s.upload("/v1/search?k=2&excerpt=7", tables(corpus, queryTable)...)).Results[2]
	want := decoded[api.Search](s.upload("/v1/search?k=2&excerpt=7", tables(newsTable, queryTable)...)).Results[2]
	if got.Neighbors[1].Name != "copy2" || got.Neighbors[1].Excerpt != "The cat…" || got.Label != "pets" {
		t.Errorf("%+v", got)
	}
	if !slices.Equal(got.Voters, want.Neighbors) || want.Voters != nil {
		t.Errorf("the voters are %+v, and want %+v", got.Voters, want.Neighbors)
	}
	for _, query := range decoded[api.Search](s.upload("/v1/search?k=2", tables(corpus, "")...)).Results {
		if slices.ContainsFunc(query.Voters, func(voter api.Neighbor) bool { return voter.Name == query.Name }) {
			t.Errorf("%s votes on itself", query.Name)
		}
	}
}

func TestTreesTakeARootAndTellOfNegativeBranches(t *testing.T) {
	s := newTestServer(t)
	treeOf := func(query string) reply {
		return s.postJSON("/v1/tree?"+query, `{"matrix": {"names": ["a", "b", "c", "far/d.fa"],
			"labels": ["x", "x", "y", "y"],
			"distances": [[0, 0.1, 0.9, 1], [0.1, 0, 0.4, 0.5], [0.9, 0.4, 0, 0.3], [1, 0.5, 0.3, 0]]}}`)
	}
	got := decoded[api.Tree](treeOf("root=d"))
	if !got.Rooted || got.Root != "d" || got.Nodes[1].Name != "far/d.fa" || !got.Reliable {
		t.Errorf("%+v", got)
	}
	if warningCodes(got.Warnings) != "negative_branches" || !slices.Equal(got.Warnings[0].Items, []string{"b"}) {
		t.Errorf("%+v", got.Warnings)
	}
	if newick := decoded[api.Tree](treeOf("root=y")).Newick; strings.Count(newick, "(") != 3 ||
		!strings.HasPrefix(newick, "((") {
		t.Error(newick)
	}
	drawing := string(treeOf("root=midpoint&format=svg").body)
	for _, words := range []string{"rooted at its midpoint", "no measure of support", "A ring marks", "<circle"} {
		if !strings.Contains(drawing, words) {
			t.Errorf("the drawing lacks %q", words)
		}
	}
	treeOf("root=platypus").refused(422, "unknown_outgroup", "platypus")
}

func TestALabelHasOneColourInEveryDrawing(t *testing.T) {
	s, colourOf := newTestServer(t), regexp.MustCompile(`fill="(#\w+)">pets<`)
	colours := map[string]bool{}
	for _, path := range []string{"tree?root=cat", "tree?root=rise", "tree?method=upgma", "matrix?"} {
		drawing := s.upload("/v1/"+path+"&format=svg", part{"files", "n.csv", []byte(newsTable)})
		found := colourOf.FindSubmatch(drawing.body)
		if found == nil {
			t.Fatalf("%s does not draw the label", path)
		}
		colours[string(found[1])] = true
	}
	if len(colours) != 1 {
		t.Error(colours)
	}
}

func TestALabelsFileIsNotAnsweredFromTheCache(t *testing.T) {
	s := newTestServer(t)
	decoded[api.Import](s.upload("/v1/corpora/news/import", part{"files", "news.csv", []byte(newsTable)}))
	query := part{"files", "q.csv", []byte(queryTable)}
	for _, animals := range []string{"", "animals", "beasts", ""} {
		parts, want := []part{query}, "markets - pets"
		if animals != "" {
			labels := fmt.Sprintf("name,label\ncat,%[1]s\ndog,%[1]s\npup,%[1]s\n", animals)
			parts, want = append(parts, part{"labels_file", "l.csv", []byte(labels)}), "markets - "+animals
		}
		got := givenLabels(decoded[api.Classification](s.upload("/v1/classify?corpus=news", parts...)))
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
