package tree

import (
	"context"
	"math/rand/v2"
	"slices"
)

// MaxQuartetItems is the most items that the quartet search takes.
const MaxQuartetItems = MaxScoredItems

// rounds is how often the search heats up again from the best tree so far.
const rounds = 3

// DefaultSteps returns a budget in which the search settles.
func DefaultSteps(items int) int { return min(60*items*items, 500_000) }

// Quartet searches for the tree with the highest S(T), as Cilibrasi and Vitányi (2011) propose. It starts from the
// neighbour-joining tree. Each step moves one subtree, and is kept if it costs less than a random threshold, which
// falls to zero over a round. The result depends on the seed and the steps alone.
func Quartet(ctx context.Context, distances [][]float64, seed uint64, steps int) (Tree, error) {
	start, err := NeighborJoining(ctx, distances)
	if len(distances) < 4 || err != nil {
		return start, err
	}
	random, costs, best := rand.New(rand.NewPCG(seed, 0)), newCoster(distances), topologyOf(start)
	bestCost, heat := costs.of(best), typicalRise(costs, best, random)
	present, trial, cost := slices.Clone(best), slices.Clone(best), bestCost
	roundSteps := (steps + rounds - 1) / rounds
	for step := range steps {
		if step%roundSteps == 0 {
			copy(present, best)
			cost = bestCost
		}
		if step%256 == 0 && ctx.Err() != nil {
			return Tree{}, ctx.Err()
		}
		copy(trial, present)
		trial.regraft(random)
		left := 1 - float64(step%roundSteps)/float64(roundSteps)
		if trialCost := costs.of(trial); float64(trialCost-cost) <= heat*left*left*left*left*random.Float64() {
			present, trial, cost = trial, present, trialCost
		}
		if cost < bestCost {
			copy(best, present)
			bestCost = cost
		}
	}
	return best.fitted(distances), nil
}

// typicalRise returns the median change in cost of a step from t.
func typicalRise(costs *coster, t topology, random *rand.Rand) float64 {
	changes, cost := make([]int64, 101), costs.of(t)
	for i := range changes {
		trial := slices.Clone(t)
		trial.regraft(random)
		change := costs.of(trial) - cost
		changes[i] = max(change, -change)
	}
	slices.Sort(changes)
	return float64(changes[len(changes)/2])
}
