package ncd

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/classify"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

// ClassifyResult has a ClassifiedQuery in Results for each query, in order. Where the queries have labels, Accuracy,
// MacroF1 and Confusion say how well the models found them.
type ClassifyResult = classify.Result

// ClassifiedQuery has one query's Name, and its Candidates from the best. Its method Predicted returns the label of the
// first, or an empty string where the query shares too little with the corpus to have any.
type ClassifiedQuery = classify.Query

// Candidate has a Label, a Score from 0 to 1 for a query, and the same as a code length in Bits. A score sorts queries
// by doubt, and is not the chance that the label is right.
type Candidate = classify.Candidate

// Classify learns a model for each label of a corpus, and gives each query the label whose code is shortest. With no
// queries, it cross-validates the corpus. Each call trains anew, so pass all the queries in one.
func Classify(ctx context.Context, queries, corpus []Item, opts ...Option) (*ClassifyResult, error) {
	return run[*ClassifyResult](ctx, compute.Classify, inputs{role.Items: queries, role.Corpus: corpus}, opts)
}
