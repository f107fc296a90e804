package export

import (
	"io"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/analysis/classify"
	"github.com/ncdserver/ncdserver/internal/analysis/search"
)

// ClassifyCSV writes a line for each query, in the input's order.
func ClassifyCSV(w io.Writer, r *classify.Result) error {
	const head = "query,expected,predicted,score,bits,runner_up,runner_up_bits,coverage,excerpt\n"
	return stream(w, head, len(r.Results), func(text []byte, i int) []byte {
		query := r.Results[i]
		var score, bits, runnerUp, runnerUpBits string
		if len(query.Candidates) > 0 {
			score, bits = figure(query.Candidates[0].Score), figure(query.Candidates[0].Bits)
		}
		if len(query.Candidates) > 1 {
			runnerUp, runnerUpBits = query.Candidates[1].Label, figure(query.Candidates[1].Bits)
		}
		text = appendRecord(text, query.Name, query.Expected, query.Predicted(), score, bits,
			runnerUp, runnerUpBits, figure(query.Coverage), query.Excerpt)
		return append(text, '\n')
	}, "")
}

// SearchLabelsCSV writes a line for each query, in the input's order, with its vote and its nearest neighbour.
func SearchLabelsCSV(w io.Writer, r *search.Result) error {
	const head = "query,expected,predicted,weight,nearest,nearest_label,ncd,excerpt,nearest_excerpt\n"
	return stream(w, head, len(r.Results), func(text []byte, i int) []byte {
		query, weight := r.Results[i], ""
		if share, weighed := query.Weights[string(query.Label)]; weighed {
			weight = figure(share)
		}
		var nearest search.Neighbor
		if len(query.Neighbors) > 0 {
			nearest = query.Neighbors[0]
		}
		text = appendRecord(text, query.Name, query.Expected, string(query.Label), weight,
			nearest.Name, nearest.Label, "")
		if len(query.Neighbors) > 0 {
			text = appendDistance(text, nearest.NCD)
		}
		return append(appendRecord(text, "", query.Excerpt, nearest.Excerpt), '\n')
	}, "")
}

// figure writes a number that is not negative.
func figure(number float64) string { return strconv.FormatFloat(number, 'f', 4, 64) }
