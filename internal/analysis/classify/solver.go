package classify

// The weights are those of a multi-class support vector machine, with the loss of Weston and Watkins squared: an item's
// own label should lead each other label by a score of 1. They are fitted by coordinate descent on the dual problem,
// one item at a time. Each item pushes its own label's weights towards itself, and those of its rivals away. A visit
// takes back the item's earlier pushes, and finds the best ones given all the other items.
//
// An item keeps only its strongest rivals, so the solver's memory does not grow with the labels.

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/ncdserver/ncdserver/internal/prefetch"
)

const (
	// passes over the corpus. Beyond this, accuracy gains less than 0.1 points.
	passes = 4
	// softness is 1/2C in the usual terms. More lets items miss the margin, for smaller weights.
	softness  = 0.5
	maxRivals = 24
	// A visit that would change no push by more than minStep is not worth a write to the weights.
	minStep = 0.01
)

// rival is a label that scores too near an item's own.
type rival struct {
	label int32
	push  float32
}

// solverBytes returns the memory that training takes for each item, beside its terms.
func solverBytes(labels int) int64 { return 100 + 8*int64(min(labels, maxRivals)) }

type solver struct {
	weights       *weights
	labels        int
	scores, steps []float32
	strongest     []rival
}

func fit(ctx context.Context, w *weights, items []item, labels int) error {
	s := solver{weights: w, labels: labels, scores: make([]float32, w.width()), steps: make([]float32, w.width())}
	room := min(labels-1, maxRivals)
	space := make([]rival, len(items)*room)
	rivals, order := make([][]rival, len(items)), make([]int, len(items))
	for i := range items {
		rivals[i], order[i] = space[i*room:i*room:(i+1)*room], i
	}
	random := rand.NewPCG(0, 0)
	for range passes {
		shuffle(order, random)
		for at, i := range order {
			if err := ctx.Err(); err != nil {
				return err
			}
			// An item leads to its terms, and those to its weights. Each is fetched one visit before it is needed.
			if later := order[at+1:]; len(later) >= 3 {
				prefetch.Start(items[later[2]:][:1])
				prefetch.Start(rivals[later[2]:][:1])
				prefetch.Start(items[later[1]].terms)
				prefetch.Start(rivals[later[1]])
				w.prefetch(items[later[0]].vector)
			}
			rivals[i] = s.visit(items[i], rivals[i])
		}
	}
	return nil
}

// shuffle uses only the generator's own numbers, which no release of Go may change.
func shuffle(order []int, random *rand.PCG) {
	for i := len(order) - 1; i > 0; i-- {
		j := random.Uint64() % uint64(i+1)
		order[i], order[j] = order[j], order[i]
	}
}

// visit replaces an item's pushes, and returns its new rivals in the space of the old.
func (s *solver) visit(it item, old []rival) []rival {
	s.weights.score(it.vector, s.scores)
	clear(s.steps)
	// The vector has length 1, so a push of p has moved a score by p.
	for _, r := range old {
		s.scores[r.label] += r.push
		s.scores[it.label] -= r.push
		s.steps[r.label] += r.push
		s.steps[it.label] -= r.push
	}
	rivals := s.bestPushes(it.label)
	for _, r := range rivals {
		s.steps[r.label] -= r.push
		s.steps[it.label] += r.push
	}
	if !slices.ContainsFunc(s.steps, func(step float32) bool { return step > minStep || step < -minStep }) {
		return old
	}
	s.weights.add(it.vector, s.steps)
	return append(old[:0], rivals...)
}

// bestPushes returns the rivals of the label own under the present scores, strongest first.
func (s *solver) bestPushes(own int) []rival {
	// At first, each rival's push holds how far it is inside the margin.
	rivals, floor := s.strongest[:0], float32(0)
	for label, score := range s.scores[:s.labels] {
		shortfall := 1 - s.scores[own] + score
		if shortfall <= floor || label == own {
			continue
		}
		at := len(rivals)
		for at > 0 && shortfall > rivals[at-1].push {
			at--
		}
		rivals = slices.Insert(rivals, at, rival{int32(label), shortfall})
		if len(rivals) >= maxRivals {
			rivals, floor = rivals[:maxRivals], rivals[maxRivals-1].push
		}
	}
	s.strongest = rivals

	// The own label rises by the sum of the pushes, which may put the weaker rivals outside the margin.
	var sum, rise float32
	count := 0
	for count < len(rivals) && rivals[count].push > rise {
		sum += rivals[count].push
		count++
		rise = sum / (1 + softness + float32(count))
	}
	for i := range rivals[:count] {
		rivals[i].push = (rivals[i].push - rise) / (1 + softness)
	}
	return rivals[:count]
}
