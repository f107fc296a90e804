package ncd

import (
	"context"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

// NearestResult has a Query in Results for each query, in order. Where the queries have labels, Accuracy and Confusion
// say how well the vote found them.
type NearestResult = search.Result

// Query has one query's Name, its Neighbors from the nearest, and the Label that won their vote.
type Query = search.Query

// Neighbor has the Name and Label of an item of the corpus, and its distance from the query in NCD.
type Neighbor = search.Neighbor

// Nearest finds each query's nearest neighbours in a corpus, exactly. With no queries, it seeks each item of the corpus
// among the others.
func Nearest(ctx context.Context, queries, corpus []Item, opts ...Option) (*NearestResult, error) {
	return run[*NearestResult](ctx, compute.Search, inputs{role.Items: queries, role.Corpus: corpus}, opts)
}

// K sets how many neighbours Nearest finds. The default is 5.
func K(neighbors int) Option { return With("k", strconv.Itoa(neighbors)) }
