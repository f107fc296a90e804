package export

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
)

const shadeCount = 256

// shadeStops run from near to far, and grow lighter all the way, so that they also read in grey.
var shadeStops = [...][3]float64{{13, 27, 76}, {30, 84, 158}, {46, 154, 178}, {150, 211, 185}, {250, 250, 226}}

// shading maps distances to shades.
type shading struct{ low, high float64 }

// shadingOf spans a sample of the distances, without a square's diagonal. Most are near 1, and a few twins would leave them all one
// shade, so the nearest hundredth share the darkest.
func shadingOf(m *matrix.Result) shading {
	const sampledRows, sampledColumns = 256, 256
	random, row, sample := rand.New(rand.NewPCG(1, 1)), rowsOf(m), []float64{}
	columns := random.Perm(len(columnsOf(m)))
	for _, i := range random.Perm(len(m.Names))[:min(len(m.Names), sampledRows)] {
		cells := row(i)
		for _, j := range columns[:min(len(columns), sampledColumns)] {
			if j != i || len(m.Columns) > 0 {
				sample = append(sample, cells[j])
			}
		}
	}
	slices.Sort(sample)
	high := math.Ceil(sample[len(sample)-1]*100) / 100
	return shading{min(math.Floor(sample[len(sample)/100]*100)/100, high-0.01), high}
}

func (s shading) of(distance float64) uint8 {
	return uint8(min(max((distance-s.low)/(s.high-s.low), 0), 1) * (shadeCount - 1))
}

func shadeColor(shade uint8) color.RGBA {
	along := float64(shade) / shadeCount * float64(len(shadeStops)-1)
	from, to, share := shadeStops[int(along)], shadeStops[int(along)+1], along-math.Floor(along)
	channel := func(i int) uint8 { return uint8(math.Round(from[i] + share*(to[i]-from[i]))) }
	return color.RGBA{channel(0), channel(1), channel(2), math.MaxUint8}
}

func shadeText(shade uint8) string {
	c := shadeColor(shade)
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}
