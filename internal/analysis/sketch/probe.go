package sketch

import (
	"cmp"
	"math"
	"slices"

	"github.com/ncdserver/ncdserver/internal/prefetch"
)

const (
	// MaxThreshold is the largest distance that anchors can find. Farther pairs are alike in style, with few copies.
	MaxThreshold = 0.7

	// An anchor that more than rareItems have is common: a footer's, or a stock phrase's.
	rareItems = 64
	// Common anchors are skipped while they cover less than commonSlack of what two close items must share.
	commonSlack = 0.6
	// sizeSlack allows for the difference between a sketch's size and C(x), and slackBytes for that of tiny items.
	sizeSlack, slackBytes = 1.3, 16

	// Of the postings of common anchors, the probes of one request read about totalEffort between them, and each from
	// minEffort to maxEffort. This keeps the time linear where every item is like every other.
	totalEffort, minEffort, maxEffort = 1 << 27, 1 << 11, 1 << 16
	// The effort is spread over at least minCommonAnchors.
	minCommonAnchors = 16
)

// Candidate is an item that may be close.
type Candidate struct {
	// Item is the place among the index's sketches.
	Item int32
	// share estimates how much the two have in common, from 0 to 1.
	share float32
	// Faint says that with half of that share, it would be no candidate.
	Faint bool
}

// Query says what probes look for.
type Query struct {
	// Settings are those of the sketches.
	Settings  Settings
	Threshold float64
	// Probes is how many sketches the request looks up.
	Probes int
}

// Prober finds candidates in an index. One goroutine uses it at a time.
type Prober struct {
	index *Index
	parts bool
	// shared is the least share of the larger item, or of a part, that the other must explain.
	shared float32
	effort int

	tallies    []tally // by rank; all zero between calls
	touched    []uint32
	batch      []posted
	common     []posted
	candidates []Candidate
	complete   bool
}

// tally counts the anchors that an item shares with the probe.
type tally struct {
	count uint32
	first uint16 // the position of one of them
	// apart says that two of them do not overlap. Anchors that do may come from one chance match.
	apart bool
}

// ranks is a range of items to look among, and the rank at which the probe's own size lies.
type ranks struct{ from, own, to int }

// Prober returns a prober, which should be closed for reuse.
func (x *Index) Prober(q Query) *Prober {
	p, ok := x.probers.Get().(*Prober)
	if !ok {
		p = &Prober{index: x, tallies: make([]tally, x.Len())}
	}
	p.parts, p.shared = q.Settings.findsParts(), float32(max(1-q.Threshold, 1-MaxThreshold))
	p.effort = min(max(totalEffort/max(q.Probes, 1), minEffort), maxEffort)
	return p
}

// Close gives the prober's scratch space back.
func (p *Prober) Close() { p.index.probers.Put(p) }

// Candidates returns the items that may be within the threshold of a sketch, the likeliest first. They are valid until
// the next call. complete is false where so many items are alike that some were not looked at.
func (p *Prober) Candidates(sketch *Sketch) (candidates []Candidate, complete bool) {
	among := ranks{own: p.index.rankOf(sketch.Size)}
	if !p.parts {
		among.from = p.index.rankOf(sketch.Size*p.shared/sizeSlack - slackBytes)
	}
	return p.search(sketch, among, math.MaxInt8)
}

// Later is Candidates for the index's own item of a rank, among those of later ranks. So each pair comes up once.
func (p *Prober) Later(rank int) (candidates []Candidate, complete bool) {
	sketch := &p.index.sketches[rank]
	return p.search(sketch, ranks{from: rank + 1, own: rank + 1}, sketch.home)
}

// search probes the layers of a sketch, down to a level.
func (p *Prober) search(sketch *Sketch, among ranks, finest int8) ([]Candidate, bool) {
	p.candidates, p.complete = p.candidates[:0], true
	for i := range sketch.layers {
		if own := &sketch.layers[i]; own.scale.level <= finest && len(own.anchors) > 0 {
			p.probe(sketch, own, among)
		}
	}
	slices.SortFunc(p.candidates, func(a, b Candidate) int {
		if a.share != b.share {
			return cmp.Compare(b.share, a.share)
		}
		return cmp.Compare(a.Item, b.Item)
	})
	return p.candidates, p.complete
}

// probe adds the candidates that share enough anchors of one layer.
func (p *Prober) probe(sketch *Sketch, own *layer, among ranks) {
	commonSpans := p.countRare(own, among)

	// This is prefix filtering (Chaudhuri, Ganti and Kaushik, 2006): the common anchors alone can bring only a small
	// item within the threshold. Whatever is close to a larger one shares rare anchors with it too.
	explained := float32(commonSpans) / spanUnits / own.rate / (commonSlack * p.shared)
	unread := 0
	switch {
	case explained >= own.kmers:
		among.to = p.index.rankOf(p.largestPartner(sketch))
		unread = p.countCommon(own, among)
	case p.parts && among.from < among.own:
		among.to = p.index.rankOf(explained)
		unread = p.countCommon(own, among)
	}
	p.collect(sketch, own, unread)
}

// countRare counts the rare anchors of a layer. It sets the common ones aside, and adds up their spans.
func (p *Prober) countRare(own *layer, among ranks) (commonSpans int) {
	p.common = p.common[:0]
	for anchors := range slices.Chunk(own.anchors, batchAnchors) {
		p.batch = p.index.lookUp(p.batch[:0], anchors)
		for _, anchor := range p.batch {
			if len(anchor.postings) > rareItems {
				p.common = append(p.common, anchor)
				commonSpans += int(anchor.span)
				continue
			}
			for len(anchor.postings) > 0 && int(uint32(anchor.postings[0])) < among.from {
				anchor.postings = anchor.postings[1:]
			}
			p.count(anchor, own.scale.k)
		}
	}
	return commonSpans
}

// largestPartner returns the size past which no item is within the threshold.
func (p *Prober) largestPartner(sketch *Sketch) float32 {
	if p.parts {
		return math.MaxFloat32
	}
	return (sketch.Size + slackBytes) * sizeSlack / p.shared
}

// countCommon counts the common anchors from the rarest, as far as the effort goes, and returns how many are left.
func (p *Prober) countCommon(own *layer, among ranks) (unread int) {
	slices.SortStableFunc(p.common, func(a, b posted) int { return len(a.postings) - len(b.postings) })
	// A large item gets more: its candidates cost more to measure, so it pays to rank them well.
	effort, window := p.effort*(1+len(own.anchors)/256), p.effort/minCommonAnchors
	for i, anchor := range p.common {
		if effort <= 0 {
			p.complete = false
			return len(p.common) - i
		}
		place := func(rank int) int {
			at, _ := slices.BinarySearch(anchor.postings, uint64(anchor.key)<<32|uint64(rank))
			return at
		}
		from, to := place(among.from), place(max(among.to, among.from))
		if to-from > window {
			// Those nearest in size are the likeliest, and they chain a crowd of near-copies into one group.
			p.complete = false
			from = min(max(place(among.own)-window/2, from), to-window)
			to = from + window
		}
		p.count(posted{anchor.anchor, anchor.postings[from:to]}, own.scale.k)
		effort -= to - from
	}
	return 0
}

// count adds an anchor to the tallies of the items in its postings.
func (p *Prober) count(anchor posted, k int) {
	for _, posting := range anchor.postings {
		t := &p.tallies[uint32(posting)]
		if t.count == 0 {
			t.first = anchor.position
			p.touched = append(p.touched, uint32(posting))
		}
		t.count++
		t.apart = t.apart || anchor.position-t.first+uint16(k-1) > uint16(2*(k-1))
	}
}

// collect turns the tallies into candidates, and clears them.
func (p *Prober) collect(sketch *Sketch, own *layer, unread int) {
	// Closer pairs share more, so a lower threshold can ask for more.
	minShare := own.scale.minShare * p.shared / 0.5 * max(1-float32(unread)/(own.kmers*own.rate), 0)
	// A tiny item has no room for two anchors apart.
	firstRoomy := p.index.Len()
	if roomy := float32(4 * own.scale.k); sketch.Size >= roomy {
		firstRoomy = p.index.rankOf(roomy)
	}
	largest, possible := p.largestPartner(sketch), p.touched[:0]
	for _, rank := range p.touched {
		if (p.tallies[rank].apart || int(rank) < firstRoomy) && p.index.sizes[rank] <= largest {
			possible = append(possible, rank)
		} else {
			p.tallies[rank] = tally{}
		}
	}
	prefetch.Each(p.index.sketches, possible)
	for _, rank := range possible {
		prefetch.Start(p.index.sketches[rank].layers)
	}
	for _, rank := range possible {
		t := p.tallies[rank]
		p.tallies[rank] = tally{}
		partner := &p.index.sketches[rank]
		at := slices.IndexFunc(partner.layers, func(l layer) bool { return l.scale == own.scale })
		if at < 0 || meeting(sketch, partner) != own.scale.level {
			continue
		}
		other := &partner.layers[at]
		kmers := max(own.kmers, other.kmers)
		if p.parts {
			kmers = min(own.kmers, other.kmers)
		}
		if share := float32(t.count) / (kmers * min(own.rate, other.rate)); share >= minShare {
			p.candidates = append(p.candidates, Candidate{p.index.items[rank], share, share < 2*minShare})
		}
	}
	p.touched = p.touched[:0]
}
