package search

import "github.com/ncdserver/ncdserver/internal/analysis/answer"

// Result holds the exact nearest neighbours of each query.
type Result struct {
	Codec        string  `json:"codec"`
	CodecVersion string  `json:"codec_version"`
	Formula      string  `json:"formula"`
	K            int     `json:"k"`
	LeaveOneOut  bool    `json:"leave_one_out"`
	Results      []Query `json:"results"`
	// Accuracy and Confusion are over the queries that have labels.
	Accuracy  *float64    `json:"accuracy,omitempty"`
	Confusion []Confusion `json:"confusion,omitempty"`
	// QueriesInCorpus counts the queries whose content also stands in the corpus, which flatters the accuracy.
	QueriesInCorpus int `json:"queries_in_corpus"`
	answer.Common
}

// Query is one query with its neighbours, nearest first.
type Query struct {
	Name      string     `json:"name"`
	Neighbors []Neighbor `json:"neighbors"`
	// Label won the vote, and Expected is the query's own.
	Label    string         `json:"label,omitempty"`
	Votes    map[string]int `json:"votes"`
	Expected string         `json:"expected,omitempty"`
}

// Neighbor is an item near a query.
type Neighbor struct {
	Name  string  `json:"name"`
	NCD   float64 `json:"ncd"`
	Label string  `json:"label,omitempty"`
}

// Confusion counts the queries with one label that were given another.
type Confusion struct {
	Expected  string `json:"expected"`
	Predicted string `json:"predicted"`
	Count     int    `json:"count"`
}
