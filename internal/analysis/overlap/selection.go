package overlap

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/codecs/mix"
)

// selection is some spans of an input, end to end.
type selection struct {
	mix.Content
	// here are the spans as they lie in the content, and there as they lie in the input.
	here, there spans
}

func whole(content mix.Content) selection {
	all := spans{{0, len(content.Data())}}
	return selection{content, all, all}
}

func selectionOf(ctx context.Context, data []byte, there spans) (s selection, err error) {
	selected := make([]byte, 0, there.bytes())
	for _, part := range there {
		s.here = append(s.here, span{len(selected), len(selected) + part.bytes()})
		selected = append(selected, data[part.start:part.end]...)
	}
	s.there = there
	s.Content, err = mix.NewContent(ctx, selected)
	return s, err
}

// eachChain yields the chains of the copies from a source that code a target. Their places are those of the input
// from which the target was selected.
func eachChain(ctx context.Context, source mix.Content, target selection, r rules, yield func(*chain)) error {
	ch := chainer{rules: r, yield: yield}
	var next chain
	err := target.CopiesFrom(ctx, source, func(found mix.Copy) bool {
		next.reverse = found.Reverse
		flush := func() {
			if next.bytes > 0 {
				next.bits = found.Bits * float64(next.bytes) / float64(found.YEnd-found.YStart)
				ch.add(&next)
			}
			next.pieces, next.bytes = next.pieces[:0], 0
		}
		part, _ := target.here.locate(found.YStart)
		for _, p := range found.Pieces {
			if found.Reverse {
				p.XStart = len(source.Data()) - p.XStart - p.Bytes
			}
			for p.Bytes > 0 {
				if p.YStart >= target.here[part].end { // the copy runs over a seam of the selection
					flush()
					part++
					continue
				}
				n := min(p.Bytes, target.here[part].end-p.YStart)
				place := p.YStart - target.here[part].start + target.there[part].start
				next.pieces, next.bytes = append(next.pieces, piece{p.XStart, place, n}), next.bytes+n
				p = mix.Piece{XStart: p.XStart + n, YStart: p.YStart + n, Bytes: p.Bytes - n}
			}
		}
		flush()
		return true
	})
	for i := range ch.open {
		yield(&ch.open[i])
	}
	return err
}
