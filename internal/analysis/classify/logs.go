package classify

import "math"

// Package math's logarithms and powers differ in their last bits between processors. These do not, and are good to
// about nine digits.

// log2 returns the logarithm of x > 0, by the series of the inverse hyperbolic tangent.
func log2(x float64) float64 {
	mantissa, exponent := math.Frexp(x)
	if mantissa < math.Sqrt2/2 {
		mantissa, exponent = 2*mantissa, exponent-1
	}
	z := (mantissa - 1) / (mantissa + 1)
	sum := 0.0
	for _, coefficient := range [...]float64{1. / 9, 1. / 7, 1. / 5, 1. / 3, 1} {
		sum = float64(sum*z*z) + coefficient
	}
	return float64(exponent) + float64(sum*z*(2/math.Ln2))
}

// exp2 returns 2 to the power of x, by Taylor's series.
func exp2(x float64) float64 {
	whole := math.Round(x)
	z := (x - whole) * math.Ln2
	sum := 0.0
	for _, coefficient := range [...]float64{1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, 1. / 2, 1, 1} {
		sum = float64(sum*z) + coefficient
	}
	return math.Ldexp(sum, int(whole))
}
