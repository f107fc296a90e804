// Package unpack recognises and opens compressed files and archives.
package unpack

import (
	"bufio"
	"bytes"
	"context"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// Format is a way to pack files, or empty for none.
type Format string

// The formats that this package opens.
const (
	Gzip  Format = "gzip"
	Bzip2 Format = "bzip2"
	Zstd  Format = "zstd"
	XZ    Format = "xz"
	Zip   Format = "zip"
	Tar   Format = "tar"
)

const (
	// HeadBytes is how much of a file Sniff needs.
	HeadBytes = 512
	// MaxLayers is how deeply packed files may be nested.
	MaxLayers = 4
	// maxWindowBytes is twice the dictionary of xz -9, and the window of zstd --long.
	maxWindowBytes = 128 << 20
	// usualWindowBytes is that of xz -6 and zstd -19. A later part of a file may have it, whatever the first part had.
	usualWindowBytes = 8 << 20
	// bufferBytes is over the xz decoder's own buffer, so that it never gets data together with io.EOF: it would
	// take the end of the next stream for the end of the file.
	bufferBytes = 16 << 10
)

// decoderBytes is what a decoder keeps beside its window.
var decoderBytes = map[Format]int64{Gzip: 128 << 10, Bzip2: 4 << 20, Zstd: 4 << 20, XZ: 256 << 10}

// ErrTooDeep refuses a file that is nested past MaxLayers.
var ErrTooDeep = fault.New(fault.TooLarge, "nested_too_deep",
	"it is packed over %d layers deep, which is the limit; unpack it first", MaxLayers)

// Sniff tells a file's format by its first bytes.
func Sniff(head []byte) Format {
	at := func(offset int, magic string) bool {
		return len(head) >= offset+len(magic) && string(head[offset:offset+len(magic)]) == magic
	}
	switch {
	case at(0, "\x1f\x8b\x08"):
		return Gzip
	case at(0, "BZh") && (at(4, "1AY&SY") || at(4, "\x17\x72\x45\x38\x50\x90")):
		return Bzip2
	case at(0, "\x28\xb5\x2f\xfd") || at(1, "\x2a\x4d\x18") && head[0]>>4 == 5:
		return Zstd
	case at(0, "\xfd7zXZ\x00"):
		return XZ
	case at(0, "PK\x03\x04") || at(0, "PK\x05\x06"):
		return Zip
	case at(0, "PK\x07\x08PK\x03\x04") || at(0, "PK00PK\x03\x04"): // it was to be split, and needed only one part
		return Zip
	case at(257, "ustar\x00") || at(257, "ustar  \x00"):
		return Tar
	}
	return ""
}

// IsArchive reports whether the format holds files, and not one stream.
func (f Format) IsArchive() bool { return f == Zip || f == Tar }

// Likely reports whether real files often unpack so far from what has been read of them. One that unpacks further is
// worth measuring before more of it is kept.
func Likely(packedBytes, unpackedBytes int64) bool { return unpackedBytes <= 1<<20+12*packedBytes }

// Decompress returns the content of a compressed stream. Its errors name the format. reserve is first told how much
// memory the decoder needs.
func Decompress(
	ctx context.Context, format Format, packed io.Reader, reserve func(bytes int64) error,
) (io.Reader, error) {
	// A decoder can read for long and give nothing, so its source watches the context too.
	source := bufio.NewReaderSize(stoppable{ctx, packed}, bufferBytes)
	if format == Zstd {
		if err := skipSkippableFrames(source); err != nil {
			return nil, broken(format, err)
		}
	}
	head, _ := source.Peek(HeadBytes) // a short head is for the decoder to refuse
	window := windowBytes(format, head)
	if window > maxWindowBytes {
		return nil, fault.New(fault.TooLarge, "window_too_large",
			"this %s file needs a window of %s, and the limit is %s; unpack it first",
			format, fault.Bytes(window), fault.Bytes(maxWindowBytes))
	}
	if format == Zstd || format == XZ {
		window = max(window, usualWindowBytes)
	}
	if err := reserve(window + decoderBytes[format]); err != nil {
		return nil, err
	}
	var content io.Reader
	var err error
	switch format {
	case Gzip:
		content, err = newGzipMembers(source)
	case Bzip2:
		content = newBzip2(source)
	case Zstd:
		content, err = newZstd(source, window)
	default:
		content, err = xz.NewReader(source, uint32(window))
	}
	return checked{ctx, format, content}, broken(format, err)
}

// skipSkippableFrames moves to the first zstd frame with content, which is the one that declares a window.
func skipSkippableFrames(source *bufio.Reader) error {
	for {
		head, _ := source.Peek(zstd.HeaderMaxSize) // a short head is for the decoder to refuse
		var frame zstd.Header
		if skippable := frame.Decode(head) == nil && frame.Skippable; !skippable {
			return nil
		}
		if _, err := io.CopyN(io.Discard, source, int64(frame.HeaderSize)+int64(frame.SkippableSize)); err != nil {
			return err
		}
	}
}

func windowBytes(format Format, head []byte) int64 {
	const xzBlockHeader = 12
	var frame zstd.Header
	switch {
	case format == Zstd && frame.Decode(head) == nil && frame.SingleSegment:
		return int64(min(frame.FrameContentSize, 1<<40))
	case format == Zstd:
		return int64(frame.WindowSize)
	case format == XZ && len(head) > xzBlockHeader:
		// The LZMA2 filter is its id, the length of its one property, and that property, which gives the dictionary.
		block := head[xzBlockHeader:min(len(head), xzBlockHeader+4*int(head[xzBlockHeader]))]
		if at := bytes.LastIndex(block, []byte{0x21, 0x01}); at >= 0 && at+2 < len(block) {
			code := min(block[at+2], 40)
			return int64(2|code&1) << (code/2 + 11)
		}
	}
	return 0
}
