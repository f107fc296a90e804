// Package audit tries a codec against Definitions 1 and 2 of Cebrián, Alfonseca and Ortega: the axioms of a normal
// compressor, and the properties of a distance. It works on sizes that have already been measured.
package audit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// The definitions hold "up to an additive O(log n) term". These are the constants that the audit puts in it.
const (
	bytesPerLog     = 16
	editBytesPerLog = 0.5
)

// AllowanceRule states those constants for users.
const AllowanceRule = "A size may be off by 16·log₂(n) bytes, " +
	"where n is the length in bytes of the longest input in the trial, " +
	"and a distance by that many bytes over the compressed size that it is divided by. " +
	"A near-copy may cost another log₂(n)/2 bytes for each changed byte."

// Evidence is what one codec did on the inputs. Its sizes are the codec's own.
type Evidence struct {
	Measure *distance.Measure
	Names   []string
	Bytes   []int
	// Empty is C(λ).
	Empty float64
	// Sizes returns the sizes of two inputs, which may be the same one.
	Sizes func(x, y int) codec.Sizes
	// NearCopies holds the sizes of each input and its near-copy, which differs from it in Edits bytes.
	NearCopies []codec.Sizes
	Edits      []int
}

// Sample returns size indexes below count, in order: all of them if there are no more.
func Sample(count, size int, seed uint64) []int {
	chosen := rand.New(rand.NewPCG(seed, 0)).Perm(count)[:min(count, size)]
	slices.Sort(chosen)
	return chosen
}

// Judge tries every property on every input, pair and triple.
func (e Evidence) Judge() CodecAudit {
	axioms, properties := e.axioms(), e.distanceProperties()
	holds := func(found []Property) bool {
		return !slices.ContainsFunc(found, func(p Property) bool { return p.Failures > 0 })
	}
	return CodecAudit{
		Codec: e.Measure.Name, CodecVersion: e.Measure.Family.Version,
		Normal: holds(axioms), Metric: holds(properties), Properties: append(axioms, properties...),
	}
}

func (e Evidence) axioms() []Property {
	const unit = InBytes
	idempotency := e.newTrials("idempotency", unit, "C(xx) = C(x), and C(λ) = 0")
	monotonicity := e.newTrials("monotonicity", unit, "C(xy) ≥ C(x)")
	symmetry := e.newTrials("symmetry", unit, "C(xy) = C(yx)")
	distributivity := e.newTrials("distributivity", unit, "C(xy) + C(z) ≤ C(xz) + C(yz)")

	idempotency.add(math.Abs(e.Measure.AdjustedSize(e.Empty)), allowance(slices.Max(e.Bytes)))
	for x := range e.Names {
		self := e.Sizes(x, x)
		idempotency.add(math.Abs(self.XY-self.X), allowance(e.Bytes[x]), x)
	}
	e.eachPair(func(x, y int, allowed float64) {
		c := e.Sizes(x, y)
		monotonicity.add(c.X-c.XY, allowed, x, y)
		if x < y {
			symmetry.add(math.Abs(c.XY-c.YX), allowed, x, y)
		}
	})
	e.eachTriple(func(x, y, z int, allowed float64) {
		xz := e.Sizes(x, z)
		distributivity.add(e.Sizes(x, y).XY+xz.Y-xz.XY-e.Sizes(y, z).XY, allowed, x, y, z)
	})
	return []Property{idempotency.end(), monotonicity.end(), symmetry.end(), distributivity.end()}
}

func (e Evidence) distanceProperties() []Property {
	const unit = InNCD
	identity := e.newTrials("identity", unit, "d(x,x) = 0")
	nearIdentity := e.newTrials("near_identity", unit, "d(x,x′) ≈ 0, where x′ is x with 0.1% of its bytes changed")
	symmetry := e.newTrials("distance_symmetry", unit, "d(x,y) = d(y,x)")
	triangle := e.newTrials("triangle_inequality", unit, "d(x,y) ≤ d(x,z) + d(z,y)")
	inRange := e.newTrials("range", unit, "0 ≤ d(x,y) ≤ 1")

	d := func(x, y int) float64 { return e.Measure.NCD(e.Sizes(x, y)) }
	divisor := func(x, y int) float64 {
		c := e.Measure.Adjusted(e.Sizes(x, y))
		return max(c.X, c.Y, 1)
	}
	for x, length := range e.Bytes {
		identity.add(math.Abs(d(x, x)), allowance(length)/divisor(x, x), x)
		forEdits := float64(float64(e.Edits[x]) * editBytesPerLog * log2(length))
		nearIdentity.add(math.Abs(e.Measure.NCD(e.NearCopies[x])), (allowance(length)+forEdits)/divisor(x, x), x)
	}
	e.eachPair(func(x, y int, allowed float64) {
		inRange.add(max(-d(x, y), d(x, y)-1), allowed/divisor(x, y), x, y)
		if x < y {
			symmetry.add(math.Abs(d(x, y)-d(y, x)), allowed/divisor(x, y), x, y)
		}
	})
	e.eachTriple(func(x, y, z int, allowed float64) {
		triangle.add(d(x, y)-d(x, z)-d(z, y), allowed/min(divisor(x, y), divisor(x, z), divisor(z, y)), x, y, z)
	})
	return []Property{identity.end(), nearIdentity.end(), symmetry.end(), triangle.end(), inRange.end()}
}

func (e Evidence) eachPair(try func(x, y int, allowedBytes float64)) {
	for x := range e.Names {
		for y := range e.Names {
			if x != y {
				try(x, y, allowance(max(e.Bytes[x], e.Bytes[y])))
			}
		}
	}
}

func (e Evidence) eachTriple(try func(x, y, z int, allowedBytes float64)) {
	e.eachPair(func(x, y int, allowed float64) {
		for z := range e.Names {
			if z != x && z != y {
				try(x, y, z, max(allowed, allowance(e.Bytes[z])))
			}
		}
	})
}

func log2(length int) float64      { return math.Log2(float64(max(length, 2))) }
func allowance(length int) float64 { return bytesPerLog * log2(length) }
