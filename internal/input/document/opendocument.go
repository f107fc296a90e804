package document

import (
	"bytes"
	"strconv"
	"time"

	"github.com/ncdserver/ncdserver/internal/input/reading"
)

// IsOpenDocument reports whether a zip file is in the format of odt, ods and odp files.
func (p Parts) IsOpenDocument() bool {
	return p.Has("META-INF/manifest.xml") && (p.Has("content.xml") || p.Has("encrypted-package"))
}

// OpenDocument returns the text of such a file, in the order in which Word does.
func OpenDocument(r *reading.Reading, parts Parts, fileBytes int) ([]byte, error) {
	c := newContainer(r, parts, fileBytes, "OpenDocument file")
	encrypted := false
	c.each("META-INF/manifest.xml", "encryption-data", func(element) { encrypted = true })
	if encrypted {
		r.CannotRead("a document that needs a password", "save it without one")
		return nil, nil
	}
	p := &paragraphs{container: c}
	c.walk("content.xml", visitor{p.start, p.end, p.text})
	p.out = c.add(p.out, p.notes...)
	if p.isText {
		c.pictures.doubt(r, bytes.TrimSpace(p.out))
	}
	// The margins of sheets and slides hold only their names and numbers.
	if p.isText && parts.Has("styles.xml") {
		c.walk("styles.xml", visitor{p.start, p.end, p.text})
	}
	return c.finish(p.out)
}

// paragraphs reads the text of OpenDocument.
type paragraphs struct {
	*container
	// In a note, out and notes have changed places.
	out, notes []byte
	// open counts the open paragraphs.
	open   int
	isText bool
	// The present row and cell, which may each stand for many alike.
	row, cell repetition
}

type repetition struct{ start, count int }

func (p *paragraphs) start(e element) bool {
	switch e.name {
	case "text":
		p.isText = true
	case "p", "h":
		p.open++
		p.out = p.add(p.out, '\n')
	case "s", "tab", "line-break":
		p.out = p.add(p.out, ' ')
	case "frame":
		p.pictures.frame = inches(e.attribute("width")) * inches(e.attribute("height"))
	case "image":
		p.pictures.addFrame()
	case "note-body":
		p.out, p.notes = p.notes, p.out
	case "table-row":
		p.row = p.repetition(e.attribute("number-rows-repeated"))
	case "table-cell":
		p.cell = p.repetition(e.attribute("number-columns-repeated"))
		if number, isNumber := cellNumber(e); isNumber && !p.isText {
			p.out = p.add(p.add(p.out, '\n'), formatNumber(number)...)
			p.repeat(&p.cell)
			return false
		}
	case "title", "desc": // which describe a picture. A title in a paragraph is a field
		return e.prefix == "text"
	case "tracked-changes", "annotation", "note-citation", "ruby-text", "binary-data", "number", "page-number":
		return false
	}
	return true
}

// cellNumber returns a number or a date as Excel stores it, so that a sheet reads the same whatever its formats.
func cellNumber(cell element) (float64, bool) {
	const secondsPerDay, daysBefore1970 = 86400, 25569
	for _, layout := range []string{time.DateOnly, "2006-01-02T15:04:05"} {
		if date, err := time.Parse(layout, cell.attribute("date-value")); err == nil {
			return daysBefore1970 + float64(date.Unix())/secondsPerDay, true
		}
	}
	number, err := strconv.ParseFloat(cell.attribute("value"), 64)
	return number, err == nil && cell.attribute("value-type") != "boolean"
}

func (p *paragraphs) repetition(count string) repetition {
	n, _ := strconv.Atoi(count) // it is mostly absent
	return repetition{len(p.out), n}
}

func (p *paragraphs) end(name string) {
	switch name {
	case "p", "h":
		p.open--
		if p.open > 0 { // the end of a text box
			p.out = p.add(p.out, '\n')
		}
	case "note-body":
		p.out, p.notes = p.notes, p.out
	case "table-row":
		p.repeat(&p.row)
	case "table-cell":
		p.repeat(&p.cell)
	}
}

func (p *paragraphs) repeat(r *repetition) {
	once := p.out[min(r.start, len(p.out)):]
	for ; r.count > 1 && len(once) > 1 && p.err == nil; r.count-- {
		p.out = p.addAgain(p.out, once...)
	}
	r.count = 0
}

func (p *paragraphs) text(text []byte) {
	if p.open > 0 {
		p.out = p.add(p.out, text...)
	}
}
