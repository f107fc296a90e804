package handlers

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data)
	writer.Close()
	return packed.Bytes()
}

func zipped(members ...part) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, member := range members {
		file, _ := writer.Create(member.name)
		_, _ = file.Write(member.data)
	}
	writer.Close()
	return packed.Bytes()
}

func wrapped(sequence []byte, width int, lineEnd string) string {
	return string(bytes.Join(slices.Collect(slices.Chunk(sequence, width)), []byte(lineEnd))) + lineEnd
}

func TestDefaultsAreRight(t *testing.T) {
	s := newTestServer(t)
	text, gene := testkit.Text(1, 100_000), testkit.DNA(1, 5000)
	blocks := slices.Collect(slices.Chunk(text, 10_000))
	slices.Reverse(blocks)
	windows := bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(windows)
	fasta := []byte(">one\n" + wrapped(gene, 70, "\n"))
	mail := "> Shall we meet on Monday\nYes and bring the papers\n"
	for name, c := range map[string]struct {
		x, y        []byte
		least, most float64
	}{
		"16 bytes and themselves": {[]byte("Hi, how are you?"), []byte("Hi, how are you?"), 0, 0},
		"a and b":                 {[]byte("a"), []byte("b"), 0.7, 1},
		"hello and world":         {[]byte("hello"), []byte("world"), 0.7, 1},
		"abab and aba":            {[]byte("abab"), []byte("aba"), 0.001, 1},
		"0.1% edited":             {text, testkit.Edited(1, text, 1000), 0.001, 0.03},
		"blocks reordered":        {text, slices.Concat(blocks...), 0, 0.01},
		"unrelated":               {text, testkit.Text(2, 100_000), 0.9, 1},
		"gzip and zip":            {gzipped(text), zipped(part{name: "t", data: text}), 0, 0},
		"CRLF":                    {text, windows, 0, 0},
		"a BOM":                   {text, append([]byte("\uFEFF"), text...), 0, 0},
		"UTF-16":                  {text, utf16, 0, 0},
		"FASTA written otherwise": {fasta, []byte(">two\r\n" + wrapped(bytes.ToLower(gene), 60, "\r\n")), 0, 0},
		"FASTA and bare":          {fasta, gene, 0, 0},
		"mails that quote another": {
			[]byte(mail), []byte(strings.Replace(mail, "Shall we meet on Monday", "Is the report finished", 1)), 0.1, 1,
		},
		"empty and not": {nil, text, 0.7, 1},
		"both empty":    {nil, nil, 0, 0},
	} {
		got, swapped := s.pair(c.x, c.y, ""), s.pair(c.y, c.x, "")
		wantWarnings := ""
		if len(c.x) == 0 {
			wantWarnings = "empty_input"
		}
		if got.NCD < c.least || got.NCD > c.most || got.NCD != swapped.NCD || !got.Reliable ||
			warningCodes(got.Warnings) != wantWarnings {
			t.Errorf("%s: %v, and swapped %v, want %v to %v; warnings %v", name, got.NCD, swapped.NCD, c.least, c.most,
				got.Warnings)
		}
	}
}

func TestNearCopiesAt30MB(t *testing.T) {
	if testing.Short() {
		t.Skip("large")
	}
	text := testkit.Text(3, 30_000_000)
	if got := newTestServer(t).pair(text, testkit.Edited(3, text, 1000), ""); got.NCD > 0.05 || !got.Reliable {
		t.Errorf("%+v", got)
	}
}

func TestEveryInputFormGivesOneAnswer(t *testing.T) {
	x, y := testkit.Text(1, 300_000), append(testkit.Text(1, 900), `é "quoted" \`...)
	mounted, _ := mounting(t, "texts", map[string][]byte{"x": x, "more/y.gz": gzipped(y)})
	s := newTestServer(t, mounted)
	want := s.pair(x, y, "codec=gzip:6")
	chunked, mediaType := form(part{"x", "x", x}, part{"codec", "", []byte("gzip:6")}, part{"y", "", y})
	for name, r := range map[string]reply{
		"text and base64": s.postJSON("/v1/ncd",
			fmt.Sprintf(`{"x": {"base64": %q}, "y": {"text": %q, "name": null}, "codec": "gzip:6"}`,
				base64.StdEncoding.EncodeToString(x), y)),
		"references": s.postJSON("/v1/ncd?codec=gzip:6&codec=gzip:6",
			"\uFEFF"+`{"x": {"ref": "texts/x"}, "y": {"ref": "texts/more/y.gz"}, "codec": "gzip:6"}`),
		"a reference field": s.upload("/v1/ncd?codec=GZIP:6&separator=", part{"x_ref", "", []byte("texts/x")},
			part{"y", "y", y}),
		"no stated length": s.send(http.MethodPost, "/v1/ncd", io.MultiReader(chunked), "Content-Type", mediaType),
		"a plain form": s.send(http.MethodPost, "/v1/ncd",
			strings.NewReader("x_ref=texts/x&y_ref=texts/more/y.gz&codec=gzip:6"),
			"Content-Type", "application/x-www-form-urlencoded"),
	} {
		if got := decoded[api.Distance](r); got.NCD != want.NCD || got.Compressed != want.Compressed ||
			got.Codec != "gzip:6" {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}

	got, sent := s.pair(x, gzipped(y), "").Y, sha256.Sum256(gzipped(y))
	if got.Bytes != int64(len(y)) || got.SHA256 != hex.EncodeToString(sent[:]) ||
		!slices.Equal(got.Prepared, []string{"gunzip", "spaces"}) {
		t.Errorf("%+v", got)
	}
}

func TestOptionsAgainstTheCLibrary(t *testing.T) {
	s := newTestServer(t)
	x, y, space := testkit.Text(1, 3000), testkit.Edited(1, testkit.Text(1, 5000), 20), []byte(" ")
	sizes := testkit.CSizes(t, "zlib", 9,
		[][]byte{x, y, slices.Concat(x, y), slices.Concat(y, x), slices.Concat(x, space, y)})
	cx := float64(sizes[0])
	cy := float64(sizes[1])
	xy := float64(sizes[2])
	yx := float64(sizes[3])
	spaced := float64(sizes[4])
	for query, want := range map[string]float64{
		"formula=max":                      max(xy-cx, yx-cy) / cy,
		"formula=classic":                  (xy - cx) / cy,
		"formula=min":                      (min(xy, yx) - cx) / cy,
		"formula=mean":                     ((xy+yx)/2 - cx) / cy,
		"formula=classic&overhead=exclude": (xy - cx) / (cy - 6),
		"formula=classic&overhead=+12&separator=%20": (spaced - cx) / (cy + 12),
	} {
		if got := s.pair(x, y, "codec=zlib&prepare=none&"+query).NCD; got != want {
			t.Errorf("%s: got %v, want %v", query, got, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	s := newTestServer(t)
	text, gene := testkit.Text(1, 60_000), testkit.DNA(1, 12_000)
	jpeg := append([]byte("\xFF\xD8\xFF\xE0\x00\x10JFIF\x00"), testkit.Noise(1, 2000)...)
	for _, c := range []struct {
		x, y        []byte
		query, want string
	}{
		{text[:12_000], text[:12_000], "codec=gzip", ""},
		{text[:24_000], text[:24_000], "codec=gzip", "window_exceeded"},
		{text, text, "codec=bzip2:9", ""},
		{text, text, "codec=bzip2:1", "window_exceeded"},
		{gene, testkit.DNA(2, 12_000), "codec=zlib:1", "codec_blind"},
		{[]byte("a"), []byte("b"), "codec=gzip", "overhead_dominates"},
		{[]byte("a"), text[:500], "codec=gzip", ""},
		{[]byte("hello"), []byte("world"), "codec=gzip&overhead=exclude", "overhead_dominates"},
		{jpeg, text, "", "already_compressed"},
		{gzipped(text), text, "prepare=none", "already_compressed"},
	} {
		got := s.pair(c.x, c.y, c.query)
		if warningCodes(got.Warnings) != c.want || got.Reliable != (c.want == "") {
			t.Errorf("%s at %d bytes: want %q, got %+v", c.query, len(c.x), c.want, got.Warnings)
		} else if c.want != "" && !strings.Contains(got.Warnings[0].Message, "send ") {
			t.Errorf("no cure in %q", got.Warnings[0].Message)
		}
	}
}

func TestEmptyInputsNeverGiveNaN(t *testing.T) {
	s := newTestServer(t)
	for _, info := range decoded[api.CodecList](s.send(http.MethodGet, "/v1/codecs", nil)).Codecs {
		for _, overhead := range []string{"include", "exclude"} {
			if got := s.pair(nil, nil, "codec="+info.Name+"&overhead="+overhead); got.NCD != 0 ||
				!strings.Contains(warningCodes(got.Warnings), "empty_input") {
				t.Errorf("%s, %s: %+v", info.Name, overhead, got)
			}
		}
	}
}
