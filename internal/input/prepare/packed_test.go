package prepare

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func pack(format unpack.Format, data []byte) []byte {
	if format.IsArchive() {
		return packtest.Archive(format, "file", string(data))
	}
	return packtest.Compress(format, data)
}

var formats = slices.Concat(packtest.Streams, packtest.Archives)

func TestAnyPackingGivesTheContentAndKeepsOnlyItsMemory(t *testing.T) {
	for seed := range 60 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		want := [][]byte{bytes.Join(bytes.Fields(testkit.Text(0, seed*seed)), []byte(" ")), testkit.Noise(seed, 3000),
			make([]byte, 50_000)}[seed%3]
		sent, held := want, int64(0)
		for range 1 + random.IntN(unpack.MaxLayers) {
			sent = pack(formats[random.IntN(len(formats))], sent)
		}
		got, err := defaults.Prepare(t.Context(), "", sent,
			Limits{MaxBytes: testLimit, Reserve: func(bytes int64) error { held += bytes; return nil }})
		if err != nil || !bytes.Equal(got.Data, want) || held < int64(len(want)) || held > int64(cap(got.Data)) {
			t.Fatalf("seed %d: %d bytes by %q, holding %d: %v", seed, len(got.Data), got.Steps, held, err)
		}
	}
}

func TestAnArchiveIsItsFilesInNameOrder(t *testing.T) {
	for format, step := range map[unpack.Format]string{unpack.Zip: "unzip", unpack.Tar: "untar"} {
		archive := packtest.Archive(format, "c.gz", string(pack(unpack.Gzip, []byte("three"))), "b", "two\r\n",
			".DS_Store", "x", "d/", "", "./a", "one ")
		got, err := auto(t, archive)
		slices.Sort(got.Steps)
		if err != nil || string(got.Data) != "one\ntwo\nthree" ||
			!slices.Equal(got.Steps, []string{"gunzip", "skip", "spaces", step}) {
			t.Errorf("%s: %q by %q, %v", format, got.Data, got.Steps, err)
		}
	}
}

func TestTheLimitIsExact(t *testing.T) {
	for _, format := range []unpack.Format{unpack.Gzip, unpack.Zip, unpack.Tar} {
		for _, data := range [][]byte{make([]byte, 3<<20), testkit.Noise(1, 5000)} {
			size, packed := int64(len(data)), pack(format, data)
			if got, err := defaults.Prepare(t.Context(), "", packed,
				Limits{MaxBytes: size, Reserve: anyMemory}); err != nil || !bytes.Equal(got.Data, data) {
				t.Errorf("%s: %v", format, err)
			}
			_, err := defaults.Prepare(t.Context(), "", packed, Limits{MaxBytes: size - 1, Reserve: anyMemory})
			packtest.WantFault(t, format, err, "object_too_large")
		}
	}
	_, err := defaults.Prepare(t.Context(), "", []byte(utf16(unicode.BigEndian, strings.Repeat("中", 100))),
		Limits{MaxBytes: 250, Reserve: anyMemory})
	packtest.WantFault(t, "text that grows", err, "object_too_large")
}

func TestBombsAreRefusedInLittleMemory(t *testing.T) {
	zeros := make([]byte, 128<<10)
	fan, deep := zeros, []byte("core")
	for range 3 {
		var files []string
		for i := range 100 {
			files = append(files, strconv.Itoa(i), string(fan))
		}
		fan = packtest.Archive(unpack.Zip, files...)
	}
	for i := range unpack.MaxLayers + 1 {
		deep = pack(formats[i], deep)
	}
	for name, bomb := range map[string]struct {
		data []byte
		code string
	}{
		"streams":     {packtest.Repeated(zeros), "object_too_large"},
		"zips of zip": {fan, "object_too_large"},
		"stated zip":  {packtest.Stating(unpack.Zip, 100e9), "object_too_large"},
		"stated tar":  {packtest.Stating(unpack.Tar, 1<<62), "object_too_large"},
		"deep":        {deep, "nested_too_deep"},
	} {
		var err error
		if taken := packtest.Allocated(func() { _, err = auto(t, bomb.data) }); taken > 4*testLimit {
			t.Errorf("%s took %d bytes", name, taken)
		}
		packtest.WantFault(t, name, err, bomb.code)
	}
}

func TestRefusedMemoryStopsTheWork(t *testing.T) {
	full := Limits{MaxBytes: testLimit, Reserve: func(int64) error { return fault.New(fault.Busy, "memory_full", "") }}
	for _, sent := range append(packtest.Samples("text"), []byte("a\r\nb"), []byte("e\u0301"), []byte(">a\nACGT")) {
		_, err := defaults.Prepare(t.Context(), "", sent, full)
		packtest.WantFault(t, sent, err, "memory_full")
	}
}
