package export

import (
	"encoding/base64"
	"fmt"
	"io"
	"math"

	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/render/export/svg"
)

const (
	// Up to this many rows or columns have their names beside them.
	maxNamedLines = 200
	// Up to this many cells are shapes, each with its value on hover. More would slow a viewer, and become one picture.
	maxShapes = 4096
	// A name beside the cells has up to this many characters.
	longestBeside = 48

	keyWidth, keyHeight = 200, 10
	heatMapFooter       = 74
)

// axis is the rows or the columns of a heat map.
type axis struct {
	order []int
	names []string // in that order
	cell  float64
}

func newAxis(names []string, order []int) axis {
	const smallest, largest, aim, unnamed = 14, 36, 480, 900
	a := axis{order: order, names: inOrder(names, order), cell: min(max(aim/float64(len(order)), smallest), largest)}
	a.cell = math.Floor(a.cell)
	for i, name := range a.names {
		a.names[i] = oneLine(name)
	}
	if len(order) > maxNamedLines {
		a.cell = unnamed / float64(len(order))
	}
	return a
}

func (a axis) length() float64 { return a.cell * float64(len(a.order)) }

func (a axis) shownNames() []string {
	if len(a.order) > maxNamedLines {
		return nil
	}
	return shortNames(a.names, longestBeside)
}

type heatMap struct {
	rows, columns axis
	row           rowReader
	shading       shading
}

func newHeatMap(m *matrix.Result) (heatMap, error) {
	rows, columns, err := clusterOrder(m)
	if err != nil {
		return heatMap{}, err
	}
	return heatMap{newAxis(m.Names, rows), newAxis(columnsOf(m), columns), rowsOf(m), shadingOf(m)}, nil
}

// MatrixSVG draws a heat map in cluster order.
func MatrixSVG(w io.Writer, m *matrix.Result) error {
	h, err := newHeatMap(m)
	if err != nil {
		return err
	}
	rows, columns := h.rows.order, h.columns.order
	groups, columnLabels := newBrackets(inOrder(m.Labels, rows)), m.ColumnLabels
	caption := fmt.Sprintf("NCD of %d items against %d under %s.", len(rows), len(columns), m.Codec)
	if len(m.Columns) == 0 {
		caption, columnLabels = fmt.Sprintf("NCD of %d items under %s, in cluster order.", len(rows), m.Codec), m.Labels
	}
	caption += caution(m.Warnings, m.Reliable)

	left, top := margin+svg.Width(h.rows.shownNames()...)+nameGap, margin+svg.Width(h.columns.shownNames()...)+nameGap
	width := left + max(h.columns.length()+groups.width(), svg.Width(caption)) + margin
	return svg.Paper(w, width, top+h.rows.length()+heatMapFooter+margin, caption, func(c svg.Canvas) {
		c.At(float64(int(left)), float64(int(top)), func() {
			if len(rows)*len(columns) <= maxShapes {
				h.drawShapes(c)
			} else {
				h.drawPicture(c)
			}
			for i, name := range h.rows.shownNames() {
				c.Text(-nameGap, (float64(i)+0.5)*h.rows.cell, name, svg.End, svg.Fill(groups.color(i)))
			}
			c.Group(`transform="rotate(-90)"`, func() {
				for j, name := range h.columns.shownNames() {
					color := svg.Ink
					if len(columnLabels) > 0 {
						color = groups.colors.Of(Drawn(columnLabels[columns[j]]))
					}
					c.Text(nameGap, (float64(j)+0.5)*h.columns.cell, name, svg.Fill(color))
				}
			})
			groups.draw(c, h.columns.length(), h.rows.cell)
			c.At(0, h.rows.length()+18, func() { h.drawKey(c) })
			c.Text(0, h.rows.length()+heatMapFooter-6, caption, svg.Quiet)
		})
	})
}

func (h heatMap) drawShapes(c svg.Canvas) {
	c.Group(`shape-rendering="crispEdges"`, func() {
		for y, i := range h.rows.order {
			row := h.row(i)
			for x, j := range h.columns.order {
				c.Markup(`<rect x="%s" y="%s" width="%s" height="%s" fill="%s">`, svg.Number(float64(x)*h.columns.cell),
					svg.Number(float64(y)*h.rows.cell),
					svg.Number(h.columns.cell), svg.Number(h.rows.cell), shadeText(h.shading.of(row[j])))
				c.Title(fmt.Sprintf("%s, %s: %.4f", h.rows.names[y], h.columns.names[x], row[j]))
				c.Markup("</rect>\n")
			}
		}
	})
}

func (h heatMap) drawPicture(c svg.Canvas) {
	encoded, width, height := h.picture()
	rendering := "pixelated"
	if float64(width) > h.columns.length() || float64(height) > h.rows.length() {
		rendering = "auto" // shrinking by dropping pixels would lose thin lines
	}
	c.Markup(`<image width="%s" height="%s" preserveAspectRatio="none" image-rendering="%s" `+
		`xlink:href="data:image/png;base64,%s"/>`,
		svg.Number(h.columns.length()), svg.Number(h.rows.length()), rendering,
		base64.StdEncoding.EncodeToString(encoded))
}

func (h heatMap) drawKey(c svg.Canvas) {
	c.Markup(`<linearGradient id="shades">`)
	colors := keyColors()
	for i, color := range colors {
		c.Markup(`<stop offset="%s" stop-color="%s"/>`, svg.Number(float64(i)/float64(len(colors)-1)), color)
	}
	c.Markup("</linearGradient>\n")
	c.Rect(0, 0, keyWidth, keyHeight, `fill="url(#shades)" stroke-opacity="0.3" `+svg.Rule)
	for _, tick := range h.shading.ticks() {
		c.Text(tick.At*keyWidth, keyHeight+12, tick.Text, svg.Middle)
	}
}
