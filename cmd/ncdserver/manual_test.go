package main

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestTheWorkedExampleIsTrueToATenth(t *testing.T) {
	printed := newShell(t, nil).run(recipe(t, "docs/concepts.md", "A worked example"))
	answers := json.NewDecoder(strings.NewReader(printed))
	for _, y := range []string{"edited.txt", "recipe.txt"} {
		var pair api.Distance
		must(t, answers.Decode(&pair))
		_, row, _ := strings.Cut(readDoc(t, "docs/concepts.md"), "| `"+y+"` |")
		c := pair.Compressed
		for i, got := range []float64{c.X, c.Y, c.Xy, c.Yx, pair.NCD} {
			var shown float64
			_, err := fmt.Sscan(strings.Split(row, "|")[i], &shown)
			if err != nil || math.Abs(shown-got) > 0.1*got {
				t.Errorf("docs/concepts.md shows %v for %s, where the answer has %+v", shown, y, pair)
			}
		}
	}
}

// pythonChecks follow the page's own blocks.
const pythonChecks = `
assert pair["ncd"] < 0.3 and pair["ncd"] == distances.loc["a.txt", "b.txt"]
assert clusters["a.txt"] == clusters["b.txt"] and clusters.nunique() == 3
assert accuracy == 1 and [row for row, family in enumerate(families) if family >= 0] == [0, 20]
assert list(neighbors["label"]) == list(test["label"].repeat(3))
assert len(distinct) == 20 and copies in ([0], [20])
assert job["state"] == "succeeded" and result.text.count(".txt") == 4
try:
    call("matrix", files, codec="none")
    raise AssertionError("not refused")
except RuntimeError as refusal:
    assert "codec" in str(refusal)
with warnings.catch_warnings(record=True) as seen:
    call("ncd", [("x", b"ab" * 40_000), ("y", b"ab")], codec="gzip", format="json")
    call("matrix", [("files", ("a", b"ab" * 40_000)), ("files", ("b", b"ab"))], codec="gzip", format="npy")
assert len(seen) == 2 and all("window_exceeded" in str(warning.message) for warning in seen), seen
`

func TestThePythonRecipesRun(t *testing.T) {
	python := testkit.Python(t, "requests", "numpy", "pandas", "scipy", "sklearn")
	var texts [][]byte
	topics := [][]byte{testkit.Text(1, 30_000), testkit.Text(2, 30_000)}
	for i := range 24 {
		texts = append(texts, topics[i%2][1000*i:][:1000])
	}
	table := func(texts [][]byte) []byte {
		rows := []byte("text,label\n")
		for i, text := range texts {
			rows = fmt.Appendf(rows, "\"%s\",topic%d\n", text, i%2)
		}
		return rows
	}
	essay := testkit.Text(3, 5000)
	s := newShell(t, map[string][]byte{
		"essays/a.txt": essay, "essays/b.txt": testkit.Edited(1, essay, 100),
		"essays/c.txt": testkit.Text(4, 5000), "essays/d.txt": testkit.Text(5, 5000),
		"train.csv": table(slices.Concat(texts[:20], [][]byte{testkit.Edited(1, texts[0], 100)})),
		"test.csv":  table(texts[20:]),
	})
	var script string
	blocks := regexp.MustCompile("(?s)```python\n(.*?)```")
	for _, block := range blocks.FindAllStringSubmatch(readDoc(t, "docs/python.md"), -1) {
		script += block[1]
	}
	script = strings.Replace(script, "http://127.0.0.1:8080", start(t, t.TempDir()).URL, 1)
	s.run("no_proxy=127.0.0.1 " + python + " - <<'END'\n" + script + pythonChecks + "END\n")
}
