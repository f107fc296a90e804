package distance

import (
	"context"
	"slices"
	"sync"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

const (
	// An input is all template where it costs no more than placingBytes, for saying where a few passages lie, beside
	// repeatMargin times what the codec takes to repeat as much of the template.
	placingBytes = 16
	repeatMargin = 1.25
)

// Template is content that counts for nothing in a distance.
type Template struct {
	Data []byte
	// ID tells templates apart in the keys of caches. It is empty for an upload, which must leave no trace in one.
	ID string
	// repeatRate is what a byte of the template costs when it comes again.
	repeatRate float64
}

// SetTemplate makes every size C(s) into C(gs) - C(g), where g is the template. It does the work on g alone.
func (m *Measure) SetTemplate(ctx context.Context, t Template) error {
	g, err := m.Codec.Analyze(ctx, t.Data)
	if err != nil {
		return err
	}
	if m.Reaches(len(t.Data), len(t.Data)) {
		gg, err := codec.Joint(ctx, m.Codec, g, g)
		if err != nil {
			return err
		}
		t.repeatRate = (gg - g.Size()) / float64(len(t.Data))
	}
	if conditioner, ok := m.Codec.(codec.Conditioner); ok {
		m.Codec = conditioner.Given(g)
	} else {
		m.Codec = &prefixedCodec{inner: m.Codec, template: g}
	}
	// The container's bytes are in both terms of the difference, so none are left to take away.
	if m.Offset == -float64(m.Family.OverheadBytes) {
		m.Offset = 0
	}
	m.Family.FixedBytes -= m.Family.OverheadBytes
	if g.Size() > FixedShare*float64(m.Family.FixedBytes) {
		m.Family.FixedBytes = 0 // the template has paid for the tables of codes too
	}
	m.Family.OverheadBytes, m.Template = 0, t
	return nil
}

// isAllTemplate reports whether an input has nothing of its own.
func (m *Measure) isAllTemplate(s *Subject) bool {
	if len(m.Template.Data) == 0 || s.Bytes == 0 {
		return false
	}
	// The first bound spares a text of a few words, which is cheap with or without a template.
	return s.Size <= min(float64(s.Bytes)/4, placingBytes+repeatMargin*m.Template.repeatRate*float64(s.Bytes))
}

// prefixedCodec puts the template in front of every stream. The sizes of single inputs come from rows that have read
// the template once, and a row reads it once for all its pairs, as far as the inner codec can keep its state.
type prefixedCodec struct {
	inner    codec.Codec
	template codec.Object
	idleRows sync.Pool
}

// prefixedObject is an input as the inner codec analyzed it, with its size behind the template.
type prefixedObject struct {
	codec.Object
	size float64
}

func (o prefixedObject) Size() float64 { return o.size }

func (c *prefixedCodec) Analyze(ctx context.Context, data []byte) (codec.Object, error) {
	alone, err := c.inner.Analyze(ctx, data)
	if err != nil {
		return nil, err
	}
	row, _ := c.idleRows.Get().(codec.Row)
	if row == nil {
		if row, err = c.inner.Prime(ctx, c.template); err != nil {
			return nil, err
		}
	}
	var size [1]float64
	if err := row.Joint(ctx, []codec.Object{alone}, size[:]); err != nil {
		return nil, err
	}
	c.idleRows.Put(row)
	return prefixedObject{alone, size[0] - c.template.Size()}, nil
}

func (c *prefixedCodec) Prime(ctx context.Context, x codec.Object) (codec.Row, error) {
	gx, err := c.inner.Analyze(ctx, slices.Concat(c.template.Data(), x.Data()))
	if err != nil {
		return nil, err
	}
	row, err := c.inner.Prime(ctx, gx)
	if err != nil {
		return nil, err
	}
	return &prefixedRow{Row: row, templateSize: c.template.Size()}, nil
}

func (c *prefixedCodec) Cost(xBytes, yBytes int) codec.Cost {
	const wrapperBytes = 32
	gxBytes := len(c.template.Data()) + xBytes
	cost := c.inner.Cost(gxBytes, yBytes)
	cost.ScratchBytes += cost.ObjectBytes + int64(gxBytes) + c.inner.Cost(xBytes, 0).ScratchBytes
	cost.ObjectBytes = c.inner.Cost(xBytes, yBytes).ObjectBytes + 2*wrapperBytes
	return cost
}

type prefixedRow struct {
	codec.Row
	templateSize float64
	inner        []codec.Object
}

func (r *prefixedRow) Joint(ctx context.Context, ys []codec.Object, xy []float64) error {
	r.inner = r.inner[:0]
	for _, y := range ys {
		r.inner = append(r.inner, y.(prefixedObject).Object)
	}
	err := r.Row.Joint(ctx, r.inner, xy)
	for i := range ys {
		xy[i] -= r.templateSize
	}
	return err
}
