package classify

import (
	"hash/maphash"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// Folds deals the examples into at most count folds for cross-validation, and returns the indexes in each.
//
// Each label is spread evenly. Examples of equal content share a fold, since a model would recognise the copy. Those
// without a label come last in a fold of their own, so that they are labelled by a model of all the others.
func Folds(examples []Example, count int, seed uint64) ([][]int, error) {
	groups := groupByLabel(examples)
	random, hashSeed := rand.NewPCG(seed, 0), maphash.MakeSeed()
	folds, foldOf := make([][]int, count), map[uint64]int{}
	testable := false
	for _, label := range slices.Sorted(maps.Keys(groups)) {
		shuffle(groups[label], random)
		dealt := len(foldOf)
		for _, i := range groups[label] {
			content := maphash.Bytes(hashSeed, examples[i].Data)
			if _, known := foldOf[content]; !known {
				foldOf[content] = len(foldOf) % count
			}
			folds[foldOf[content]] = append(folds[foldOf[content]], i)
		}
		testable = testable || len(foldOf) > dealt+1
	}
	if !testable {
		return nil, fault.New(fault.Unprocessable, "too_few_items",
			"cross-validation hides an item and labels it by the others, but none of the %d labels has two different "+
				"items; send queries, or more items of each label", len(groups))
	}
	var unlabelled []int
	for i, example := range examples {
		if example.Label == "" {
			unlabelled = append(unlabelled, i)
		}
	}
	return slices.DeleteFunc(append(folds, unlabelled), func(fold []int) bool { return len(fold) == 0 }), nil
}

// Without returns the examples with the labels of a fold taken away, so that training leaves it out.
func Without(examples []Example, fold []int) []Example {
	rest := slices.Clone(examples)
	for _, i := range fold {
		rest[i].Label = ""
	}
	return rest
}
