package groups

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/sketch"
)

// maxCandidatesPerQuery bounds the work for a query that has very many near-copies, unless it asks for more.
const maxCandidatesPerQuery = 1000

// LookUp is a search in an index that was made beforehand.
type LookUp struct {
	Index *sketch.Index
	// Settings are those of the index.
	Settings  sketch.Settings
	Threshold float64
	// K is how many neighbours each query wants.
	K int
	// SkipsOwn says that the queries are the index's own items, which are not to find themselves.
	SkipsOwn bool
}

// Candidates returns the items to measure each query against, the likeliest first, and whether those are all that might
// be close.
func (l LookUp) Candidates(r Runner, queries [][]byte) (partners [][]int32, complete []bool, err error) {
	sketches, err := SketchAll(r, l.Settings, len(queries), func(i int) []byte { return queries[i] })
	if err != nil {
		return nil, nil, err
	}
	limit := max(2*l.K, min(candidatesPerItem+spareCandidates/len(queries), maxCandidatesPerQuery))
	query := sketch.Query{Settings: l.Settings, Threshold: l.Threshold, Probes: len(queries)}
	partners, complete = make([][]int32, len(queries)), make([]bool, len(queries))
	err = eachProbe(r, l.Index, query, func(prober *sketch.Prober, i int) error {
		var candidates []sketch.Candidate
		candidates, complete[i] = prober.Candidates(&sketches[i])
		for _, candidate := range candidates {
			if len(partners[i]) == limit {
				complete[i] = false
				break
			}
			if !l.SkipsOwn || int(candidate.Item) != i {
				partners[i] = append(partners[i], candidate.Item)
			}
		}
		// The caller makes a sorted copy.
		const partnerBytes = 2 * 4
		return r.TryReserve(int64(cap(partners[i])) * partnerBytes)
	})
	return partners, complete, err
}

// eachProbe calls visit for each of the query's probes.
func eachProbe(r Runner, index *sketch.Index, query sketch.Query, visit func(*sketch.Prober, int) error) error {
	// A probe takes from under a microsecond to a millisecond. It is planned as if it sketched so many bytes.
	probeBytes := func(int) int { return 8 << 10 }
	return eachRun(r, query.Probes, probeBytes, func(ctx context.Context, from, to int) error {
		prober := index.Prober(query)
		for probe := from; probe < to; probe++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := visit(prober, probe); err != nil {
				return err
			}
		}
		prober.Close()
		return nil
	})
}
