package ncd

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/overlap"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

// OverlapResult has the Passages that two inputs share, the share of each input that they cover in XInY and YInX, and
// their Identity. For genomes those are the aligned fractions and the average nucleotide identity.
type OverlapResult = overlap.Result

// Passage lies from XStart to XEnd in the prepared content of x, and from YStart to YEnd in that of y.
type Passage = overlap.Passage

// Overlap finds the passages that x and y share. Stock phrases are none; With("min_bytes", …) goes by length instead.
func Overlap(ctx context.Context, x, y []byte, opts ...Option) (*OverlapResult, error) {
	result, err := run[*OverlapResult](ctx, compute.Overlap, inputs{role.X: {{Data: x}}, role.Y: {{Data: y}}}, opts)
	if err != nil {
		return nil, err
	}
	return result.AsAsked(), nil
}

// Given names templates, such as a starter file or a form, which then count for nothing in a distance or an overlap.
func Given(templates ...[]byte) Option {
	return func(c *call) {
		for _, template := range templates {
			c.add(role.Given, []Item{{Data: template}})
		}
	}
}
