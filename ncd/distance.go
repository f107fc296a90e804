package ncd

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

// DistanceResult is the distance of a pair: NCD, the four sizes that it is made of in Compressed, and how each input
// was prepared in X and Y. Like every result it has Reliable, Warnings, and the Options that made it.
type DistanceResult = distance.Result

// Distance returns the distance between x and y.
func Distance(ctx context.Context, x, y []byte, opts ...Option) (*DistanceResult, error) {
	return run[*DistanceResult](ctx, compute.Pair, inputs{role.X: {{Data: x}}, role.Y: {{Data: y}}}, opts)
}
