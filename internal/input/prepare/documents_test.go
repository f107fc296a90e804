package prepare

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func zipOf(namesAndContents ...string) string {
	return string(packtest.Archive(unpack.Zip, namesAndContents...))
}

// links lists relationships, each a kind and a target. Their types are those of strict files.
func links(kindsAndTargets ...string) string {
	list := "<Relationships>"
	for link := range slices.Chunk(kindsAndTargets, 2) {
		list += fmt.Sprintf(`<Relationship Id=%q `+
			`Type="http://purl.oclc.org/ooxml/officeDocument/relationships/%s" Target=%[1]q/>`, link[1], link[0])
	}
	return list + "</Relationships>"
}

func officeFile(main, content string, parts ...string) string {
	return zipOf(append(parts, "[Content_Types].xml", "<Types/>", "_rels/.rels", links("officeDocument", "/"+main),
		main, content)...)
}

func run(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }

func paragraph(content string) string { return "<w:p>" + content + "</w:p>" }

func docx(body string, parts ...string) string {
	return officeFile("word/document2.xml", "<w:document><w:body>"+body+"</w:body></w:document>", parts...)
}

func xlsx(shared, cells string) string {
	return officeFile("xl/workbook.xml", `<workbook><sheet sheetId="1" r:id="a.xml"/></workbook>`,
		"xl/_rels/workbook.xml.rels", links("worksheet", "a.xml", "sharedStrings", "s.xml"),
		"xl/s.xml", "<sst>"+shared+"</sst>", "xl/a.xml", "<row>"+cells+"</row>")
}

func openDocument(content string) string {
	return zipOf("META-INF/manifest.xml", "<manifest/>", "content.xml", "<body>"+content+"</body>")
}

func epub(chapter string, parts ...string) string {
	return zipOf(append(parts, "mimetype", "application/epub+zip", "META-INF/container.xml",
		`<rootfile full-path="b/c.opf"/>`,
		"b/c.opf", `<p><item id="1" href="z%201.html"/><item id="2" href="../a.html"/>`+
			`<itemref idref="1"/><itemref idref="2"/></p>`,
		"b/z 1.html", chapter, "a.html", "<title/><p>end</p>")...)
}

func notebook(cells string) string {
	return `{"cells": [` + cells + `], "metadata": {}, "nbformat": 4}`
}

func wantText(t *testing.T, sent, want, step string) {
	t.Helper()
	if got, err := auto(t, []byte(sent)); err != nil || string(got.Data) != want || got.Steps[0] != step ||
		got.Doubts != nil {
		t.Errorf("got %.300q by %q (%v, %v), want %.300q by %s", got.Data, got.Steps, got.Doubts, err, want, step)
	}
}

func TestWordIsReadAsItIsShownWithChangesAccepted(t *testing.T) {
	field := func(mark string) string { return `<w:r><w:fldChar w:fldCharType="` + mark + `"/></w:r>` }
	box := "<w:txbxContent>" + paragraph(run("boxed")) + "</w:txbxContent>"
	alternatives := func(choice, fallback string) string {
		return "<mc:AlternateContent><mc:Choice>" + choice + "</mc:Choice><mc:Fallback>" + fallback +
			"</mc:Fallback></mc:AlternateContent>"
	}
	for want, body := range map[string]string{
		`"split" it's a-b c`: paragraph(run("“spl") + "<w:proofErr/>" + run("it” it’s") +
			"<w:r><w:tab/><w:t>a</w:t><w:noBreakHyphen/><w:t>b</w:t><w:br/></w:r>" + run("c")),
		"new here": paragraph("<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:moveFrom>" + run("here") +
			"</w:moveFrom><w:ins>" + run("new ") +
			"</w:ins><w:moveTo>" + run("here") + "</w:moveTo>"),
		"joined Drop": paragraph("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"+run("join")) + paragraph(run("ed")) +
			paragraph(`<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>`+run("D")) + paragraph(run("rop")),
		"result": paragraph(field("begin") + "<w:r><w:instrText>IF</w:instrText></w:r>" + field("begin") +
			field("separate") + run("inner") +
			field("end") + field("separate") + run("result") + field("end")),
		"by boxed 😀": paragraph(run("by") + alternatives(box, box) + alternatives("<w16se:symEx/>", "<w:t>😀</w:t>")),
		"shown": paragraph("<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>" +
			`<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>shown</w:t></w:r>`),
	} {
		wantText(t, docx(body), want, "docx")
	}
	wantText(t, docx(paragraph(run("body")),
		"word/_rels/document2.xml.rels",
		links("header", "h1.xml", "header", "h2.xml", "comments", "c.xml", "footnotes", "f.xml"),
		"word/h1.xml", paragraph(run("head")), "word/h2.xml", paragraph(run("head")), "word/c.xml",
		paragraph(run("remark")),
		"word/f.xml", paragraph(run("note"))), "body note head", "docx")
}

func TestOtherDocumentsGiveTheirText(t *testing.T) {
	wantText(t, xlsx("<si><r><t>a</t></r><r><t>b</t></r><rPh><t>hint</t></rPh></si><si><t>c</t></si>",
		`<c t="s"><v>1</v></c><c t="s"><v>0</v></c>`+
			`<c><f>1/10</f><v>0.10000000000000001</v></c><c t="b"><v>1</v></c>`), "c ab 0.1 TRUE", "xlsx")
	wantText(t, openDocument(`<table-row number-rows-repeated="2">`+
		`<table-cell number-columns-repeated="2"><p>a</p></table-cell>`+
		`<table-cell number-columns-repeated="99999"/></table-row>`), "a a a a", "opendocument")
	wantText(t, openDocument(`<tracked-changes><p>old</p></tracked-changes>`+
		`<p>one<note><note-citation>1</note-citation>`+
		`<note-body><p>note</p></note-body></note>,<s/>t<annotation><p>remark</p></annotation><span>wo</span></p>`),
		"one, two note", "opendocument")
	wantText(t, openDocument(`<table-cell value="0.5" number-columns-repeated="2"><p>50%</p></table-cell>`+
		`<table-cell date-value="2000-01-01"><p>1 Jan</p></table-cell>`), "0.5 0.5 36526", "opendocument")
	wantText(t, epub("<p>start</p>"), "start end", "epub")
	wantText(t, "<!-- saved --><!DOCTYPE html><title>T</title><style>p{}</style>"+
		"<p>o<b>n</b>e&nbsp;&amp;<br>two<script>1<2</script><li>3", "one & two 3", "html")
	wantText(t, "<title>T</title><p>no head", "no head", "html")
	wantText(t, "<html><meta charset=windows-1251><p>\xe2\xee\xe4\xe0", "вода", "encoding")
	wantText(t, notebook(`{"cell_type": "markdown", "source": "# Title"},
		{"cell_type": "code", "execution_count": 3, "outputs": [{"text": "1"}], "source": ["a = 1\n", "a"]}`),
		"# Title a = 1 a", "notebook")
	wantContent(t, `{"cells": [1, 2]}`, `{"cells": [1, 2]}`)
	wantContent(t, `<note><p>XML</p></note>`, `<note><p>XML</p></note>`)
}

func TestFilesThatOtherProgramsWriteGiveTheirText(t *testing.T) {
	pandoc, text := testkit.Tool(t, "pandoc"), strings.ReplaceAll(string(testkit.Text(1, 3000)), "\n", "\n\n")
	want := strings.Join(strings.Fields(text), " ")
	for format, step := range map[string]string{
		"docx": "docx", "odt": "opendocument", "pptx": "pptx", "epub": "epub", "html": "html", "ipynb": "notebook",
	} {
		write := exec.Command(pandoc, "--quiet", "--standalone", "--to", format, "--output", "-")
		write.Stdin = strings.NewReader(text)
		file, err := write.Output()
		if err != nil {
			t.Fatal(format, err)
		}
		wantText(t, string(file), want, step)
	}
	const script = `
import io, sys, openpyxl
book, file = openpyxl.Workbook(), io.BytesIO()
book.active.append(["last", 2.5, None, "last"])
book.create_sheet(index=0).append(["first", 1])
book.save(file)
sys.stdout.buffer.write(file.getvalue())`
	file, err := exec.Command(testkit.Python(t, "openpyxl"), "-c", script).Output()
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, string(file), "first 1 last 2.5 last", "xlsx")
}

func TestADocumentThatIsNotReadSaysSo(t *testing.T) {
	compound := func(stream string) string {
		return "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + utf16(false, stream+"\x00\x00")[1:]
	}
	for why, sent := range map[string]string{
		"a .doc file": compound("WordDocument"), "Office document that needs a password": compound("EncryptedPackage"),
		"RTF": `{\rtf1\ansi text}`, "without text": docx(paragraph("<w:drawing/>")),
		"scripts":                 "<html><script>f()</script></html>",
		"saved as one file":       "From: <Saved by Blink>\r\n",
		"Pages":                   zipOf("Index/Document.iwa", ""),
		"a document that needs a": zipOf("META-INF/manifest.xml", "<encryption-data/>", "content.xml", "\x00"),
		"rights management":       epub("\x00", "META-INF/encryption.xml", `<CipherReference URI="b/z%201.html"/>`),
	} {
		wantDoubt(t, sent, reading.Unread, why)
	}
	wantContent(t, compound("an installer"), compound("an installer"))
}

func TestADocumentThatIsMostlyPicturesIsDoubted(t *testing.T) {
	const inWord = `<wp:extent cx="5486400" cy="7315200"/><pic:pic/>`
	const inOpenDocument = `<draw:frame svg:width="15cm" svg:height="8in"><draw:image/><draw:image/></draw:frame>`
	essay := strings.Repeat("word ", 150) + "end"
	wantDoubt(t, docx(paragraph(run("Essay 2")+inWord)), reading.Unread, "mostly pictures")
	wantText(t, docx(paragraph(run(essay)+inWord)), essay, "docx")
	wantDoubt(t, openDocument("<text><p>Essay 2"+inOpenDocument+"</p></text>"), reading.Unread, "mostly pictures")
	wantText(t, openDocument("<text><p>"+essay+inOpenDocument+"</p></text>"), essay, "opendocument")
}

func TestBombsAndDamagedDocumentsAreRefused(t *testing.T) {
	long := strings.Repeat("long ", 20_000)
	for name, c := range map[string]struct{ sent, code string }{
		"spaces": {docx(strings.Repeat(" ", 17<<20)), "document_too_large"},
		"shared string": {xlsx("<si><t>"+long+"</t></si>", strings.Repeat(`<c t="s"><v>0</v></c>`, 1000)),
			"object_too_large"},
		"repeated row": {openDocument(`<table-row number-rows-repeated="999999999999"><p>` + long +
			"</p></table-row>"), "object_too_large"},
		"nesting": {docx(strings.Repeat("<w:p>", 2000) + strings.Repeat("</w:p>", 2000)), "damaged_document"},
		"an entity": {officeFile("word/a.xml", `<!DOCTYPE a [<!ENTITY e SYSTEM "notes.txt">]><t>&e;</t>`),
			"damaged_document"},
		"cut short": {officeFile("word/a.xml", "<w:p>"+run("text")), "damaged_document"},
		"a lost part": {docx("", "word/_rels/document2.xml.rels", links("footnotes", "../../notes.xml")),
			"damaged_document"},
		"a notebook": {notebook(`{"cell_type": "code", "source": [`), "damaged_document"},
	} {
		_, err := auto(t, []byte(c.sent))
		packtest.WantFault(t, name, err, c.code)
	}
}

func TestALongTagReservesWhatItTakes(t *testing.T) {
	for _, sent := range []string{docx("<w:p " + strings.Repeat(`a="" `, 200_000) + "/>"), "<p " +
		strings.Repeat("a ", 200_000) + ">"} {
		var held, peak int64
		limits := Limits{MaxBytes: testLimit, Reserve: func(bytes int64) error {
			held += bytes
			peak = max(peak, held)
			return nil
		}}
		// About four fifths of what a growing list allocates is garbage by its end.
		if taken := packtest.Allocated(func() {
			_,
				_ = defaults.Prepare(t.Context(), "", []byte(sent), limits)
		}); int64(taken) > 3*peak {
			t.Errorf("%.4q allocated %d bytes, and reserved %d", sent, taken, peak)
		}
	}
}

func TestReadingADocumentStopsAtAHangUp(t *testing.T) {
	for _, sent := range []string{docx(paragraph(run("text"))), "<p>text</p>", epub("text")} {
		ctx, hangUp := context.WithCancel(t.Context())
		limits := Limits{MaxBytes: testLimit, Reserve: func(int64) error { hangUp(); return nil }}
		if _, err := defaults.Prepare(ctx, "", []byte(sent), limits); !errors.Is(err, context.Canceled) {
			t.Errorf("%.20q: %v", sent, err)
		}
	}
}
