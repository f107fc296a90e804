package groups

import (
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/sketch"
)

// Bounds say how much a join can put out.
type Bounds struct {
	// Edges is about the most that its steps keep, and Pairs the most that there are, with those of equal items.
	Edges, Pairs int64
}

// bounds takes the most pairs that are measured, and the number of items that are left out as copies.
func (r Request) bounds(measured, copies int64) Bounds {
	items, pairsPerCopy := int64(len(r.Contents)), int64(1)
	if r.Against > 0 {
		pairsPerCopy = min(measured, items)
	}
	return Bounds{Edges: min(measured, maxKeptEdges+items), Pairs: measured + copies*pairsPerCopy}
}

// Forecast is what is known of an indexed join before its index is made.
type Forecast struct {
	Bounds
	// MaxSeconds bounds the estimated work of the steps.
	MaxSeconds float64
	// IndexWork estimates the time to make the index, and IndexBytes the most memory that this takes.
	IndexWork  time.Duration
	IndexBytes int64
}

// Forecast reads little more than the items' lengths. It is false where the join would make no index in any case.
func (r Request) Forecast() (Forecast, bool) {
	var settings sketch.Settings
	if FindsParts(r.Measure) {
		settings.PartBytes = max(r.partBytes(), 1)
	}
	items, anchors, bytes, longest := len(r.Contents), 0, 0, 0
	for _, content := range r.Contents {
		anchors += settings.ExpectedAnchors(content)
		bytes += len(content)
		longest = max(longest, len(content))
	}
	if !r.usesIndex(PairCount(items-r.Against, r.Against), bytes/items) {
		return Forecast{}, false
	}
	measured := candidatesPerItem*int64(items) + spareCandidates
	// Beside the index, there are the sketches and the candidates, and repeats can call for more anchors.
	const memoryFactor = 3
	return Forecast{
		Bounds:     r.bounds(measured, int64(items)),
		MaxSeconds: float64(measured+int64(items)) * r.Measure.Cost(longest, longest).Time.Seconds(),
		IndexWork:  time.Duration(bytes)*byteWork + time.Duration(anchors)*anchorWork,
		IndexBytes: memoryFactor*sketch.IndexBytes(items, anchors) + sketch.TemplateBytes(len(r.Measure.Template.Data)),
	}, true
}
