package unpack_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func anyMemory(int64) error { return nil }

func decompress(ctx context.Context, packed []byte) ([]byte, error) {
	content, err := unpack.Decompress(ctx, unpack.Sniff(packed), iotest.DataErrReader(bytes.NewReader(packed)),
		anyMemory)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(content, 1<<20))
}

func TestWhatTheRealToolsWriteIsRead(t *testing.T) {
	text := testkit.Text(1, 150_000)
	for _, line := range []string{
		"gzip -9", "bzip2 -1", "zstd -3", "zstd -3 --long=24", "xz -0", "xz -1 --block-size=20000 --check=sha256",
		"xz --x86 --lzma2=preset=0",
	} {
		t.Run(line, func(t *testing.T) {
			words := strings.Fields(line)
			tool := exec.Command(testkit.Tool(t, words[0]), words[1:]...)
			tool.Stdin = bytes.NewReader(text)
			packed, err := tool.Output()
			if err != nil {
				t.Fatal(err)
			}
			got, err := decompress(t.Context(), packed)
			if err != nil || !bytes.Equal(got, text) || string(unpack.Sniff(packed)) != words[0] {
				t.Errorf("%d bytes as %q: %v", len(got), unpack.Sniff(packed), err)
			}
		})
	}
}

func TestJoinedStreamsAreAllRead(t *testing.T) {
	for _, format := range packtest.Streams {
		packed := slices.Concat(packtest.Compress(format, []byte("one ")), packtest.Compress(format, nil),
			packtest.Compress(format, []byte("two")))
		if got, err := decompress(t.Context(), packed); err != nil || string(got) != "one two" {
			t.Errorf("%s: %q, %v", format, got, err)
		}
	}
}

func TestNoCutOrFlippedBitGivesOtherContent(t *testing.T) {
	text := testkit.Text(2, 150)
	for _, format := range packtest.Streams {
		packed := packtest.Compress(format, text)
		for at := 10; at < len(packed); at++ {
			_, err := decompress(t.Context(), packed[:at])
			packtest.WantFault(t, at, err, "broken_archive: this "+string(format)+" file is")
			damaged := bytes.Clone(packed)
			damaged[at] ^= 1 << (at % 8)
			if got, err := decompress(t.Context(), damaged); err == nil && !bytes.Equal(got, text) {
				t.Errorf("%s, byte %d: got %q", format, at, got)
			}
		}
	}
}

func TestAVastWindowIsRefusedWhereverItIsDeclared(t *testing.T) {
	// The xz block header follows the 12 bytes of the stream's. It has the dictionary's code in its fifth byte, and its
	// sum last.
	vastXZ := packtest.Compress(unpack.XZ, []byte("text"))
	block := vastXZ[12:24]
	block[4] = 38
	binary.LittleEndian.PutUint32(block[8:], crc32.ChecksumIEEE(block[:8]))
	for format, vast := range map[unpack.Format][]byte{
		unpack.XZ: vastXZ, unpack.Zstd: []byte("\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00"),
	} {
		for _, packed := range [][]byte{vast, slices.Concat(packtest.Compress(format, []byte("first")), vast)} {
			var err error
			if taken := packtest.Allocated(func() { _, err = decompress(t.Context(), packed) }); taken > 16<<20 {
				t.Errorf("%s took %d bytes", format, taken)
			}
			packtest.WantFault(t, format, err, "window_too_large")
		}
	}
}

func TestADecoderTakesNoMoreThanItReserves(t *testing.T) {
	for _, format := range packtest.Streams {
		packed, reserved := packtest.Compress(format, testkit.Text(3, 300_000)), int64(0)
		taken := packtest.Allocated(func() {
			content, _ := unpack.Decompress(t.Context(), format, bytes.NewReader(packed), func(bytes int64) error {
				reserved += bytes
				return nil
			})
			_, _ = io.Copy(io.Discard, content)
		})
		if taken > uint64(reserved) {
			t.Errorf("%s took %d bytes, and reserved %d", format, taken, reserved)
		}
	}
}

// endless repeats a piece, and cancels as it starts again.
type endless struct {
	piece, left []byte
	cancel      func()
}

func (e *endless) Read(p []byte) (int, error) {
	if len(e.left) == 0 {
		e.left = e.piece
		e.cancel()
	}
	n := copy(p, e.left)
	e.left = e.left[n:]
	return n, nil
}

func TestCancellingStopsARunOfEmptyStreams(t *testing.T) {
	for _, format := range packtest.Streams {
		ctx, cancel := context.WithCancel(t.Context())
		piece := bytes.Repeat(packtest.Compress(format, nil), 3000)
		content, err := unpack.Decompress(ctx, format, &endless{piece, piece, cancel}, anyMemory)
		if err == nil {
			_, err = io.ReadAll(content)
		}
		cancel()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", format, err)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	for _, sample := range packtest.Samples("some text, some more text") {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		var err error
		if format := unpack.Sniff(packed); format.IsArchive() {
			_, err = list(t, packed)
		} else if format != "" {
			_, err = decompress(t.Context(), packed)
		}
		if err != nil {
			packtest.WantFault(t, packed, err, "")
		}
	})
}
