package handlers

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// relatives returns texts of mixed lengths in three families, by turns, and then a twin of the first and an empty one.
func relatives(count int) (texts [][]byte) {
	for i := range count {
		texts = append(texts, testkit.Edited(i, testkit.Text(i%3, 300+i*i*37%1500), 15))
	}
	return append(texts, texts[0], nil)
}

// eachSetting tries every family of codecs under every formula, and with a separator.
func eachSetting(try func(query string)) {
	for _, entry := range codecs.All() {
		if entry.Level <= 1 {
			for _, options := range []string{
				"formula=max", "formula=classic", "formula=min&overhead=3", "formula=mean&separator=-",
			} {
				try("codec=" + entry.Name + "&" + options)
			}
		}
	}
}

func TestACellEqualsItsPair(t *testing.T) {
	s, texts := newTestServer(t), relatives(3)
	eachSetting(func(query string) {
		square := decoded[api.Matrix](s.upload("/v1/matrix?"+query, asParts("files", texts)...))
		rectangle := decoded[api.Matrix](s.upload("/v1/matrix?"+query,
			slices.Concat(asParts("files", texts[1:3]), asParts("against_files", texts))...))
		for i, x := range texts {
			for j, y := range texts {
				want, got := s.pair(x, y, query).NCD, square.Distances[i][j]
				if i == j && got == 0 {
					got = square.Self[i]
				}
				if got != want || (i == 1 || i == 2) && rectangle.Distances[i-1][j] != want {
					t.Fatalf("%s, cell %d,%d: the pair has %v, the square %v and the rectangle %v", query, i, j, want,
						got, rectangle.Distances)
				}
			}
		}
	})
}

func TestAMatrixOfManyTilesEqualsItsParts(t *testing.T) {
	s, parts := newTestServer(t), asParts("files", relatives(140))
	whole := decoded[api.Matrix](s.upload("/v1/matrix?formula=classic", parts...))
	for _, pair := range [][2]int{{0, 141}, {139, 1}, {63, 64}, {128, 127}, {70, 140}} {
		if want := s.pair(parts[pair[0]].data, parts[pair[1]].data,
			"formula=classic").NCD; whole.Distances[pair[0]][pair[1]] != want {
			t.Errorf("cell %v is %v, want %v", pair, whole.Distances[pair[0]][pair[1]], want)
		}
	}
	condensed := decoded[api.Matrix](s.upload("/v1/matrix?formula=classic&condensed=true", parts[:3]...)).Condensed
	mean := func(i, j int) float64 { return (whole.Distances[i][j] + whole.Distances[j][i]) / 2 }
	if want := []float64{mean(0, 1), mean(0, 2), mean(1, 2)}; !slices.Equal(condensed, want) {
		t.Errorf("got %v, want %v", condensed, want)
	}
}

func TestSearchEqualsTheFullScan(t *testing.T) {
	s, corpus := newTestServer(t), relatives(12)
	queries := [][]byte{corpus[0], testkit.Text(1, 700), testkit.Text(9, 100), nil}
	eachSetting(func(query string) {
		for _, queries := range [][][]byte{queries, nil} {
			found := decoded[api.Search](s.upload("/v1/search?k=3&"+query,
				slices.Concat(asParts("files", queries), asParts("corpus_files", corpus))...))
			scan := asParts("files", corpus)
			if queries != nil {
				scan = slices.Concat(asParts("files", queries), asParts("against_files", corpus))
			}
			for i, row := range decoded[api.Matrix](s.upload("/v1/matrix?"+query, scan...)).Distances {
				var want []api.Neighbor
				for j, ncd := range row {
					if queries != nil || i != j {
						want = append(want, api.Neighbor{Name: fmt.Sprint("c", 100+j), NCD: ncd})
					}
				}
				slices.SortStableFunc(want, func(a, b api.Neighbor) int { return cmp.Compare(a.NCD, b.NCD) })
				if got := found.Results[i].Neighbors; !slices.Equal(got, want[:3]) {
					t.Fatalf("%s, query %d: got %v, want %v", query, i, got, want[:3])
				}
			}
			if found.LeaveOneOut != (queries == nil) || found.QueriesInCorpus != 2 {
				t.Fatalf("%s: leave-one-out %v, with %d queries in the corpus", query, found.LeaveOneOut,
					found.QueriesInCorpus)
			}
		}
	})
}

func TestSearchVotesGradesAndSeesChanges(t *testing.T) {
	files := map[string][]byte{}
	for i, text := range relatives(9)[:9] {
		files[fmt.Sprintf("family%d/%d", i%3, i)] = text
	}
	mounted, folder := mounting(t, "c", files)
	s := newTestServer(t, mounted)
	if got := decoded[api.Search](s.postJSON("/v1/search?corpus=c&k=1", "")); *got.Accuracy != 1 ||
		len(got.Confusion) != 3 {
		t.Errorf("%+v", got)
	}

	query := fmt.Sprintf(`{"items": [{"text": %q, "label": "family2"}], "corpus": "c", "k": 4}`, testkit.Text(1, 600))
	got := decoded[api.Search](s.postJSON("/v1/search", query))
	if want := []api.Confusion{{Expected: "family2", Predicted: "family1", Count: 1}}; *got.Accuracy != 0 ||
		!slices.Equal(got.Confusion, want) || got.Results[0].Votes["family1"] != 3 {
		t.Errorf("%+v", got)
	}

	must(t, os.WriteFile(filepath.Join(folder, "family0/0"), testkit.Text(1, 600), 0o600))
	got = decoded[api.Search](s.postJSON("/v1/search", strings.Replace(query, `"k": 4`, `"k": 2`, 1)))
	if result := got.Results[0]; result.Label != "family0" || !maps.Equal(result.Votes, map[string]int{"family0": 1}) ||
		got.QueriesInCorpus != 1 {
		t.Errorf("an exact match wins, which is the changed file: %+v", got)
	}
}

func TestALoneArchiveOrFASTAFileIsItsItems(t *testing.T) {
	s := newTestServer(t)
	genes := asParts("files", [][]byte{testkit.DNA(1, 900), testkit.DNA(1, 700), testkit.DNA(2, 800)})
	want, fasta := decoded[api.Matrix](s.upload("/v1/matrix", genes...)), ""
	for _, gene := range genes {
		fasta += ">" + gene.name + "\n" + wrapped(gene.data, 60, "\n")
	}
	for name, data := range map[string][]byte{"genes.zip": zipped(genes...), "genes.fa.gz": gzipped([]byte(fasta))} {
		want.Split = []api.Split{{
			File: name, Into: map[string]string{"genes.zip": "files", "genes.fa.gz": "records"}[name], Items: 3,
		}}
		if got := decoded[api.Matrix](s.upload("/v1/matrix", part{"files", name, data})); !reflect.DeepEqual(got,
			want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestATreeOfInputsEqualsTheTreeOfTheirMatrix(t *testing.T) {
	s, parts := newTestServer(t), asParts("files", relatives(6))
	for _, method := range []string{"nj", "upgma", "quartet"} {
		want := decoded[api.Tree](s.upload("/v1/tree?formula=classic&method="+method, parts...))
		leaves := slices.DeleteFunc(slices.Clone(want.Nodes), func(node api.TreeNode) bool { return node.Name == "" })
		if len(leaves) != len(parts) || *want.Score < 0.8 {
			t.Errorf("%s: %+v", method, want)
		}
		matrix := s.upload("/v1/matrix?formula=classic", parts...).body
		for _, r := range []reply{
			s.upload("/v1/tree?method="+method, part{"matrix", "m.json", matrix}),
			s.postJSON("/v1/tree?method="+method, `{"matrix": `+string(matrix)+`}`),
			s.postJSON("/v1/tree?method="+method, fmt.Sprintf(`{"matrix": {"text": %q}}`,
				s.upload("/v1/matrix?formula=classic&format=csv", parts...).body)),
		} {
			if got := decoded[api.Tree](r); got.Newick != want.Newick {
				t.Errorf("%s: got %s, want %s", method, got.Newick, want.Newick)
			}
		}
	}
}

func TestATreeOfAnUnreliableMatrixIsUnreliable(t *testing.T) {
	s := newTestServer(t)
	matrix := s.upload("/v1/matrix?codec=gzip",
		asParts("files", [][]byte{testkit.Text(1, 20_000), testkit.Text(2, 20_000)})...)
	tree := decoded[api.Tree](s.upload("/v1/tree", part{"matrix", "m.json", matrix.body}))
	if tree.Reliable || tree.Codec != "gzip:9" || warningCodes(tree.Warnings) != "window_exceeded" {
		t.Errorf("%+v", tree)
	}
	s.get("/assets/missing.js").refused(404, "unknown_endpoint")
}
