package unpack_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestWhatRealToolsWriteIsRead(t *testing.T) {
	for command, want := range map[string]string{
		"bsdtar czf - a":                              "a=one",
		"bsdtar cjf - a":                              "a=one",
		"bsdtar cJf - a":                              "a=one",
		"bsdtar --zstd -cf - a":                       "a=one",
		"tar cf - a | pzstd --ultra -20 -p1 -c":       "a=one",
		"ln a b && ln a c && tar cf - a b c":          "a=one b=one c=one",
		"ln a .b && tar cf - .b a":                    ".b: hidden a=one",
		"cat a | zip -q x.zip - && cat x.zip":         "-=one",
		"zip -q -s 1m x.zip a && cat x.zip":           "a=one",
		"ln -s a b && zip -qy x.zip a b && cat x.zip": "a=one b: a link or a special file",
	} {
		t.Run(command, func(t *testing.T) {
			for _, tool := range []string{"bsdtar", "pzstd", "zip"} {
				if strings.Contains(command, tool) {
					testkit.Tool(t, tool)
				}
			}
			shell := exec.CommandContext(t.Context(), testkit.Tool(t, "sh"), "-c", "printf one > a && "+command)
			shell.Dir = t.TempDir()
			file, err := shell.Output()
			if err == nil && !unpack.Sniff(file).IsArchive() {
				file, err = decompress(t.Context(), file)
			}
			if err != nil {
				t.Fatal(err)
			}
			if got, err := list(t, file); err != nil || strings.Join(got, " ") != want {
				t.Errorf("%q, %v", got, err)
			}
		})
	}
}

func TestOnlyZerosMayFollowAStream(t *testing.T) {
	for format, paddings := range map[unpack.Format][]int{
		unpack.Gzip: {1, 2, 9, 40_000}, unpack.Bzip2: {1, 2, 9, 40_000}, unpack.Zstd: {4, 9, 40_000},
	} {
		packed := packtest.Compress(format, []byte("text"))
		for _, count := range paddings {
			padded := slices.Concat(packed, packed, make([]byte, count))
			if got, err := decompress(t.Context(), padded); err != nil || string(got) != "texttext" {
				t.Errorf("%s and %d zeros: %q, %v", format, count, got, err)
			}
			for _, damaged := range [][]byte{
				append(padded, 'x'), slices.Concat(packed, packed[:1], make([]byte, count)),
			} {
				_, err := decompress(t.Context(), damaged)
				packtest.WantFault(t, format, err, "broken_archive")
			}
		}
	}
}

func TestAnySkippableFrameMayStartZstd(t *testing.T) {
	for nibble := range byte(16) {
		frame := []byte{0x50 + nibble, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 'h', 'i'}
		got, err := decompress(t.Context(), slices.Concat(frame, frame, packtest.Compress(unpack.Zstd, []byte("text"))))
		if err != nil || string(got) != "text" {
			t.Errorf("%x: %q, %v", frame, got, err)
		}
	}
}

func TestTheUnicodePathNamesAZipMemberUnlessItIsStale(t *testing.T) {
	const legacy, name = "\xaa\xae\xe2", "кот"
	for writtenFor, want := range map[string]string{legacy: name + "=", "before a renaming": "¬«Γ="} {
		extra := []byte{0x75, 0x70, byte(5 + len(name)), 0, 1}
		extra = append(binary.LittleEndian.AppendUint32(extra, crc32.ChecksumIEEE([]byte(writtenFor))), name...)
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		_, _ = archive.CreateHeader(&zip.FileHeader{Name: legacy, Extra: extra})
		_ = archive.Close()
		if got, err := list(t, packed.Bytes()); err != nil || !slices.Equal(got, []string{want}) {
			t.Errorf("%q, %v", got, err)
		}
	}
}

func TestAHardLinkToNothingIsNamed(t *testing.T) {
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	_ = archive.WriteHeader(&tar.Header{Name: "b", Typeflag: tar.TypeLink, Linkname: "a"})
	_ = archive.Close()
	got, err := list(t, packed.Bytes())
	if err != nil || len(got) != 1 || !strings.HasPrefix(got[0], "b: a hard link") {
		t.Errorf("%q, %v", got, err)
	}
}

func FuzzAnyPackedFileIsReadOrRefused(f *testing.F) {
	for _, file := range packtest.Samples("text") {
		f.Add(append(file, 0, 0, 0, 0, 0))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		var err error
		if format := unpack.Sniff(file); format.IsArchive() {
			_, err = list(t, file)
		} else if format != "" {
			var content io.Reader
			if content, err = unpack.Decompress(t.Context(), format, bytes.NewReader(file), anyMemory); err == nil {
				_, err = io.Copy(io.Discard, io.LimitReader(content, 1<<20))
			}
		}
		if err != nil {
			packtest.WantFault(t, file, err, "")
		}
	})
}
