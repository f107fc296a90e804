package mix

import "context"

// Copy is a stretch of y that the code takes from x. Places are in bytes, with exclusive ends, and those in x count on
// x as it was given, whichever strand is copied.
type Copy struct {
	XStart, XEnd, YStart, YEnd int
	// Reverse says that y has the reverse complement: YStart faces XEnd.
	Reverse bool
	// Equal of Columns agree. A byte in a gap is a column, and N is none.
	Equal, Columns int
	// Bits is by how much the copy shortens the code of y.
	Bits float64
	// Pieces are the stretches between its gaps, in y's order. They are good until the next copy.
	Pieces []Piece
}

// Piece is so many bytes of x and y that face each other. Some of them may differ.
type Piece struct{ XStart, YStart, Bytes int }

// Content is an input that is ready to be listed as copies, or to be their source. It is safe for concurrent use.
type Content struct{ object *object }

// NewContent does the work on data that is needed once. It keeps the memory that Cost gives for an object.
func NewContent(ctx context.Context, data []byte) (Content, error) {
	o, err := analyze(ctx, data, false)
	return Content{o}, err
}

// Data returns what was given to NewContent.
func (y Content) Data() []byte { return y.object.data }

// CopiesFrom calls yield, until it returns false, with each copy from x in the code of y, in y's order. They do not
// overlap in y. This is the parse of the distance, but that y's repeats of itself are not free, so each is listed.
func (y Content) CopiesFrom(ctx context.Context, x Content, yield func(Copy) bool) error {
	r := newRow()
	r.prime(x.object)
	p := &r.parser
	p.start(ctx, r, y.object)
	var pieces []Piece
	for p.next() {
		found := describe(&p.copy, len(x.Data()), pieces[:0])
		pieces = found.Pieces
		if !yield(found) {
			break
		}
	}
	r.Close()
	return ctx.Err()
}

func describe(c *copyCommand, xBytes int, pieces []Piece) Copy {
	first, last := c.segments[0], c.segments[len(c.segments)-1]
	found := Copy{
		XStart: first.start + first.shift, XEnd: last.end + last.shift, YStart: first.start, YEnd: last.end,
		Reverse: first.reverse, Equal: c.hits, Columns: c.hits + c.misses, Bits: float64(c.saving) / bit,
	}
	if found.Reverse {
		found.XStart, found.XEnd = xBytes-found.XEnd, xBytes-found.XStart
	}
	for i, s := range c.segments {
		piece := Piece{XStart: s.start + s.shift, YStart: s.start, Bytes: s.end - s.start}
		if s.reverse {
			piece.XStart = xBytes - s.end - s.shift
		}
		pieces = append(pieces, piece)
		if i > 0 {
			skipped, inserted := gapBetween(&c.segments[i-1], &s)
			found.Columns += max(skipped, inserted)
		}
	}
	found.Pieces = pieces
	return found
}
