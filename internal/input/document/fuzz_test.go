package document

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/reading/readtest"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
)

// What the readers make of real files is tested in package prepare.

// partsOf gives one content to each part that some reader starts from, and to the part a.
func partsOf(content string) (parts Parts) {
	names := []string{"_rels/.rels", "_rels/a.rels", "a", "content.xml", "styles.xml", "META-INF/manifest.xml",
		epubIndex}
	for _, name := range slices.Sorted(slices.Values(names)) {
		open := func() (io.Reader, error) { return strings.NewReader(content), nil }
		parts = append(parts, unpack.Member{Name: name, Size: int64(len(content)), Open: open})
	}
	return parts
}

func FuzzZippedDocuments(f *testing.F) {
	const links = `<Relationship Id="1" Type="officeDocument" Target="a"/>` +
		`<Relationship Type="sharedStrings" Target="/a"/>`
	f.Add(links + `<sldId r:id="1"/><p><fldChar fldCharType="end"/><Choice/><Fallback><t>a &amp; b</t></Fallback></p>`)
	f.Add(links + `<sheet r:id="1"/><si><t>a</t></si><c t="s"><v>0</v></c>`)
	f.Add(`<text><table-cell number-columns-repeated="2"><p>a<note-body><p>b</p></note-body></p></table-cell></text>`)
	f.Add(`<rootfile full-path="a"/><item id="1" href="a"/><itemref idref="1"/><p>text</p>`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, read := range []func(*reading.Reading, Parts, int) ([]byte, error){Word, Slides, Workbook,
			OpenDocument, EPUB} {
			r := readtest.New(t)
			if text, err := read(r, partsOf(content), len(content)); err != nil {
				packtest.WantFault(t, content, err, "")
			} else if text == nil && r.Doubts == nil {
				t.Errorf("%q gave neither text nor a reason", content)
			}
		}
	})
}

func FuzzPagesAndNotebooks(f *testing.F) {
	f.Add("<meta charset=koi8-r><title/><p>\xe2<script>a</script>&amp;")
	f.Add(`{"cells": [{"cell_type": "code", "source": ["a"]}], "worksheets": [{"cells": [{"input": "b"}]}]}`)
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := HTML(readtest.New(t), []byte(file)); err != nil {
			t.Errorf("%q: %v", file, err)
		}
		if notebook, err := ReadNotebook(readtest.New(t), []byte(file)); err != nil {
			packtest.WantFault(t, file, err, "damaged_document")
		} else if len(notebook.Source(true)) > len(notebook.Source(false)) {
			t.Errorf("%q has more code than source", file)
		}
	})
}
