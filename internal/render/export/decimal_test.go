package export

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestADistanceIsAsShortAsStrconvsAndReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	distances := []float64{0, 1e-9, 0.125, 0.25, 0.3, 0.5, 1, 2, 100, -0.5}
	for range 200_000 {
		distances = append(distances, 2.1*random.Float64(), float64(random.IntN(20_000))/1e4,
			float64(random.IntN(1<<18))/(1<<17))
	}
	for _, near := range distances {
		for _, distance := range []float64{near, math.Nextafter(near, 9), math.Nextafter(near, -9)} {
			got, want := string(appendDistance(nil, distance)), strconv.FormatFloat(distance, 'f', -1, 64)
			if back, _ := strconv.ParseFloat(got, 64); back != distance ||
				len(strings.TrimSuffix(got, ".0")) != len(want) || !strings.Contains(got, ".") {
				t.Fatalf("%s, want %s", got, want)
			}
		}
	}
}

func BenchmarkAppendDistance(b *testing.B) {
	for name, appendOne := range map[string]func([]byte, float64) []byte{
		"ours":    appendDistance,
		"strconv": func(text []byte, d float64) []byte { return strconv.AppendFloat(text, d, 'f', -1, 64) },
	} {
		b.Run(name, func(b *testing.B) {
			random, text := rand.New(rand.NewPCG(1, 1)), make([]byte, 0, 32)
			for b.Loop() {
				appendOne(text, 0.5+random.Float64()/2)
			}
		})
	}
}
