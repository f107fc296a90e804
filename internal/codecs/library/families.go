package library

import (
	"io"
	"runtime"
	"time"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// A test holds these to go.mod.
const (
	klauspostVersion = "klauspost/compress v1.20.5"
	dsnetVersion     = "dsnet/compress v0.0.1"
)

const (
	kiB = 1 << 10
	miB = 1 << 20
)

func fixed(bytes int64) func(int) int64 { return func(int) int64 { return bytes } }

// Gzip is DEFLATE in a gzip container.
var Gzip = codec.Family{
	Name: "gzip", Version: klauspostVersion, Levels: 9, OverheadBytes: 18, FixedBytes: 50, Reach: fixed(32 * kiB),
	Summary: "The length of a real gzip stream from a Go library; for inputs of up to 16 kB each.",
	New: func(level int) codec.Codec {
		perByte := [...]time.Duration{1: 5, 5, 6, 7, 8, 9, 22, 35, 80}[level]
		return &adapter{
			open:  func() (encoder, error) { return gzip.NewWriterLevel(nil, level) },
			setUp: 8 * time.Microsecond, perByte: perByte, encoderBytes: fixed(3 * miB / 2),
		}
	},
}

// zstdSpeeds has a row for each encoder that the library maps the command's levels to. Here and for S2, the reach is
// that on DNA, whose few distinct substrings crowd each other out of a hash table soonest. Text reaches further.
var zstdSpeeds = map[zstd.EncoderLevel]struct {
	reach int64
	codec *adapter
}{
	zstd.SpeedFastest:           {128 * kiB, newZstd(zstd.SpeedFastest, 1*miB, 5)},
	zstd.SpeedDefault:           {2 * miB, newZstd(zstd.SpeedDefault, 2*miB, 7)},
	zstd.SpeedBetterCompression: {2 * miB, newZstd(zstd.SpeedBetterCompression, 5*miB, 9)},
	zstd.SpeedBestCompression:   {1 * miB, newZstd(zstd.SpeedBestCompression, 36*miB, 60)},
}

func newZstd(speed zstd.EncoderLevel, tableBytes int64, perByte time.Duration) *adapter {
	const historyBytes = 17 * miB
	return &adapter{
		open: func() (encoder, error) {
			return zstd.NewWriter(nil, zstd.WithEncoderLevel(speed), zstd.WithEncoderConcurrency(1),
				zstd.WithZeroFrames(true))
		},
		setUp: 5 * time.Microsecond, perByte: perByte, encoderBytes: fixed(tableBytes + historyBytes),
	}
}

// Zstd is Zstandard. Its hash tables forget long before its window does, so its reach depends on the level.
var Zstd = codec.Family{
	Name: "zstd", Version: klauspostVersion, Levels: 19, OverheadBytes: 13, FixedBytes: 35,
	Summary: "The length of a real Zstandard frame from a Go library; quick, for inputs of up to 1 MB together.",
	Reach:   func(level int) int64 { return zstdSpeeds[zstd.EncoderLevelFromZstd(level)].reach },
	New:     func(level int) codec.Codec { return zstdSpeeds[zstd.EncoderLevelFromZstd(level)].codec },
}

var s2Levels = [...]struct {
	options []s2.WriterOption
	reach   int64
	perByte time.Duration
}{
	1: {nil, 64 * kiB, 2},
	2: {[]s2.WriterOption{s2.WriterBetterCompression()}, 128 * kiB, 4},
	3: {[]s2.WriterOption{s2.WriterBestCompression()}, 1 * miB, 60},
}

// S2 is an extension of Snappy, which codes each block of 1 MiB alone.
var S2 = codec.Family{
	// The library's assembly finds other matches than its portable code does.
	Name: "s2", Version: klauspostVersion + " " + runtime.GOARCH, Levels: 3, OverheadBytes: 18, FixedBytes: 20,
	Summary: "The length of a real S2 stream; the quickest library, with no entropy coding, " +
		"so only for spotting near-copies.",
	Reach: func(level int) int64 { return s2Levels[level].reach },
	New: func(level int) codec.Codec {
		return &adapter{
			open: func() (encoder, error) {
				return s2.NewWriter(nil,
					append([]s2.WriterOption{s2.WriterConcurrency(1)}, s2Levels[level].options...)...), nil
			},
			setUp: s2Levels[level].perByte * time.Microsecond, perByte: s2Levels[level].perByte,
			encoderBytes: fixed(12 * miB),
		}
	},
}

const bzip2BlockBytes = 100_000 // for each level

// Bzip2 is block sorting.
var Bzip2 = codec.Family{
	// The overhead is the stream's 14 bytes and the first block's header.
	Name: "bzip2", Version: dsnetVersion, Levels: 9, OverheadBytes: 14 + 17, FixedBytes: 55,
	Summary: "The length of a real bzip2 stream from a Go library; for inputs of up to half a block each.",
	Reach:   func(level int) int64 { return int64(level) * bzip2BlockBytes },
	New: func(level int) codec.Codec {
		const bytesPerSorted = 48
		return &adapter{
			open: func() (encoder, error) {
				writer, err := bzip2.NewWriter(nil, &bzip2.WriterConfig{Level: level})
				return bzip2Encoder{writer}, err
			},
			setUp: 15 * time.Microsecond, perByte: 100,
			encoderBytes: func(streamBytes int) int64 {
				return miB + bytesPerSorted*int64(min(streamBytes, level*bzip2BlockBytes))
			},
		}
	},
}

type bzip2Encoder struct{ *bzip2.Writer }

func (e bzip2Encoder) Reset(sink io.Writer) { _ = e.Writer.Reset(sink) } // it never fails
