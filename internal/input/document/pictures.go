package document

import (
	"strconv"

	"github.com/ncdserver/ncdserver/internal/input/reading"
)

// pictures adds up the area of those in a text document, in square inches.
type pictures struct {
	// frame is the area of the latest frame, which may hold a picture, a chart or text.
	frame, total float64
}

// addFrame counts a frame once, though it may hold its picture in two formats.
func (p *pictures) addFrame() { p.total, p.frame = p.total+p.frame, 0 }

// doubt flags a document that is mostly pictures. Two such that differ in all but their title would be at 0.
func (p *pictures) doubt(r *reading.Reading, text []byte) {
	// A page has room for some 3,000 bytes of text.
	const pageArea, minBytesPerPage = 8.5 * 11, 1000
	if pages := p.total / pageArea; len(text) > 0 && pages > 1.0/3 && float64(len(text)) < minBytesPerPage*pages {
		r.Doubt(reading.Unread, "is mostly pictures, which are not compared; if they show text, run text "+
			"recognition (OCR) on them")
	}
}

// unitsPerInch has OpenDocument's units, and Word's, which has no name.
var unitsPerInch = map[string]float64{"": 914400, "in": 1, "cm": 2.54, "mm": 25.4, "pt": 72}

// inches returns a length such as "2.5cm", or 0.
func inches(length string) float64 {
	end := len(length)
	for end > 0 && length[end-1] >= 'a' {
		end--
	}
	number, err := strconv.ParseFloat(length[:end], 64)
	if perInch, known := unitsPerInch[length[end:]]; known && err == nil {
		return number / perInch
	}
	return 0
}
