package report

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/overlap"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/export/svg"
)

const (
	dotPlotTitle = "Where the passages lie in x and in y"
	// The plot is a square, with room around it for the axes and the figures.
	dotPlotSide, dotPlotLeft, dotPlotTop = 480, 64, 46
	dotPlotWidth, dotPlotHeight          = dotPlotLeft + dotPlotSide + 24, dotPlotTop + dotPlotSide + 52
)

// OverlapSVG draws each passage as a line from its start to its end, with x across and y upwards.
func OverlapSVG(w io.Writer, r *overlap.Result) error {
	return svg.Paper(w, dotPlotWidth, dotPlotHeight, dotPlotTitle, dotPlot{r}.draw)
}

type dotPlot struct{ *overlap.Result }

func (p dotPlot) x(place float64) float64 {
	return dotPlotLeft + place/float64(max(p.X.Bytes, 1))*dotPlotSide
}

func (p dotPlot) y(place float64) float64 {
	return dotPlotTop + (1-place/float64(max(p.Y.Bytes, 1)))*dotPlotSide
}

func (p dotPlot) draw(c svg.Canvas) {
	p.drawHeading(c)
	p.drawAxes(c)
	for _, reverse := range []bool{false, true} {
		c.Group(strandStroke(reverse)+` fill="none" stroke-linecap="round"`, func() {
			for i := range p.Passages {
				if p.Passages[i].Reverse == reverse {
					p.drawPassage(c, &p.Passages[i])
				}
			}
		})
	}
}

func strandStroke(reverse bool) string {
	if reverse {
		return curveStroke(nearCopyColor)
	}
	return curveStroke(curveColor)
}

func (p dotPlot) drawPassage(c svg.Canvas, passage *overlap.Passage) {
	from, to := float64(passage.YStart), float64(passage.YEnd)
	if passage.Reverse {
		from, to = to, from
	}
	c.Markup(`<path d="M%s %s %s %s">`, svg.Number(p.x(float64(passage.XStart))), svg.Number(p.y(from)),
		svg.Number(p.x(float64(passage.XEnd))), svg.Number(p.y(to)))
	inX, inY := Places(passage)
	c.Title(export.Drawn(fmt.Sprintf("x %s, y %s, %s identical", inX, inY, percent(passage.Identity))))
	c.Markup("</path>\n")
}

func (p dotPlot) drawHeading(c svg.Canvas) {
	heading := "No passage is shared"
	if p.PassagesFound > 0 {
		heading = fmt.Sprintf("%s of x and %s of y are shared, at %s identity",
			percent(p.XInY), percent(p.YInX), percent(p.Identity))
	}
	c.Text(dotPlotLeft, 14, heading, svg.Bold)
	if len(p.Passages) < p.PassagesFound {
		c.Text(dotPlotLeft+dotPlotSide, 32, fmt.Sprintf("the longest %d of %d", len(p.Passages), p.PassagesFound),
			svg.End, svg.Quiet, svg.Size(11))
	}
	if !slices.ContainsFunc(p.Passages, func(passage overlap.Passage) bool { return passage.Reverse }) {
		return
	}
	for i, words := range []string{"same strand", "opposite strand"} {
		left := float64(dotPlotLeft + i*110)
		c.Line(strandStroke(i == 1), left, 32, left+16, 32)
		c.Text(left+22, 32, words, svg.Size(11))
	}
}

func (p dotPlot) drawAxes(c svg.Canvas) {
	const left, top, right, bottom = dotPlotLeft, dotPlotTop, dotPlotLeft + dotPlotSide, dotPlotTop + dotPlotSide
	grid := svg.Rule + ` stroke-opacity="0.1"`
	xTicks, xUnit, xTitle := p.axis("x", p.X.Name, p.X.Bytes)
	yTicks, yUnit, yTitle := p.axis("y", p.Y.Name, p.Y.Bytes)
	c.Group(svg.Size(11), func() {
		for _, tick := range xTicks {
			c.Line(grid, p.x(tick*xUnit), top, p.x(tick*xUnit), bottom)
			c.Text(p.x(tick*xUnit), bottom+13, svg.TickText(tick), svg.Middle, svg.Quiet)
		}
		for _, tick := range yTicks {
			c.Line(grid, left, p.y(tick*yUnit), right, p.y(tick*yUnit))
			c.Text(left-6, p.y(tick*yUnit), svg.TickText(tick), svg.End, svg.Quiet)
		}
	})
	c.Line(svg.Rule+` stroke-opacity="0.55"`, left, top, left, bottom, right, bottom, right, top, left, top)
	c.Text((left+right)/2, bottom+34, xTitle, svg.Middle)
	c.Text(-(top+bottom)/2, 16, yTitle, svg.Middle, `transform="rotate(-90)"`)
}

// axis returns ticks in a unit of so many bytes, and a title that names the unit.
func (p dotPlot) axis(side, name string, bytes int64) (ticks []float64, unit float64, title string) {
	const maxTicks, unitWidth = 8, 80
	length := float64(max(bytes, 1))
	units := []string{"bytes", "kB", "MB"}
	if p.Sequences {
		units = []string{"bases", "kb", "Mb"}
	}
	power := min(int(math.Log10(max(length/1.5, 1)))/3, len(units)-1)
	unit = math.Pow(1000, float64(power))
	title = fmt.Sprintf("%s: %s, %s", side, svg.Shorten(export.Drawn(name), dotPlotSide-unitWidth), units[power])
	return svg.Ticks(0, length/unit, int(min(maxTicks, length))), unit, title
}
