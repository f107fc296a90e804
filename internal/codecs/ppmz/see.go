package ppmz

import "sync"

const (
	// The rates say how far an error moves a weight. Higher suits short inputs, and lower suits long, steady ones.
	guessRate  = 57
	escapeRate = 110
	rateShift  = 14
	// recentGuesses is how many outcomes select a weight.
	recentGuesses = 6
)

// see is the secondary estimation. As in PPMZ, a decision falls in one class of each of several tables.
// Here a class holds a weight, the weights add up to the decision's logit, and its error corrects them all.
type see struct {
	guess struct {
		byMatch    [trustLevels][runLength][2]int32 // and whether the context holds only one symbol
		byCounts   [levels][levels]int32            // of the guess, and of its rivals
		byLast     [alphabet][2]int32               // the byte before
		byOutcomes [1 << recentGuesses]int32
	}
	// stay is the decision not to escape.
	stay struct {
		byOrder  [maxOrder + 1][levels][2]int32 // and the symbols left, and whether no longer context was tried
		byCounts [levels][levels]int32          // of the symbols left, and of the excluded
		bySuffix [levels][levels]int32          // the symbols that only the suffix holds, and the context's own
		byLast   [alphabet][2]int32
	}
}

// startingSee holds fitted slopes, in 1/32 bit, so that short inputs need not learn the obvious.
var startingSee = sync.OnceValue(func() *see {
	const unit = 1 << logitShift / 32
	s := new(see)
	for trust := range int32(trustLevels) {
		for length := range uint64(runLength) {
			weight := int32(log2(length+1)>>(costShift-logitShift))*3/4 + (40*min(trust, 1)-64)*unit
			s.guess.byMatch[trust][length] = [2]int32{weight, weight + 32*unit}
		}
	}
	for a := range int32(levels) {
		for b := range int32(levels) {
			s.guess.byCounts[a][b] = (15*a - 12*b) * unit
			s.stay.byCounts[a][b] = (22*a + 16) * unit
		}
		for order := range s.stay.byOrder {
			s.stay.byOrder[order][a] = [2]int32{-22 * a * unit, -22 * a * unit}
		}
	}
	return s
})

// weights are the classes of one decision. Its steps are separate methods, each small enough to be inlined.
type weights struct{ a, b, c, d *int32 }

// logit returns the odds of yes. Those of no are its complement.
func (w weights) logit() int32 { return *w.a + *w.b + *w.c + *w.d }

func (w weights) correct(by int32) {
	*w.a += by
	*w.b += by
	*w.c += by
	*w.d += by
}

// charge adds the cost of an outcome that had these odds, and returns how far to move its weights towards it.
func (m *model) charge(logit, rate int32) int32 {
	o := m.tables.outcome(logit)
	m.cost += uint64(o.cost)
	return int32(oddsTotal-o.width) * rate >> rateShift
}

func (m *model) report(yes bool, logit int32) {
	m.coder.decision(yes, uint64(m.tables.outcome(logit).width), oddsTotal)
}

func oneIf(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
