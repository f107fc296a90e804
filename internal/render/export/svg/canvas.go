// Package svg draws the shapes that the plots are made of.
//
// Drawings use presentation attributes only, so that editors and print take them as browsers do. Lines and letters are
// in currentColor, so that a page can set a drawing on a dark ground.
package svg

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strconv"
)

// Attributes of text and lines.
const (
	Middle = `text-anchor="middle"`
	End    = `text-anchor="end"`
	Bold   = `font-weight="bold"`
	Quiet  = `fill-opacity="0.7"`
	Rule   = `stroke="currentColor"`
)

// FontSize is the size of text that sets no other.
const FontSize = 12

// Canvas writes one drawing. Its methods take attributes as markup, and only their text may come from users.
type Canvas struct{ out *bufio.Writer }

// Inline starts a drawing for a page, which gives it its colour and its ground.
func Inline(w io.Writer, width, height float64, title string) Canvas {
	c := Canvas{bufio.NewWriter(w)}
	c.Markup(`<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" `+
		`width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" `+
		`role="img" font-family="Helvetica, Arial, sans-serif" font-size="%[3]d" fill="currentColor">`, width, height,
		FontSize)
	c.Title(title)
	return c
}

// Paper draws a file of its own, dark on white.
func Paper(w io.Writer, width, height float64, title string, draw func(Canvas)) error {
	c := Inline(w, width, height, title)
	c.Rect(0, 0, math.Ceil(width), math.Ceil(height), `fill="#fff"`)
	c.Group(`color="`+Ink+`" fill="currentColor"`, func() { draw(c) })
	return c.Close()
}

// Close ends the drawing, and returns the first error in writing it.
func (c Canvas) Close() error {
	c.Markup("</svg>\n")
	return c.out.Flush()
}

// Markup writes as fmt.Printf does, without escaping.
func (c Canvas) Markup(format string, args ...any) { _, _ = fmt.Fprintf(c.out, format, args...) }

// Title names the element that is open, which browsers show on hover.
func (c Canvas) Title(text string) {
	c.Markup("<title>")
	_ = xml.EscapeText(c.out, []byte(text)) // Close returns the error
	c.Markup("</title>")
}

// Group gives attributes to whatever draw draws.
func (c Canvas) Group(attributes string, draw func()) {
	c.Markup("<g %s>\n", attributes)
	draw()
	c.Markup("</g>\n")
}

// At moves the origin for whatever draw draws.
func (c Canvas) At(x, y float64, draw func()) {
	c.Group(`transform="translate(`+Number(x)+" "+Number(y)+`)"`, draw)
}

// Text writes a line whose lower-case letters are centred on y.
func (c Canvas) Text(x, y float64, text string, attributes ...string) {
	c.Markup(`<text x="%s" y="%s" dy="0.35em"`, Number(x), Number(y))
	for _, attribute := range attributes {
		c.Markup(" %s", attribute)
	}
	c.Markup(">")
	_ = xml.EscapeText(c.out, []byte(text)) // Close returns the error
	c.Markup("</text>\n")
}

// Rect draws a rectangle.
func (c Canvas) Rect(x, y, width, height float64, attributes string) {
	c.Markup("<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"%s\" %s/>\n", Number(x), Number(y), Number(width),
		Number(height), attributes)
}

// Line joins points, given as x and y in turn.
func (c Canvas) Line(attributes string, coordinates ...float64) {
	c.Markup(`<path d="M`)
	for _, coordinate := range coordinates {
		c.Markup(" %s", Number(coordinate))
	}
	c.Markup("\" fill=\"none\" %s/>\n", attributes)
}

// Dot draws a disc.
func (c Canvas) Dot(x, y, radius float64, attributes string) {
	c.Markup("<circle cx=\"%s\" cy=\"%s\" r=\"%s\" %s/>\n", Number(x), Number(y), Number(radius), attributes)
}

// Number writes a coordinate to a hundredth of a pixel.
func Number(value float64) string { return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64) }

// Fill returns the attribute for a colour inside.
func Fill(color string) string { return `fill="` + color + `"` }

// Stroke returns the attribute for a line's colour.
func Stroke(color string) string { return `stroke="` + color + `"` }

// Size returns the attribute for a font size.
func Size(pixels float64) string { return `font-size="` + Number(pixels) + `"` }
