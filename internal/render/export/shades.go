package export

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
)

const (
	shadeCount = 256
	// bulkShare is the least share of the shades that goes to the bulk of the distances. More would show finer
	// structure among unrelated items, and make them look more like copies.
	bulkShare = 0.4
	kneeAt    = 1 - bulkShare
	// narrowestBulk is the least share of the distances' span that the bulk counts for, so that noise stays pale.
	narrowestBulk = 0.08
	// nearestShare is the share of the distances that is no part of the bulk.
	nearestShare = 0.05
)

// shadeStops run from near to far, and grow lighter all the way, so that they also read in grey.
var shadeStops = [...][3]float64{{13, 27, 76}, {30, 84, 158}, {46, 154, 178}, {150, 211, 185}, {250, 250, 226}}

// shading maps distances to shades along two straight lines, which meet at a knee. Most distances of a matrix lie close
// together near its top. With one line, a few copies would leave them all one shade.
type shading struct{ low, knee, high float64 }

// shadingOf spans the distances off a square's diagonal. The darkest shade is at most half as far as the lightest, so
// that a matrix without close pairs has no dark cells.
func shadingOf(m *matrix.Result) shading {
	const sampledRows, sampledColumns = 256, 256
	random, row := rand.New(rand.NewPCG(1, 1)), rowsOf(m)
	columns := random.Perm(len(columnsOf(m)))
	columns = columns[:min(len(columns), sampledColumns)]
	isMeasured := func(i, j int) bool { return i != j || len(m.Columns) > 0 }

	var sample []float64
	low, high := math.Inf(1), math.Inf(-1)
	for visited, i := range random.Perm(len(m.Names)) {
		cells := row(i)
		for j, cell := range cells {
			if (cell < low || cell > high) && isMeasured(i, j) {
				low, high = min(low, cell), max(high, cell)
			}
		}
		for _, j := range columns {
			if visited < sampledRows && isMeasured(i, j) {
				sample = append(sample, cells[j])
			}
		}
	}
	slices.Sort(sample)

	s := shading{high: max(math.Ceil(high*100)/100, 0.01)}
	s.low = math.Floor(min(low, s.high/2)*100) / 100
	bulkStart := min(sample[int(nearestShare*float64(len(sample)))], s.high-narrowestBulk*(s.high-s.low))
	s.knee = max(bulkStart, s.low+kneeAt*(s.high-s.low)) // a bulk that is wide enough needs no bend
	return s
}

func (s shading) of(distance float64) uint8 {
	along := kneeAt * (distance - s.low) / (s.knee - s.low)
	if distance > s.knee {
		along = kneeAt + bulkShare*(distance-s.knee)/(s.high-s.knee)
	}
	return uint8(min(max(along, 0), 1) * (shadeCount - 1))
}

// tick is a distance that a key names, at its place along the shades from 0 to 1.
type tick struct {
	At   float64 `json:"at"`
	Text string  `json:"text"`
}

func (s shading) ticks() []tick {
	format := "%.2f"
	if s.high < 0.1 {
		format = "%.3f"
	}
	return []tick{
		{0, fmt.Sprintf(format, s.low)},
		{kneeAt, fmt.Sprintf(format, s.knee)},
		{1, fmt.Sprintf(format, s.high)},
	}
}

// keyColors returns evenly spaced colours, between which a key's gradient runs.
func keyColors() (colors []string) {
	for stop := range shadeStops {
		colors = append(colors, shadeText(uint8(stop*(shadeCount-1)/(len(shadeStops)-1))))
	}
	return colors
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
