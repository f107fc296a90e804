package pdf

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/reading/readtest"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func streamOf(entries, content string) string {
	return fmt.Sprintf("<<%s /Length %d>>\nstream\n%s\nendstream", entries, len(content), content)
}

func deflated(content string) string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return streamOf("/Filter /FlateDecode", packed.String())
}

// onePage makes a file whose objects 4, 5 and so on are those given. 4 is the content, 5 the font F, and 6 the form X.
func onePage(objects ...string) []byte {
	objects = append([]string{
		"<</Type /Catalog /Pages 2 0 R>>",
		"<</Kids [3 0 R] /Count 1 /MediaBox [0 0 600 800] /Resources <</Font <</F 5 0 R>> /XObject <</X 6 0 R>>>>>>",
		"<</Type /Page /Parent 2 0 R /Contents 4 0 R /Annots [7 0 R]>>",
	}, objects...)
	file, index := "%PDF-1.7\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(nil, "%s%strailer\n<</Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", file, index, len(file))
}

const (
	helvetica = "<</Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding>>"
	composite = "<</Subtype /Type0 /Encoding /Identity-H /ToUnicode 6 0 R /DescendantFonts [<</W [1 [500] 2 9 600]>>]>>"
)

func shown(operators string) string {
	return streamOf("", "BT /F 10 Tf 12 TL 50 700 Td "+operators+" ET")
}

func folded(text []byte) string { return strings.Join(strings.Fields(string(text)), " ") }

func wantText(t *testing.T, file []byte, want string) {
	t.Helper()
	r := readtest.New(t)
	if got, err := Text(r, file); err != nil || folded(got) != want || r.Doubts != nil {
		t.Errorf("got %.200q (%v, %v), want %.200q", got, err, r.Doubts, want)
	}
}

func samples() map[string][]byte {
	return map[string][]byte{
		"Word kerned (é) far": onePage(shown(`[(W) 80 (ord) -280 (ker) -20 (ned \(\351\))] TJ 200 0 Td <666172> Tj`),
			helvetica),
		"one by one":                onePage(shown("(o) Tj 5.56 0 Td (ne) Tj 14 0 Td (by) Tj (one) '"), helvetica),
		"a well-known thing":        onePage(shown("(a well-) Tj (known thing) '"), helvetica),
		"hyphenated by typesetters": onePage(shown("(hy-) Tj (phen-) ' (ated by type-) ' (setters) '"), helvetica),
		"body first": onePage(shown("/Artifact <</Type /Pagination>> BDC (Page 1) Tj EMC (body ) ' "+
			"/Span <</ActualText <FEFF00660069>>> BDC (??) Tj EMC (rst) Tj"), helvetica),
		"ﬁЖffi cafe\u0301": onePage(shown(`[(\001\002\003 caf\302) 500 (e)] TJ`),
			"<</Subtype /Type1 /Encoding <</Differences [1 /fi /uni0416 /f_f_i]>>>>"),
		"Жabфи": onePage(shown("<00010002000300040005> Tj"), composite, streamOf("",
			"1 beginbfchar <0001> <0416> endbfchar "+
				"2 beginbfrange <0002> <0003> <0061> <0004> <0005> [<0444> <0438>] endbfrange")),
		"אב 12 גד": onePage(shown("<00040003000500060007000500020001> Tj"), composite, streamOf("",
			"3 beginbfrange <0001> <0004> <05D0> <0005> <0005> <0020> <0006> <0007> <0031> endbfrange")),
		"日本語": onePage(shown("<93fa967b> Tj <8cea> '"), "<</Subtype /Type0 /Encoding /90ms-RKSJ-H>>"),
		"page form field": onePage(streamOf("",
			"BT /F 9 Tf (page) Tj ET BI /W 1 ID (\x00EI\xff( EI q 1 0 0 1 0 99 cm /X Do Q"), helvetica,
			streamOf("/Subtype /Form", "BT (form) Tj ET"), "<</Subtype /Widget /AP <</N 8 0 R>>>>",
			shown("(field) Tj")),
		"wide words here a b": onePage(shown("2 Tc (wide words) Tj [-300 (here)] TJ 0 Tc T* [(a) -300 (b)] TJ"),
			helvetica),
		"1 2 3 4 5 6": onePage(shown("3 Tc (123456) Tj"), helvetica),
		"in bold again again": onePage(shown("(in bold) Tj 0.3 0 Td (in bold) Tj 0.3 0 Td (in bold) Tj "+
			"(again) ' (again) '"), helvetica),
		"broken by a browser": onePage(shown(`(bro\001) Tj (ken by a b\001) ' (row\001) ' (ser) '`),
			"<</Subtype /Type1 /Encoding <</Differences [1 /uni2010]>>>>"),
		"Name: Zoë’s": onePage(shown("(Name:) Tj"), helvetica, "null",
			`<</Subtype /Widget /Parent <</V (Zo\353\220s)>>>>`),
		"so\u00adft": onePage(shown("(so) Tj /Span <</ActualText <FEFF00AD>>> BDC ( ) Tj EMC (-) Tj (ft) '"),
			helvetica),
		"in hex": onePage(streamOf("/Filter [/ASCIIHexDecode]", fmt.Sprintf("%x>", "BT /F 9 Tf (in hex) Tj ET")),
			helvetica),
	}
}

func TestGlyphsBecomeWords(t *testing.T) {
	for want, file := range samples() {
		wantText(t, file, want)
		// Every offset is now wrong.
		wantText(t, bytes.Replace(file, []byte("\n"), []byte("\n% a comment\n"), 1), want)
	}
}

func TestOtherProgramsFilesReadAsPdftotextReadsThem(t *testing.T) {
	const script = `
import sys
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate
fonts = ["Times-Roman", "Helvetica-Bold", "Courier", "Times-Italic"]
SimpleDocTemplate(sys.argv[1]).build([Paragraph(line, ParagraphStyle("", fontName=fonts[i % 4], alignment=4))
                                      for i, line in enumerate(sys.stdin)])`
	qpdf, pdftotext := testkit.Tool(t, "qpdf"), testkit.Tool(t, "pdftotext")
	path, text := filepath.Join(t.TempDir(), "a.pdf"), testkit.Text(1, 20_000)
	write := exec.Command(testkit.Python(t, "reportlab"), "-c", script, path)
	write.Stdin = bytes.NewReader(text)
	if out, err := write.CombinedOutput(); err != nil {
		t.Fatal(string(out), err)
	}
	if theirs, err := exec.Command(pdftotext, "-raw", path, "-").Output(); err != nil ||
		folded(theirs) != folded(text) {
		t.Fatalf("%.200q, %v", theirs, err)
	}
	original, _ := os.ReadFile(path)
	wantText(t, original, folded(text))
	rewrite := func(flags string) []byte {
		args := append(strings.Split("--allow-weak-crypto "+flags, " "), path, "-")
		file, err := exec.Command(qpdf, args...).Output()
		if err != nil {
			t.Fatal(flags, err)
		}
		return file
	}
	// Two spaces give an empty password.
	for _, flags := range []string{
		"--linearize", "--qdf", "--object-streams=generate", "--encrypt  owner 40 --", "--encrypt  owner 128 --",
		"--encrypt  owner 128 --use-aes=y --cleartext-metadata --", "--encrypt  owner 256 --force-R5 --",
		"--object-streams=generate --encrypt  owner 256 --",
	} {
		file := rewrite(flags)
		wantText(t, file, folded(text))
		wantText(t, bytes.ReplaceAll(file, []byte("startxref"), []byte("%")), folded(text))
	}
	for _, bits := range []string{"128", "256"} {
		wantUnread(t, rewrite("--encrypt secret owner "+bits+" --"), "needs a password")
	}
}

func wantUnread(t *testing.T, file []byte, why string) {
	t.Helper()
	r := readtest.New(t)
	if got, err := Text(r, file); got != nil || err != nil || len(r.Doubts) != 1 ||
		!strings.Contains(r.Doubts[0].Message, why) {
		t.Errorf("got %.80q (%v, %v), want a doubt with %q", got, err, r.Doubts, why)
	}
}

func TestAFileWithoutReadableTextSaysWhy(t *testing.T) {
	scan := streamOf("", "q 600 0 0 800 0 0 cm /X Do Q BT /F 9 Tf (Scanned with a phone) Tj ET")
	wantUnread(t, onePage(scan, helvetica, streamOf("/Subtype /Image", "")), "scans")
	stamp := strings.Repeat("Downloaded under the terms of use. ", 9)
	wantUnread(t, onePage(streamOf("", "q 600 0 0 800 0 0 cm /X Do Q BT /F 9 Tf ("+stamp+") Tj ET"), helvetica,
		streamOf("/Subtype /Image", "")), "scans")
	wantUnread(t, onePage(shown("(Essay) Tj "+strings.Repeat("1 2 3 4 5 6 c ", 20_000)), helvetica), "pictures")
	wantUnread(t, onePage(shown("<00010002> Tj"), composite), "fonts")
	wantUnread(t, onePage(shown("<2122232425262728232924262a2b2324> Tj"), helvetica), "fonts")
	for entry, why := range map[string]string{"/NeedsRendering true": "XFA", "/Collection <</View /T>>": "portfolio"} {
		wantUnread(t, bytes.Replace(onePage(shown("(Please wait) Tj"), helvetica), []byte("/Type /Catalog"),
			[]byte(entry), 1), why)
	}
}

func TestAFewUnknownLettersAreDoubtedButBulletsAreNot(t *testing.T) {
	r := readtest.New(t)
	got, err := Text(r, onePage(shown(`(the na\001on has a posi\001on on it) Tj`), helvetica))
	if got == nil || err != nil || len(r.Doubts) != 1 || !strings.Contains(r.Doubts[0].Message, "6% of its text") {
		t.Errorf("got %q (%v, %v)", got, err, r.Doubts)
	}
	wantText(t, onePage(shown(`(\001 one) ' (\001 two) '`), helvetica), "one two")
}

func TestABackgroundIsNoScan(t *testing.T) {
	const slide = "<</Type /Page /Contents 4 0 R>>"
	file := onePage(streamOf("", "q 600 0 0 800 0 0 cm /X Do Q BT /F 9 Tf (slide) Tj ET"), helvetica,
		streamOf("/Subtype /Image", ""), slide, slide)
	wantText(t, bytes.Replace(file, []byte("[3 0 R]"), []byte("[3 0 R 7 0 R 8 0 R]"), 1), "slide slide slide")
}

func TestBombsAndDamageAreRefused(t *testing.T) {
	whole := onePage(deflated(strings.Repeat("BT (some text) Tj ET ", 99)), helvetica)
	flipped := bytes.Clone(whole)
	flipped[bytes.Index(whole, []byte("\nendstream"))-8] ^= 0xff
	for name, c := range map[string]struct {
		file []byte
		code string
	}{
		"spaces": {onePage(deflated(strings.Repeat(" ", 40<<20))), "document_too_large"},
		"a form in itself": {onePage(streamOf("", "/X Do"), helvetica, streamOf("", "/X Do /X Do /X Do")),
			"document_too_large"},
		"nested arrays":     {onePage(strings.Repeat("[", 100_000)), "damaged_document"},
		"cut short":         {whole[:len(whole)/2], "damaged_document"},
		"a changed byte":    {flipped, "damaged_document"},
		"an unknown filter": {onePage(streamOf("/Filter /Other", "x")), "damaged_document"},
	} {
		_, err := Text(readtest.New(t), c.file)
		packtest.WantFault(t, name, err, c.code)
	}
	circle := bytes.Replace(onePage(shown("(once) Tj"), "5 0 R"), []byte("[3 0 R] /Count 1"),
		[]byte("[3 0 R    2 0 R]"), 1)
	wantText(t, circle, "once")
}

func TestReadingStopsAtAHangUp(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	hangUp()
	r := reading.New(ctx, reading.Limits{MaxBytes: 1 << 20, Reserve: func(int64) error { return nil }})
	if _, err := Text(r, samples()["one by one"]); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func FuzzText(f *testing.F) {
	for _, file := range samples() {
		f.Add(file)
	}
	f.Add([]byte("%PDF-1.5\n1 0 obj<</Type/XRef/W[1 1 1]/Size 3/Root 2 0 R/Length 12" +
		"/Filter/AHx/DecodeParms<</Predictor 12/Columns 3>>" +
		"/Encrypt<</Filter/Standard/R 3/V 2/O(a)/U(b)>>>>stream\n020109000402\nendstream\nstartxref\n9"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, err := Text(readtest.New(t), file); err != nil {
			packtest.WantFault(t, file, err, "")
		}
	})
}

func FuzzPage(f *testing.F) {
	f.Add("BT /F 9 Tf [(a\\302-) -300 <0001>] TJ 1 2 (b) \" /X Do ET", helvetica, "BT (c) ' ET")
	f.Add("BT /F 9 Tf <00010002> Tj ET", composite,
		"1 begincodespacerange <00> <ff> endcodespacerange <00> <09> <05D0> endbfrange")
	f.Fuzz(func(t *testing.T, content, font, other string) {
		if _, err := Text(readtest.New(t), onePage(streamOf("", content), font, streamOf("", other))); err != nil {
			packtest.WantFault(t, content, err, "")
		}
	})
}
