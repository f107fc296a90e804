package handlers

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// otherTools prints each tool's distances among the inputs, by the name that docs/codecs.md gives the tool.
const otherTools = `
import base64, bz2, gzip, json, sys, zlib
inputs = [base64.b64decode(text) for text in json.load(sys.stdin)]

def matrix(size, joinings):
    def distance(x, y):
        smaller, larger = sorted([size(x), size(y)])
        return (min(map(size, joinings(x, y))) - smaller) / larger
    return [[distance(x, y) for y in inputs] for x in inputs]

in_order, either_order = lambda x, y: [x + y], lambda x, y: [x + y, y + x]
print(json.dumps({
    "CompLearn's ncd": matrix(lambda data: 8 * len(zlib.compress(data, 9)), in_order),
    "CompLearn's ncd -c bzlib": matrix(lambda data: 8 * len(bz2.compress(data, 9)), in_order),
    "textdistance's zlib_ncd": matrix(lambda data: len(zlib.compress(data)[2:]), either_order),
    "textdistance's bz2_ncd": matrix(lambda data: len(bz2.compress(data)[15:]), either_order),
    "gzip-kNN": matrix(lambda data: len(gzip.compress(data)), lambda x, y: [x + b" " + y]),
}))`

func TestTheDocsRecipesGiveOtherToolsNumbers(t *testing.T) {
	text := testkit.Text(1, 40_000)
	// Preparation would change the line ends and the DNA, and the DNA tells zlib's levels apart.
	inputs := [][]byte{
		[]byte("café"), text[:900], bytes.ReplaceAll(text[500:2000], []byte("\n"), []byte("\r\n")),
		bytes.ToLower(testkit.DNA(1, 12_000)), text,
	}
	encoded, err := json.Marshal(inputs)
	must(t, err)
	python := exec.CommandContext(t.Context(), testkit.Python(t, "zlib", "bz2", "gzip"), "-c", otherTools)
	python.Stdin = bytes.NewReader(encoded)
	printed, err := python.Output()
	must(t, err)
	var tools map[string][][]float64
	must(t, json.Unmarshal(printed, &tools))

	page, err := os.ReadFile("../../docs/codecs.md")
	must(t, err)
	recipes := regexp.MustCompile(`(?m)^\| ([^|]+) \| (codec=\S+&\S+) \|$`).FindAllSubmatch(bytes.ReplaceAll(page,
		[]byte("`"), nil), -1)
	if len(recipes) != len(tools) {
		t.Fatalf("the docs have %d recipes, and the test knows %d tools", len(recipes), len(tools))
	}
	s, files := newTestServer(t), asParts("files", inputs)
	for _, recipe := range recipes {
		tool, options := string(recipe[1]), string(recipe[2])
		want, known := tools[tool]
		if !known {
			t.Fatalf("the test does not know %s", tool)
		}
		matrix := decoded[api.Matrix](s.upload("/v1/matrix?"+options, files...))
		found := decoded[api.Search](s.upload("/v1/search?k=2&"+options,
			slices.Concat(files, asParts("corpus_files", inputs))...))
		for i, row := range matrix.Distances {
			row[i] = matrix.Self[i]
			if !slices.Equal(row, want[i]) {
				t.Errorf("%s: row %d is %v, want %v", tool, i, row, want[i])
			}
			if got, second := found.Results[i].Neighbors[1].NCD,
				slices.Sorted(slices.Values(want[i]))[1]; got != second {
				t.Errorf("%s: the second neighbour of input %d is at %v, want %v", tool, i, got, second)
			}
		}
		if got := s.pair(inputs[2], inputs[1], options).NCD; got != want[2][1] || len(matrix.Distances) != len(inputs) {
			t.Errorf("%s: a pair is at %v, want %v; the matrix has %d rows", tool, got, want[2][1],
				len(matrix.Distances))
		}
	}
}
