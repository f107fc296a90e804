// Package prepare finds the content of an input, however it was packed or saved.
package prepare

import (
	"context"
	"slices"

	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// Version changes whenever some input's content does.
const Version = "1"

// Limits bound the preparation of one input.
type Limits struct {
	// MaxBytes bounds the content.
	MaxBytes int64
	// Reserve is told of memory before it is taken. At the end, a negative number gives back all but the content's.
	Reserve func(bytes int64) error
}

// Content is what is compared.
type Content struct {
	Data []byte
	// Steps are those that changed something.
	Steps []string
	// Compressed names the compressed format that Data is still in, if any.
	Compressed string
}

// None returns the bytes as they were sent.
func None(data []byte) Content {
	return Content{Data: data, Steps: []string{}, Compressed: compressedName(kinds.Of(kinds.NewFile("", data)))}
}

// Packed reports whether Auto would unpack data.
func Packed(data []byte) bool { return unpack.Sniff(data) != "" }

// Auto unpacks data, and gives text and sequences one spelling. It does not change data, or copy it without need.
func Auto(ctx context.Context, data []byte, limits Limits) (Content, error) {
	p := &preparer{ctx: ctx, Limits: limits, steps: []string{}}
	data, kind, err := p.content("", data, limits.MaxBytes, 0)
	if err == nil { // text can grow as it is respelled
		err = p.spend(0, limits.MaxBytes-int64(len(data)))
	}
	if scratch := p.reservedBytes - int64(cap(data)); scratch > 0 {
		_ = p.Limits.Reserve(-scratch) // giving back cannot fail
	}
	if err != nil {
		return Content{}, err
	}
	return Content{Data: data, Steps: p.steps, Compressed: compressedName(kind)}, nil
}

// preparer is the kinds.Reading of one input.
type preparer struct {
	Limits
	ctx   context.Context
	steps []string
	// Over all layers: the bytes that were unpacked, the members that were seen, and the memory kept for a decoder.
	unpackedBytes, members, decoderBytes int64
	reservedBytes                        int64
}

func (p *preparer) Context() context.Context { return p.ctx }

func (p *preparer) Reserve(bytes int64) error {
	err := p.Limits.Reserve(bytes)
	if err == nil {
		p.reservedBytes += bytes
	}
	return err
}

func (p *preparer) Did(step string) {
	if !slices.Contains(p.steps, step) {
		p.steps = append(p.steps, step)
	}
}

// compressedName names a kind whose bytes hide what it holds.
func compressedName(kind *kinds.Kind) string {
	if kind.Compressed {
		return kind.Name
	}
	return ""
}
