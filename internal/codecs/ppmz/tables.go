package ppmz

import (
	"math/bits"
	"sync"
)

const (
	// costShift is the number of fractional bits in a cost, which is a code length in bits.
	costShift = 24
	// logitShift is the number of fractional bits in a logit, which is log2 of the odds.
	logitShift = 16
	// A logit is rounded down to a step of 1/64, within ±oddsSteps/2 steps.
	stepShift = logitShift - 6
	oddsSteps = 2048
	// oddsTotal is what the widths of a decision's two outcomes add up to.
	oddsTotal = 1 << 20
	// maxTotal is more than the counts of any context add up to.
	maxTotal = 1 << 14
	// levels is the number of classes that counts fall in.
	levels = 16
)

// outcome is one side of a decision.
type outcome struct{ width, cost uint32 }

type tables struct {
	log    [maxTotal]uint32
	levels [maxTotal]uint8
	// odds is indexed by a logit's step. The other side of odds[i] is odds[oddsSteps-1-i].
	odds [oddsSteps]outcome
}

var sharedTables = sync.OnceValue(func() *tables {
	t := new(tables)
	for n := 1; n < maxTotal; n++ {
		if n%2 == 0 {
			t.log[n] = t.log[n/2] + 1<<costShift
		} else {
			t.log[n] = log2(uint64(n))
		}
	}
	for n := range t.levels {
		halfOctaves := (t.log[min(n+2, maxTotal-1)] + 1<<costShift/8) >> (costShift - 1)
		t.levels[n] = uint8(min(halfOctaves-2, levels-1))
	}
	const one, stepDown = 1 << 32, 4248701965 // 1 and 2^(-1/64)
	against := uint64(one+stepDown) / 2
	for i := oddsSteps / 2; i < oddsSteps; i++ {
		width := oddsTotal * one / (one + against)
		t.odds[i] = outcome{uint32(width), log2(oddsTotal) - log2(width)}
		t.odds[oddsSteps-1-i] = outcome{uint32(oddsTotal - width), log2(oddsTotal) - log2(oddsTotal-width)}
		against = against * stepDown / one
	}
	return t
})

// log2 returns the logarithm of 0 < n <= 2^32 as a cost. Squaring doubles a logarithm, which brings up its next bit.
func log2(n uint64) uint32 {
	log := uint32(bits.Len64(n) - 1)
	mantissa := n << 31 >> log
	for range costShift {
		mantissa = mantissa * mantissa >> 31
		carry := mantissa >> 32
		log = log<<1 | uint32(carry)
		mantissa >>= carry
	}
	return log
}

// level returns a count's class. Classes are half an octave wide.
func (t *tables) level(count uint32) uint8 { return t.levels[count%maxTotal] % levels }

// outcome returns the side of a decision that has the given logit.
func (t *tables) outcome(logit int32) outcome {
	step := uint32(logit>>stepShift + oddsSteps/2)
	if step >= oddsSteps {
		step = uint32(^logit>>31) % oddsSteps // the nearer end
	}
	return t.odds[step]
}
