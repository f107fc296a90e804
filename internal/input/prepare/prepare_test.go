package prepare

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

const testLimit = 4 << 20

var defaults Options

func anyMemory(int64) error { return nil }

func auto(t testing.TB, data []byte) (Content, error) {
	return defaults.Prepare(t.Context(), "", data, Limits{MaxBytes: testLimit, Reserve: anyMemory})
}

func wantContent(t *testing.T, sent, want string, steps ...string) {
	t.Helper()
	if got, err := auto(t, []byte(sent)); err != nil || string(got.Data) != want || !slices.Equal(got.Steps, steps) {
		t.Errorf("%.80q gave %.80q by %q (%v), want %.80q by %q", sent, got.Data, got.Steps, err, want, steps)
	}
}

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String("\uFEFF" + text)
	return encoded
}

func TestOneTextHoweverItIsSaved(t *testing.T) {
	for _, text := range []string{"café 한글 😀", "BMW café", "ID3 café", "OTTO café"} {
		windows := strings.ReplaceAll(text, " ", "\r\n")
		wantContent(t, text, text)
		wantContent(t, windows, text, "spaces")
		wantContent(t, "\t"+strings.ReplaceAll(text, " ", " \u00a0\r")+"\n", text, "spaces")
		wantContent(t, "\uFEFF"+text, text, "bom")
		wantContent(t, norm.NFD.String(text), text, "nfc")
		wantContent(t, utf16(unicode.BigEndian, text), text, "utf16")
		wantContent(t, utf16(unicode.LittleEndian, norm.NFD.String(windows)), text, "utf16", "spaces", "nfc")
		for _, order := range []utf32.Endianness{utf32.BigEndian, utf32.LittleEndian} {
			saved, _ := utf32.UTF32(order, utf32.UseBOM).NewEncoder().String(text)
			wantContent(t, saved, text, "utf32")
		}
	}
	wantContent(t, utf16(unicode.LittleEndian, ""), "", "utf16")
	wantContent(t, "caf\xe9\r\n", "caf\xe9", "spaces")
}

func TestWhatIsNotTextStaysAsItIs(t *testing.T) {
	for _, data := range []string{"", "\x00\x01\r\ne\u0301", "BM\x36\x00\x00\x00\r\n", "\x89PNG\r\n\x1a\n"} {
		wantContent(t, data, data)
	}
}

func wantDoubt(t *testing.T, sent, code, words string) {
	t.Helper()
	got, err := auto(t, []byte(sent))
	if err != nil || len(got.Doubts) != 1 || got.Doubts[0].Code != code ||
		!strings.Contains(got.Doubts[0].Message, words) {
		t.Errorf("%.60q: %v (%v), want %s with %q", sent, got.Doubts, err, code, words)
	}
}

func TestOtherEncodingsAreDoubted(t *testing.T) {
	wantDoubt(t, "\xc2\xe5\xf1\xed\xee\xe9", reading.NotUTF8, "send encoding=")
	wantDoubt(t, utf16(unicode.LittleEndian, "without its byte-order mark")[2:], reading.NotUTF8, "utf-16le")
	for _, order := range []utf32.Endianness{utf32.LittleEndian, utf32.BigEndian} {
		wide, _ := utf32.UTF32(order, utf32.IgnoreBOM).NewEncoder().String("without its byte-order mark")
		wantDoubt(t, wide, reading.NotUTF8, "UTF-32")
	}
	wantDoubt(t, string(packtest.Archive(unpack.Zip, "a", "fine", "b", "caf\xe9")), reading.NotUTF8,
		`holds "b", which is`)
}

func TestCleanInputIsNotCopied(t *testing.T) {
	for _, data := range [][]byte{bytes.Join(bytes.Fields(testkit.Text(1, 5000)), []byte(" ")), testkit.DNA(1, 5000),
		testkit.Noise(1, 5000), []byte("déjà vu, Ελλάδα")} {
		if got, err := auto(t, data); err != nil || &got.Data[0] != &data[0] || len(got.Steps) > 0 {
			t.Errorf("%.20q: %q, %v", data, got.Steps, err)
		}
	}
}

func TestCompressedFormatsAreNamed(t *testing.T) {
	for data, want := range map[string]string{
		"\xff\xd8\xff\xe0\x00\x10JFIF": "JPEG", "\x89PNG\r\n\x1a\n\x00": "PNG", "7z\xbc\xaf\x27\x1c\x00": "7z",
		"\x5d\x00\x00\x80\x00\xff\xff\xff\xff\xff\xff\xff\xff\x00\x34": "LZMA",
		"ID3 is a tag format": "", "fLaC is a magic number": "",
	} {
		if got, err := auto(t, []byte(data)); err != nil || got.Compressed != want {
			t.Errorf("%q: %q, %v", data, got.Compressed, err)
		}
	}
	packed := packtest.Compress(unpack.Gzip, []byte("text"))
	if got := asSent(packed); got.Compressed != "gzip" || !bytes.Equal(got.Data, packed) {
		t.Errorf("%+v", got)
	}
}

func FuzzAuto(f *testing.F) {
	for _, text := range []string{"cafe\u0301\r\n", utf16(unicode.BigEndian, "text"), ">a\nacgt\n>b\nMK-V*\n",
		strings.Repeat("acgt ", 20)} {
		f.Add([]byte(text))
		for _, sample := range packtest.Samples(text) {
			f.Add(sample)
		}
	}
	f.Fuzz(func(t *testing.T, sent []byte) {
		before := bytes.Clone(sent)
		got, err := auto(t, sent)
		if err != nil {
			packtest.WantFault(t, sent, err, "")
		} else if len(got.Data) > testLimit || len(got.Steps) == 0 && !bytes.Equal(got.Data, sent) ||
			!bytes.Equal(sent, before) {
			t.Errorf("%q gave %q by %q", before, got.Data, got.Steps)
		}
	})
}

func BenchmarkAuto(b *testing.B) {
	const size = 3 << 20
	repeated := func(piece string) string { return strings.Repeat(piece, size/len(piece)) }
	text, dna := string(testkit.Text(1, size)), string(testkit.DNA(1, size))
	for name, data := range map[string]string{
		"text": text, "short": text[:900], "gzip": string(packtest.Compress(unpack.Gzip, []byte(text))),
		"French":  repeated("déjà vu à l’école, et puis rien d’autre de la semaine.\n"),
		"Russian": repeated("Все люди рождаются свободными.\n"), "Chinese": repeated("人人生而自由，在尊严和权利上一律平等。"),
		"decomposed Korean": repeated(norm.NFD.String("모든 인간은 태어날 때부터 자유로우며 ")),
		"bare":              dna, "FASTA": asFASTA(dna),
		"GenBank": asGenBank(dna), "FASTQ": repeated(asFASTQ(dna[:150])),
	} {
		b.Run(name, func(b *testing.B) {
			sent := []byte(data)
			b.SetBytes(int64(len(sent)))
			for b.Loop() {
				if _, err := auto(b, sent); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
