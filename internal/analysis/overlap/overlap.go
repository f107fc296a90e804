// Package overlap finds the passages that two inputs share, how much of each they cover, and how alike they are.
//
// It starts from the copies with which the codec mix codes one input from the other. Collinear copies join into chains
// (chain.go), which are cut where a record, a run of N or the template begins, and kept unless they are mere stock
// phrases (cut.go). The shorter input is coded from the longer, and then what is left of the longer from the
// shorter, which finds its repeats. So swapping the inputs mirrors the answer.
// Time and memory are linear in the inputs.
package overlap

import (
	"bytes"
	"context"
	"slices"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/codecs/mix"
)

// Version changes whenever the passages of some inputs do, other than through mix's version.
const Version = "2"

// MinPassageBytes is the least value of minBytes: the codec finds shorter copies only by luck.
const MinPassageBytes = 12

// Shared is what two inputs share.
type Shared struct {
	// XInY and YInX are the shares of each input's own bytes that lie in a passage. Identity is the share of equal
	// columns in the passages, less repeats, and 0 where there are none.
	XInY, YInX, Identity float64

	x, y     *Input
	passages []passage
}

type passage struct {
	x, y    span
	reverse bool
	columns
}

// Cost estimates Find for inputs of some lengths, or NewInput for a template and an input.
func Cost(xBytes, yBytes int) codec.Cost {
	// In the worst case there is a passage or a span in every few bytes, and the lists of them grow by doubling.
	const listBytesPerByte = 8
	cost := mix.Family.New(0).Cost(xBytes, yBytes)
	return codec.Cost{
		Time:         2 * cost.Time,
		ScratchBytes: 2*cost.ObjectBytes + cost.ScratchBytes + listBytesPerByte*int64(xBytes+yBytes),
	}
}

// Find returns what x and y share. A passage must have minBytes or, where that is 0, be more than a stock phrase.
func Find(ctx context.Context, x, y *Input, minBytes int) (*Shared, error) {
	longer, err := sideOf(ctx, x)
	if err != nil {
		return nil, err
	}
	shorter, err := sideOf(ctx, y)
	if err != nil {
		return nil, err
	}
	swapped := len(x.data) < len(y.data) || len(x.data) == len(y.data) && bytes.Compare(x.data, y.data) < 0
	if swapped {
		longer, shorter = shorter, longer
	}
	r := rulesFor(x.sequence && y.sequence, min(x.own.bytes(), y.own.bytes()), minBytes)
	passages, err := findCopied(ctx, longer, shorter, shorter.own, r)
	if err != nil {
		return nil, err
	}
	rest := slices.DeleteFunc(longer.own.without(covered(passages, inX)), func(s span) bool {
		return s.bytes() < min(minRestBytes, r.enoughBytes)
	})
	repeats, err := findCopied(ctx, shorter, longer, rest, r)
	if err != nil {
		return nil, err
	}
	// A gene's other copies are more distant kin than its counterpart, so repeats count only where there is no other.
	sum := columnsOf(passages)
	if sum.all == 0 {
		sum = columnsOf(repeats)
	}
	swapSides(repeats)
	passages = append(passages, repeats...)
	if swapped {
		swapSides(passages)
	}
	return &Shared{
		XInY:     share(covered(passages, inX).bytes(), x.own.bytes()),
		YInX:     share(covered(passages, inY).bytes(), y.own.bytes()),
		Identity: sum.identity(), x: x, y: y, passages: passages,
	}, nil
}

// side is an input with the codec's work on it, which is too large to keep between pairs.
type side struct {
	*Input
	content mix.Content
}

func sideOf(ctx context.Context, in *Input) (side, error) {
	content, err := mix.NewContent(ctx, in.data)
	return side{in, content}, err
}

// minRestBytes is the shortest stretch between passages that could hold another.
const minRestBytes = 32

func inX(p *passage) span { return p.x }
func inY(p *passage) span { return p.y }

func covered(passages []passage, in func(*passage) span) spans {
	list := make([]span, len(passages))
	for i := range passages {
		list[i] = in(&passages[i])
	}
	return unionOf(list)
}

func columnsOf(passages []passage) (sum columns) {
	for _, p := range passages {
		sum.add(p.columns)
	}
	return sum
}

func swapSides(passages []passage) {
	for i := range passages {
		passages[i].x, passages[i].y = passages[i].y, passages[i].x
	}
}

// findCopied returns the passages that code some spans of the target. It has the source as x.
func findCopied(ctx context.Context, source, target side, within spans, r rules) ([]passage, error) {
	if len(within) == 0 || len(source.own) == 0 {
		return nil, nil
	}
	c := &cutter{
		aligner: aligner{source: source.data, target: target.data, sequences: source.sequence && target.sequence},
		rules:   r, texts: source.text && target.text,
		forwards: source.own, backwards: source.own.mirrored(len(source.data)), within: within,
	}
	if bytes.Equal(source.data, target.data) { // a copy of a byte or two saves nothing, so the codec would make none
		c.add(&chain{pieces: []piece{{bytes: len(source.data)}}, bytes: len(source.data), bits: r.minBits})
		return c.passages, nil
	}
	// A selection takes a copy and a new analysis, which pay where they spare the parse a quarter of the target.
	var err error
	selected := whole(target.content)
	if within.bytes() < len(target.data)/4*3 {
		if selected, err = selectionOf(ctx, target.data, within); err != nil {
			return nil, err
		}
	}
	err = eachChain(ctx, source.content, selected, r, c.add)
	return c.passages, err
}
