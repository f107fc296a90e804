// Package distance turns compressed sizes into a distance, and says when that distance cannot be trusted.
package distance

import (
	"math"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// Formula is a way to make a distance of four sizes. Each rises with XY and with YX, so floors on those give a floor
// on the distance.
type Formula string

// The formulas.
const (
	Max     Formula = "max" // equation 3 of Cebrián, Alfonseca and Ortega
	Classic Formula = "classic"
	Min     Formula = "min"
	Mean    Formula = "mean"
	// Contained is how much of one input the other leaves unexplained, for the input of which that is less. It is no
	// metric: two parts of a whole are both near it, and may be far from each other.
	Contained Formula = "contained"
)

// NeedsBothOrders reports whether the formula reads YX.
func (f Formula) NeedsBothOrders() bool { return f != Classic }

// NCD applies the formula.
func (f Formula) NCD(c codec.Sizes) float64 {
	smaller, larger := min(c.X, c.Y), max(c.X, c.Y)
	if larger <= 0 {
		return 0 // two empty inputs, with nothing to tell them apart
	}
	switch f {
	case Max:
		return max(c.XY-c.X, c.YX-c.Y) / larger
	case Contained:
		return min(unexplained(c.YX-c.Y, c.X), unexplained(c.XY-c.X, c.Y))
	case Min:
		return (min(c.XY, c.YX) - smaller) / larger
	case Mean:
		return (float64((c.XY+c.YX)/2) - smaller) / larger // the conversion forbids a fused multiply-add
	}
	return (c.XY - smaller) / larger
}

// unexplained returns the share of an input's size that is left behind the other input. An input of no size is not
// taken to lie in every other.
func unexplained(rest, size float64) float64 {
	if size <= 0 {
		return 1
	}
	return rest / size
}

// maxXY returns the XY past which the distance is above ncd, whatever YX is.
func (f Formula) maxXY(x, y, ncd float64) float64 {
	switch f {
	case Max:
		return x + ncd*max(x, y)
	case Classic:
		return min(x, y) + ncd*max(x, y)
	}
	return math.Inf(1)
}
