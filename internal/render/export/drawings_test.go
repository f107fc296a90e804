package export

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"image"
	"image/png"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
)

type drawnText struct {
	Fill string `xml:"fill,attr"`
	Text string `xml:",chardata"`
}

// textsIn fails on a drawing that is not XML, or has a coordinate that is no number.
func textsIn(t *testing.T, drawing []byte) (texts []drawnText) {
	t.Helper()
	if regexp.MustCompile(`[" ]([+-]?Inf|NaN)|(width|height)="-`).Match(drawing) {
		t.Fatalf("a bad number in %.2000s", drawing)
	}
	for decoder := xml.NewDecoder(bytes.NewReader(drawing)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		must(t, err)
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "text" {
			var text drawnText
			must(t, decoder.DecodeElement(&text, &start))
			texts = append(texts, text)
		}
	}
}

func TestDrawingsGroupAndColourTheFamilies(t *testing.T) {
	m := sampleMatrix(awkwardNames, "max")
	quartet := sampleTree(t, m)
	quartet.Method = "quartet"
	for what, drawing := range map[string][]byte{
		"tree": written(t, TreeSVG, sampleTree(t, m)), "cladogram": written(t, TreeSVG, quartet),
		"heat map":            written(t, MatrixSVG, m),
		"asymmetric heat map": written(t, MatrixSVG, sampleMatrix(awkwardNames, "classic")),
	} {
		var families []int
		fills := map[string]int{}
		for _, text := range textsIn(t, drawing)[:len(m.Names)] {
			item := slices.Index(InDrawing.Of(m.Names), text.Text)
			if family, seen := fills[text.Fill]; item < 0 || seen && family != item%3 {
				t.Fatalf("%s: %+v is no name, or has another family's colour", what, text)
			}
			families, fills[text.Fill] = append(families, item%3), item%3
		}
		// An unrooted tree may start inside a family.
		if runs := slices.Compact(families); len(fills) != 3 || len(runs) > 4 || len(runs) == 4 && runs[0] != runs[3] {
			t.Errorf("%s: %d colours, and the families in the order %v", what, len(fills), runs)
		}
	}
}

func TestDrawingsOfEqualItems(t *testing.T) {
	m := &matrix.Result{
		Formula: "max", Names: []string{"a", "b"}, Labels: []string{"", ""}, Distances: [][]float64{{0, 0}, {0, 0}},
	}
	m.Warnings = []answer.Warning{{Code: answer.EmptyInput}, {Code: answer.OverheadDominates}}
	grown := sampleTree(t, m)
	grown.Reliable, grown.Warnings = false, m.Warnings
	for _, drawing := range [][]byte{written(t, MatrixSVG, m), written(t, TreeSVG, grown)} {
		if texts := textsIn(t, drawing); texts[0].Text != "a" || texts[1].Text != "b" ||
			!strings.HasSuffix(texts[len(texts)-1].Text, "Unreliable: overhead_dominates.") {
			t.Errorf("%+v", texts)
		}
	}
}

func TestARectanglesRowsFollowTheirNearestColumns(t *testing.T) {
	m := &matrix.Result{
		Names: []string{"r0", "r1"}, Columns: []string{"c0", "c1", "c2"}, ColumnLabels: []string{"b", "a", "b"},
		Distances: [][]float64{{0.9, 0.8, 0.1}, {0.9, 0.2, 0.7}},
	}
	var names []string
	for _, text := range textsIn(t, written(t, MatrixSVG, m))[:5] {
		names = append(names, text.Text)
	}
	if want := []string{"r1", "r0", "c1", "c0", "c2"}; !slices.Equal(names, want) {
		t.Errorf("got %v, want %v", names, want)
	}
}

func TestALargeHeatMapIsOnePictureWithDarkFamilies(t *testing.T) {
	for _, items := range []int{90, maxPixels + 100} {
		drawing := written(t, MatrixSVG, sampleMatrix(numbered(items), "max"))
		if !slices.ContainsFunc(textsIn(t, drawing), func(text drawnText) bool { return text.Text == "<family> 2" }) {
			t.Errorf("%d items: a label is missing", items)
		}
		_, encoded, _ := bytes.Cut(drawing, []byte("base64,"))
		encoded, _, _ = bytes.Cut(encoded, []byte(`"`))
		picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(encoded)))
		must(t, err)
		side := min(items, maxPixels)
		if picture.Bounds().Size() != image.Pt(side, side) {
			t.Fatalf("%d items: %v", items, picture.Bounds())
		}
		for block := range 9 {
			x, y := block%3*side/3+side/9, block/3*side/3+side/6
			if dark := picture.(*image.Paletted).ColorIndexAt(x, y) < shadeCount/2; dark != (block%3 == block/3) {
				t.Errorf("%d items: block %d is dark: %v", items, block, dark)
			}
		}
	}
}
