package bzlib

import (
	"context"
	"slices"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// A sweep first lists the distinct blocks of all its streams. Those that start in the same block of an input overlap
// heavily, so one base text that covers them all is sorted, and each derives its order from that.
const (
	// maxBaseBlocks bounds a base: the block in which its ranges start, the next one, and the start of the other input.
	maxBaseBlocks = 3
	// lengthsPerPlan bounds the memory of a plan. Each plan sorts its bases anew.
	lengthsPerPlan    = 128
	planBytesPerBlock = lengthsPerPlan * 256
)

// blockRange names a block: data[from:to] of one input, followed by data[:otherBytes] of the other.
type blockRange struct{ from, to, otherBytes int }

// sweptInput is x or y, with the blocks that start in it.
type sweptInput struct {
	data  []byte
	other *sweptInput
	// starts are where the blocks of data alone start.
	starts []int
	// ranges has the blocks that start in each of those, each with the totals to which its bits must be added.
	ranges []map[blockRange][]*int64
}

type sweep struct {
	compressor
	*workspace
	base sortedText
}

func (c compressor) Sweep(ctx context.Context, x, y []byte, lengths []int) ([]codec.Sizes, error) {
	s := sweep{compressor: c, workspace: takeWorkspace()}
	sizes := make([]codec.Sizes, 0, len(lengths))
	for batch := range slices.Chunk(lengths, lengthsPerPlan) {
		longest := batch[len(batch)-1]
		found, err := s.run(ctx, x[:longest], y[:longest], batch)
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, found...)
	}
	s.release()
	return sizes, nil
}

func (s *sweep) run(ctx context.Context, x, y []byte, lengths []int) ([]codec.Sizes, error) {
	inputs := []*sweptInput{{data: x}, {data: y}}
	if codec.SameSlice(x, y) {
		inputs = inputs[:1]
	}
	last := len(inputs) - 1
	for i, in := range inputs {
		in.other = inputs[last-i]
		if err := s.findStarts(ctx, in); err != nil {
			return nil, err
		}
	}
	points := make([]point, len(lengths))
	for i, n := range lengths {
		if err := s.planPoint(ctx, inputs, n, &points[i]); err != nil {
			return nil, err
		}
	}
	for _, in := range inputs {
		for i, ranges := range in.ranges {
			if err := s.measure(ctx, in, in.starts[i], ranges); err != nil {
				return nil, err
			}
		}
	}
	sizes := make([]codec.Sizes, len(lengths))
	for i, p := range points {
		sizes[i] = codec.Sizes{
			X: streamSize(p.alone[0]), Y: streamSize(p.alone[last]),
			XY: streamSize(p.joint[0]), YX: streamSize(p.joint[oneIf(!p.commutes)]),
		}
	}
	return sizes, nil
}

// point has the bits of each input's prefix, alone and followed by the other's.
type point struct {
	alone, joint [2]int64
	commutes     bool
}

func (s *sweep) findStarts(ctx context.Context, in *sweptInput) error {
	for from := 0; from < len(in.data) && ctx.Err() == nil; {
		in.starts, in.ranges = append(in.starts, from), append(in.ranges, map[blockRange][]*int64{})
		from += s.pack(in.data[from:], nil, s.blockBytes).headBytes
	}
	return ctx.Err()
}

// planPoint lists the blocks of the prefixes of n bytes.
func (s *sweep) planPoint(ctx context.Context, inputs []*sweptInput, n int, p *point) error {
	if n == 0 {
		return nil
	}
	p.commutes = len(inputs) == 1
	for i, in := range inputs {
		from := in.planFullBlocks(n, &p.alone[i])
		in.planBlock(blockRange{from, n, 0}, &p.alone[i])
		if i > 0 && p.commutes {
			break
		}
		in.planFullBlocks(n, &p.joint[i])
		b := s.pack(in.data[from:n], in.other.data[:n], s.blockBytes)
		in.planBlock(blockRange{from, n, b.tailBytes}, &p.joint[i])
		if from == 0 && b.tailBytes == n && len(b.text) <= s.blockBytes &&
			sameRotations(in.data[:n], in.other.data[:n]) {
			p.commutes = true
		}
		for from = b.tailBytes; from < n && ctx.Err() == nil; from += b.headBytes {
			b = s.pack(in.other.data[from:n], nil, s.blockBytes)
			in.other.planBlock(blockRange{from, from + b.headBytes, 0}, &p.joint[i])
		}
	}
	return ctx.Err()
}

// planFullBlocks adds to sum all but the last block of the first n bytes, and returns where the last one starts.
func (in *sweptInput) planFullBlocks(n int, sum *int64) (from int) {
	for _, to := range in.starts[1:] {
		if to >= n {
			break
		}
		in.planBlock(blockRange{from, to, 0}, sum)
		from = to
	}
	return from
}

// planBlock notes that a block's bits are to be added to sum.
func (in *sweptInput) planBlock(c blockRange, sum *int64) {
	after, _ := slices.BinarySearch(in.starts, c.from+1)
	in.ranges[after-1][c] = append(in.ranges[after-1][c], sum)
}

// measure adds the bits of the blocks, none of which starts before from, to their sums.
func (s *sweep) measure(ctx context.Context, in *sweptInput, from int, ranges map[blockRange][]*int64) error {
	cover, total := blockRange{from: from}, 0
	for c := range ranges {
		cover.to, cover.otherBytes = max(cover.to, c.to), max(cover.otherBytes, c.otherBytes)
		total += c.to - c.from + c.otherBytes
	}
	shared := in.other == in && cover.otherBytes > cover.from
	if shared {
		cover = blockRange{0, max(cover.to, cover.otherBytes), 0}
	}
	head := window{source: &s.base, data: in.data[cover.from:cover.to]}
	tail := head
	worthBase := 2*total > 3*(len(head.data)+cover.otherBytes)
	if worthBase && ctx.Err() == nil {
		s.base.text, _ = appendPieces(s.base.text[:0], head.data, nil, noLimit)
		if !shared {
			tail = window{&s.base, len(s.base.text), in.other.data[:cover.otherBytes]}
			s.base.text, _ = appendPieces(s.base.text, tail.data, nil, noLimit)
		}
		s.base.order = append(s.base.order[:0], s.sorter.sort(s.base.text)...)
	}
	for c, sums := range ranges {
		if err := ctx.Err(); err != nil {
			return err
		}
		b := s.pack(in.data[c.from:c.to], in.other.data[:c.otherBytes], noLimit)
		var hints []stretch
		if worthBase {
			hints = []stretch{
				s.locate(head, c.from-cover.from, c.to-cover.from, 0),
				s.locate(tail, b.seamBytes, c.otherBytes, b.tailAt),
			}
		}
		bits := s.blockBits(b.text, hints)
		for _, sum := range sums {
			*sum += bits
		}
	}
	return nil
}
