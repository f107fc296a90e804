package prepare

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

const testLimit = 4 << 20

func anyMemory(int64) error { return nil }

func auto(t testing.TB, data []byte) (Content, error) {
	return Auto(t.Context(), data, Limits{MaxBytes: testLimit, Reserve: anyMemory})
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
	for _, text := range []string{"café\n한글 😀\n", "BMW café\n", "ID3 café\n", "OTTO café\n"} {
		windows := strings.ReplaceAll(text, "\n", "\r\n")
		wantContent(t, text, text)
		wantContent(t, windows, text, "crlf")
		wantContent(t, "\uFEFF"+text, text, "bom")
		wantContent(t, norm.NFD.String(text), text, "nfc")
		wantContent(t, utf16(unicode.BigEndian, text), text, "utf16")
		wantContent(t, utf16(unicode.LittleEndian, norm.NFD.String(windows)), text, "utf16", "nfc", "crlf")
	}
	wantContent(t, utf16(unicode.LittleEndian, ""), "", "utf16")
	wantContent(t, "caf\xe9\r\n", "caf\xe9\n", "crlf")
}

func TestWhatIsNotTextStaysAsItIs(t *testing.T) {
	for _, data := range []string{"", "\x00\x01\r\ne\u0301", "BM\x36\x00\x00\x00\r\n", "%PDF-1.4\r\n", "\x89PNG\r\n\x1a\n"} {
		wantContent(t, data, data)
	}
}

func TestComposingInStretchesEqualsComposingTheWhole(t *testing.T) {
	pieces := []string{"e", "\u0301", "\u0323", "é", "и", "\u0306", "中", "ᄒ", "ᅡ", "ᆫ", "하", "\u212b", "\u0958", "\xff", "\xe4", "\x80", " "}
	for seed := range uint64(500) {
		random, text := rand.New(rand.NewPCG(seed, 0)), ""
		for range 30 {
			text += strings.Repeat(pieces[random.IntN(len(pieces))], 1+random.IntN(2)*random.IntN(2)*random.IntN(14))
		}
		if got, err := auto(t, []byte(" "+text)); err != nil || string(got.Data) != " "+norm.NFC.String(text) {
			t.Fatalf("%+q gave %+q, %v", text, got.Data, err)
		}
	}
}

func TestEveryCharacterComposesFromItsParts(t *testing.T) {
	for c := range rune(0x30000) {
		if parts := norm.NFD.String(string(c)); parts != string(c) {
			for _, text := range []string{parts, string(c)} {
				if got, err := auto(t, []byte(text)); err != nil || string(got.Data) != norm.NFC.String(text) {
					t.Fatalf("%+q gave %+q, %v", text, got.Data, err)
				}
			}
		}
	}
}

func TestCleanInputIsNotCopied(t *testing.T) {
	for _, data := range [][]byte{testkit.Text(1, 5000), testkit.DNA(1, 5000), testkit.Noise(1, 5000), []byte("déjà vu, Ελλάδα")} {
		if got, err := auto(t, data); err != nil || &got.Data[0] != &data[0] || len(got.Steps) > 0 {
			t.Errorf("%.20q: %q, %v", data, got.Steps, err)
		}
	}
}

func TestCompressedFormatsAreNamed(t *testing.T) {
	for data, want := range map[string]string{
		"\xff\xd8\xff\xe0\x00\x10JFIF": "JPEG", "\x89PNG\r\n\x1a\n\x00": "PNG", "7z\xbc\xaf\x27\x1c\x00": "7z", "%PDF-1.7 /FlateDecode": "PDF",
		"ID3 is a tag format": "", "fLaC is a magic number": "", "%PDF-1.0 plain": "",
	} {
		if got, err := auto(t, []byte(data)); err != nil || got.Compressed != want {
			t.Errorf("%q: %q, %v", data, got.Compressed, err)
		}
	}
	packed := packtest.Compress(unpack.Gzip, []byte("text"))
	if got := None(packed); got.Compressed != "gzip" || !bytes.Equal(got.Data, packed) {
		t.Errorf("%+v", got)
	}
}

func FuzzAuto(f *testing.F) {
	for _, text := range []string{"cafe\u0301\r\n", utf16(unicode.BigEndian, "text"), ">a\nacgt\n>b\nMK-V*\n", strings.Repeat("acgt ", 20)} {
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
		} else if len(got.Data) > testLimit || len(got.Steps) == 0 && !bytes.Equal(got.Data, sent) || !bytes.Equal(sent, before) {
			t.Errorf("%q gave %q by %q", before, got.Data, got.Steps)
		}
	})
}

func BenchmarkAuto(b *testing.B) {
	const size = 30 << 20
	text, repeated := testkit.Text(1, size), func(piece string) []byte { return bytes.Repeat([]byte(piece), size/len(piece)) }
	for name, data := range map[string][]byte{
		"ASCII": text, "CRLF": bytes.ReplaceAll(text, []byte("\n"), crlf), "gzip": packtest.Compress(unpack.Gzip, text),
		"French": repeated("déjà vu à l’école, et puis rien d’autre de la semaine. "), "Russian": repeated("Все люди рождаются свободными. "),
		"Chinese": repeated("人人生而自由，在尊严和权利上一律平等。"), "bare": testkit.DNA(1, size), "FASTA": []byte(">a\n" + wrap(string(testkit.DNA(1, size)), 70, "\n")),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			for b.Loop() {
				if _, err := Auto(b.Context(), data, Limits{MaxBytes: 2 * size, Reserve: anyMemory}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
