package report

import (
	"fmt"
	"math"

	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/export/svg"
)

const (
	panelWidth, panelHeight = 300, 210
	// The room around a panel's plot.
	plotLeft, plotTop, plotRight, plotBottom = 50, 42, 16, 42

	acceptableFill = `fill="#2da160" fill-opacity="0.16"`
	curveColor     = "#2b7bd0"
	nearCopyColor  = "#dd6b1d"
	nearCopyDashes = ` stroke-dasharray="5 3"`
	// Up to this many points of a curve are marked.
	maxDots = 24
)

// panel is the plot of one series.
type panel struct {
	sweep.Series
	width, height float64
}

func (p panel) title() string { return export.Drawn(p.Name) + " under " + p.Codec + ": " + p.verdict() }

func (p panel) verdict() string {
	switch {
	case p.AcceptableUpTo == nil:
		return "acceptable as far as tested"
	case *p.AcceptableUpTo == 0:
		return "acceptable at no size"
	}
	return "acceptable up to " + size(*p.AcceptableUpTo)
}

func size(bytes int) string { return fault.Bytes(int64(bytes)) }

// span is 0 to 1 unless a curve leaves that, so that panels compare at a glance.
func (p panel) span() (low, high float64) {
	high = 1
	for _, points := range [][]sweep.Point{p.Points, p.NearCopyPoints} {
		for _, point := range points {
			low, high = min(low, point.NCD), max(high, point.NCD)
		}
	}
	return low, high + 0.05
}

func (p panel) draw(c svg.Canvas) {
	codecWidth := svg.Width(p.Codec)
	c.Text(plotLeft, 12, svg.Shorten(export.Drawn(p.Name), (p.width-plotLeft-plotRight-codecWidth-12)/1.1), svg.Bold)
	c.Text(p.width-plotRight, 12, p.Codec, svg.End, svg.Bold)
	c.Text(plotLeft, 29, p.verdict(), svg.Quiet, svg.Size(11))

	low, high := p.span()
	longest, right, bottom := float64(max(p.TestedUpTo, 1)), p.width-plotRight, p.height-plotBottom
	x := func(n float64) float64 { return plotLeft + n/longest*(right-plotLeft) }
	y := func(ncd float64) float64 { return bottom - (ncd-low)/(high-low)*(bottom-plotTop) }
	acceptable := longest
	if p.AcceptableUpTo != nil {
		acceptable = float64(*p.AcceptableUpTo)
	}
	c.Rect(plotLeft, plotTop, x(acceptable)-plotLeft, bottom-plotTop, acceptableFill)

	c.Group(svg.Size(11), func() {
		for _, tick := range svg.Ticks(low, high, 6) {
			c.Line(svg.Rule+` stroke-opacity="0.12"`, plotLeft, y(tick), right, y(tick))
			c.Text(plotLeft-6, y(tick), svg.TickText(tick), svg.End, svg.Quiet)
		}
		power := min(int(math.Log2(max(longest/4, 1)))/10, 3)
		unit, axis := math.Pow(1024, float64(power)), svg.Rule+` stroke-opacity="0.55"`
		for _, tick := range svg.Ticks(0, longest/unit, int(min(p.width/50, longest))) {
			c.Line(axis, x(tick*unit), bottom, x(tick*unit), bottom+4)
			c.Text(x(tick*unit), bottom+13, svg.TickText(tick), svg.Middle, svg.Quiet)
		}
		c.Text(-(plotTop+bottom)/2, 14, "NCD", svg.Middle, svg.Quiet, `transform="rotate(-90)"`)
		c.Line(axis, plotLeft, plotTop, plotLeft, bottom, right, bottom)
		c.Text((plotLeft+right)/2, bottom+28, "n, "+[]string{"bytes", "KiB", "MiB", "GiB"}[power], svg.Middle,
			svg.Quiet)
	})

	curve := func(points []sweep.Point, color, dashes string) {
		var coordinates []float64
		for _, point := range points {
			coordinates = append(coordinates, x(float64(point.N)), y(point.NCD))
			if len(points) <= maxDots {
				c.Dot(x(float64(point.N)), y(point.NCD), 2.5, svg.Fill(color))
			}
		}
		if len(points) > 1 {
			c.Line(curveStroke(color)+dashes, coordinates...)
		}
	}
	curve(p.Points, curveColor, "")
	curve(p.NearCopyPoints, nearCopyColor, nearCopyDashes)
}

func curveStroke(color string) string {
	return fmt.Sprintf(`stroke="%s" stroke-width="1.8" stroke-linejoin="round"`, color)
}
