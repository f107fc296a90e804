package export

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"io"

	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
)

const (
	// A picture has up to this many pixels a side. Past that, a pixel stands for several cells.
	maxPixels = 2000
	// A name beside the web page's heat map has up to this many characters.
	longestOnPage = 22
)

// MatrixHeatMap writes, as JSON, what a viewer needs to show the heat map that MatrixSVG draws.
func MatrixHeatMap(w io.Writer, m *matrix.Result) error {
	h, err := newHeatMap(m)
	if err != nil {
		return err
	}
	layout := func(a axis) map[string]any {
		return map[string]any{"order": a.order, "short_names": shortNames(a.names, longestOnPage)}
	}
	picture, _, _ := h.picture()
	return json.NewEncoder(w).Encode(map[string]any{
		"rows":    layout(h.rows),
		"columns": layout(h.columns),
		"picture": picture,
		"colors":  keyColors(),
		"ticks":   h.shading.ticks(),
	})
}

// picture returns a PNG with a pixel for each cell. A pixel that stands for several shows the nearest, so that a pair
// of copies does not fade.
func (h heatMap) picture() (encoded []byte, width, height int) {
	rows, columns := h.rows.order, h.columns.order
	width, height = min(len(columns), maxPixels), min(len(rows), maxPixels)
	picture := image.NewPaletted(image.Rect(0, 0, width, height), nil)
	for shade := range shadeCount {
		picture.Palette = append(picture.Palette, shadeColor(uint8(shade)))
	}
	// pixelOf lets each row be read in its own order, which is the fast one.
	pixelOf := make([]int, len(columns))
	for place, j := range columns {
		pixelOf[j] = place * width / len(columns)
	}
	nearest := make([]float64, width)
	for y := range height {
		for x := range nearest {
			nearest[x] = h.shading.high
		}
		for _, i := range rows[y*len(rows)/height : (y+1)*len(rows)/height] {
			for j, distance := range h.row(i) {
				if x := pixelOf[j]; distance < nearest[x] {
					nearest[x] = distance
				}
			}
		}
		for x, distance := range nearest {
			picture.SetColorIndex(x, y, h.shading.of(distance))
		}
	}
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture) // a picture with pixels, into memory
	return file.Bytes(), width, height
}
