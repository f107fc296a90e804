package ncd

import (
	"context"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/analysis/groups"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

type (
	// GroupsResult holds the Pairs within the threshold, the closest first, and the Groups that they join. Exhaustive
	// is false where an index chose the pairs to measure, which can miss a few.
	GroupsResult = groups.Result
	// Pair is two items, X and Y, by their names, and their distance NCD.
	Pair = groups.Pair
	// Group has the Names of items that a chain of pairs joins, and the one to keep of them, its Representative.
	Group = groups.Group
)

// Groups finds the near-copies among items, in time that grows with their number and not with its square.
func Groups(ctx context.Context, items []Item, opts ...Option) (*GroupsResult, error) {
	return run[*GroupsResult](ctx, compute.Groups, inputs{role.Items: items}, opts)
}

// Threshold keeps only what lies at or under a distance, in Groups and in Nearest. For Groups it is 0.5 by default.
func Threshold(distance float64) Option {
	return With("threshold", strconv.FormatFloat(distance, 'g', -1, 64))
}
