// Package bzlib gives the length, to the byte, of the stream that libbz2 writes. It counts bits and writes none.
//
// A stream is a series of blocks, each of which goes through five stages: runs are shortened (runs.go), rotations are
// sorted (sort.go), their last column is ranked by move-to-front (ranks.go), and Huffman codes (huffman.go) are fitted
// to groups of ranks (tables.go). Sorting costs the most, so a block that is made of text which has been sorted before
// takes its order from there (derive.go, merge.go).
//
// The sizes are those of libbz2's streaming interface, which Python and the bzip2 command use. Its one-call interface
// differs in one case: where a single byte is left after a full block, it adds that byte to the block.
package bzlib

import (
	"context"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// streamBytes are the stream's signature, end mark and checksum.
const streamBytes = 4 + 6 + 4

// Family is the codec's row in the table.
var Family = codec.Family{
	Name: "bzlib",
	Summary: "The length of libbz2's stream, to the byte: " +
		"pick it to reproduce bzip2 distances from CompLearn, Python or R.",
	Version:       "1",
	Levels:        9,
	OverheadBytes: streamBytes + blockHeaderBits/8,
	FixedBytes:    55,
	Reach:         func(level int) int64 { return int64(blockBytes(level)) },
	New:           func(level int) codec.Codec { return compressor{blockBytes(level)} },
}

// blockBytes returns the length at which a block is full, counted after its runs are shortened.
func blockBytes(level int) int { return 100_000*level - 19 }

// streamSize returns the bytes of a stream whose blocks take the given bits.
func streamSize(bits int64) float64 { return float64(streamBytes + (bits+7)/8) }

type compressor struct{ blockBytes int }

// object is an input with what its pairs can reuse: the size of its full blocks, and the order of its last one.
type object struct {
	data []byte
	size float64
	// The blocks before lastFrom are the same whatever follows data. They take closedBits.
	lastFrom   int
	closedBits int64
	last       sortedText
}

func (o *object) Size() float64 { return o.size }
func (o *object) Data() []byte  { return o.data }

func (o *object) Footprint() int64 {
	return objectBytes + int64(cap(o.last.text)+4*cap(o.last.order))
}

func (c compressor) Analyze(ctx context.Context, data []byte) (codec.Object, error) {
	w := takeWorkspace()
	o, err := c.analyze(ctx, w, data)
	w.release()
	return o, err
}

func (c compressor) analyze(ctx context.Context, w *workspace, data []byte) (codec.Object, error) {
	o := &object{data: data}
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b := w.pack(data[o.lastFrom:], nil, c.blockBytes)
		if o.lastFrom+b.headBytes == len(data) {
			o.last = sortedText{slices.Clone(b.text), slices.Clone(w.sorter.sort(b.text))}
			o.size = streamSize(o.closedBits + w.columnBits(w.columnOf(o.last.order), 1))
			return o, nil
		}
		o.lastFrom += b.headBytes
		o.closedBits += w.blockBits(b.text, nil)
	}
}

const (
	// objectBytes covers an object's own fields.
	objectBytes = 128
	// timePerBlock is mostly the building of Huffman codes.
	timePerBlock = 15 * time.Microsecond
	timePerByte  = 40 * time.Nanosecond
)

func (c compressor) Cost(xBytes, yBytes int) codec.Cost {
	// Runs of exactly four grow by a quarter.
	packed := func(bytes, blocks int) int64 { return int64(min(bytes+bytes/4, blocks*(c.blockBytes+maxPieceBytes))) }
	// An object keeps five bytes for each byte of its last block, and the allocator rounds up by a quarter at most.
	kept := func(bytes int) int64 { return 2*objectBytes + 5*packed(bytes, 1)*5/4 }
	both := xBytes + yBytes
	return codec.Cost{
		Time:        timePerBlock + time.Duration(both)*timePerByte,
		ObjectBytes: kept(xBytes) + kept(yBytes),
		ScratchBytes: workspaceBytes + sortBytesPerByte*packed(both, maxBaseBlocks) + codeBytesPerByte*packed(both, 1) +
			min(maxIndexBytes, indexBytes(int(packed(max(xBytes, yBytes), 1)), 256)) +
			planBytesPerBlock*int64(both/c.blockBytes+1),
	}
}
