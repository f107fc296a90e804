// Package pdf finds the text of a PDF (ISO 32000). It reads only what text needs: no image, no font outline, no
// script, and nothing outside the file. Its time and memory are counted as it goes, and it stops at a hang-up.
//
// PDFium in WebAssembly would do this too, but takes seconds and over 300 MB to start, and is several times slower
// than pdftotext once it can be interrupted.
package pdf

import (
	"bytes"
	"errors"
	"math"
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

// Is reports whether a file starts as a PDF does.
func Is(head []byte) bool {
	head = squeeze.SkipSpace(bytes.TrimPrefix(head[:min(len(head), 1024)], []byte("\ufeff")))
	rest, found := bytes.CutPrefix(head, []byte("%PDF-"))
	return found && (bytes.Contains(rest, []byte("obj")) || bytes.ContainsAny(rest[:min(len(rest), 5)], "\r\n"))
}

// Text returns the text of a PDF. It returns nil, and says why in a doubt, where there is none that can be read.
func Text(r *reading.Reading, data []byte) ([]byte, error) {
	data = data[max(0, bytes.Index(data, []byte("%PDF-"))):]
	// Pages compress far less than the XML of other documents.
	budget, held := r.NewBudget(len(data)/4), r.Held()
	var d *document
	for _, index := range []func(*file){(*file).readIndex, (*file).rebuildIndex} {
		r.Keep(held)
		d = newDocument(r, data, budget)
		index(d.file)
		if d.cipher == locked {
			r.CannotRead("a PDF that needs a password", "save it without one")
			return nil, nil
		}
		d.readPages(d.get(d.trailer, "Root").entry("Pages"), page{area: 612 * 792}, 0)
		if found, ok := errors.AsType[*fault.Error](d.err); !ok || found.Kind != fault.Unprocessable {
			break
		}
	}
	if d.err != nil {
		return nil, d.err
	}
	return d.judge(), nil
}

// document reads the pages in order.
type document struct {
	painter
	// visited has the nodes of the tree of pages, which could lead in a circle.
	visited map[*value]bool
	// content is the buffer of the present page.
	content             []byte
	pages, scannedPages int
}

func newDocument(r *reading.Reading, data []byte, budget *reading.Budget) *document {
	f := &file{
		Reading: r, data: data, budget: budget,
		places: map[int]place{}, objects: map[int]value{}, packs: map[int]pack{},
	}
	return &document{
		painter: painter{file: f, fonts: map[*value]*font{}, forms: map[float64][]byte{}, images: map[float64]bool{}},
		visited: map[*value]bool{},
	}
}

// page is what a page inherits.
type page struct {
	resources value
	area      float64
}

func (d *document) readPages(node value, inherited page, depth int) {
	node = d.resolve(node)
	if node.kind != dictionary || len(node.items) == 0 || depth == maxDepth {
		d.damaged("a page is missing")
		return
	}
	if d.visited[&node.items[0]] || !d.spend(0) {
		return
	}
	d.visited[&node.items[0]] = true
	if own := d.get(node, "Resources"); own.kind == dictionary {
		inherited.resources = own
	}
	if box := d.list(node, "MediaBox"); len(box) == 4 {
		inherited.area = math.Abs((box[2].number - box[0].number) * (box[3].number - box[1].number))
	}
	kids := d.get(node, "Kids")
	if kids.kind != array {
		d.readPage(node, inherited)
		return
	}
	d.spend(len(kids.items))
	for _, kid := range kids.items {
		d.readPages(kid, inherited, depth+1)
	}
}

func (d *document) readPage(node value, with page) {
	d.content = d.content[:0]
	for _, part := range d.list(node, "Contents") {
		if !d.spend(64) {
			return
		}
		part = d.resolve(part)
		if part.kind != null {
			d.content = append(d.mustDecode(d.content, part), '\n')
		}
	}
	start := len(d.out)
	d.imageArea = 0
	d.beginPart()
	d.run(d.content, with.resources, 0)
	for _, annotation := range d.list(node, "Annots") {
		if d.spend(16) {
			d.readField(annotation, with.resources)
		}
	}
	d.endStretch()
	d.judgePage(d.out[min(start, len(d.out)):], with.area)
}

// judgePage counts what is missing from the text of a page.
func (d *document) judgePage(text []byte, area float64) {
	const (
		// Scanners and libraries stamp a few lines on each page, and a photograph of an answer has its question.
		maxStampBytes = 500
		// Some printers draw letters as curves, with hundreds of bytes for each.
		minDrawingBytes = 200 << 10
	)
	d.pages++
	if len(text) <= maxStampBytes && (d.imageArea > area/3 || len(d.content) > minDrawingBytes) {
		d.scannedPages++
	}
	if isRenumbered(text) {
		d.unknownGlyphs += len(text)
	}
}

// isRenumbered recognises the text of a font that numbers its letters from 33 up as they are first used, whatever
// encoding it states. The commonest letters then read as !"#$%&'()*+.
func isRenumbered(text []byte) bool {
	const judgedBytes, minKinds = 512, 8
	text = text[:min(len(text), judgedBytes)]
	count, kinds := 0, uint(0)
	for _, b := range text {
		if '!' <= b && b <= '+' {
			count, kinds = count+1, kinds|1<<(b-'!')
		}
	}
	return 3*count > len(text) && bits.OnesCount(kinds) >= minKinds
}

func (d *document) beginPart() {
	d.graphicsState = graphicsState{transform: identity, scale: 1}
	d.cursor, d.lineStart = identity, identity
	d.marks, d.mutedAt, d.replacement, d.offLine = 0, 0, "", 1
}

// judge returns the text, unless too much of the document is missing from it.
func (d *document) judge() []byte {
	const recognize = "run text recognition (OCR) on it, or send the document that it was made from"
	text, catalog := d.text(), d.get(d.trailer, "Root")
	switch {
	// The page of these two says only that it takes another viewer.
	case d.get(catalog, "NeedsRendering").is(keyword, "true"):
		d.CannotRead("an XFA form", "print it to PDF")
	case d.get(catalog, "Collection").kind == dictionary:
		d.CannotRead("a PDF portfolio", "send the files in it")
	case 5*d.unknownGlyphs > d.glyphs:
		d.CannotRead("a PDF whose fonts do not say which letters they draw", recognize)
	case len(bytes.TrimSpace(text)) == 0 || d.scannedPages == d.pages:
		d.CannotRead("a PDF of scans or pictures", recognize)
	case 3*d.scannedPages > d.pages:
		d.Doubt(reading.Unread, "has %d of %d pages that are scans or pictures, which are not compared; %s",
			d.scannedPages, d.pages, recognize)
		return text
	case 50*d.unknownGlyphs > d.glyphs:
		d.Doubt(reading.Unread, "has fonts that do not say which letters they draw, so %d%% of its text is not "+
			"compared; %s", 100*d.unknownGlyphs/d.glyphs, recognize)
		return text
	default:
		return text
	}
	return nil
}
