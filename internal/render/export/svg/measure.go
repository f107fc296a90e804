package svg

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Width estimates the widest of some texts at FontSize in Helvetica. It errs on the wide side: the viewer picks the
// font.
func Width(texts ...string) (widest float64) {
	const firstWideLetter = 0x1100
	for _, text := range texts {
		ems := 0.0
		for _, c := range text {
			switch {
			case strings.ContainsRune(" .,:;'|!()[]/-fijlrtI", c):
				ems += 0.33
			case c >= firstWideLetter || strings.ContainsRune("mwMW@%", c):
				ems += 1.02
			case unicode.IsUpper(c) || c > unicode.MaxLatin1:
				ems += 0.76
			default:
				ems += 0.58
			}
		}
		widest = max(widest, ems*FontSize)
	}
	return widest
}

// Shorten cuts the middle out of a text that is wider than the room for it.
func Shorten(text string, room float64) string {
	letters := []rune(text)
	for keep := min(len(letters), int(room)) / 2; keep > 0 && Width(text) > room; keep-- {
		text = string(letters[:keep]) + "…" + string(letters[len(letters)-keep:])
	}
	return text
}

// RoundStep returns the least of 1, 2 and 5 times a power of ten that is no less than a positive value.
func RoundStep(value float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(value)))
	for _, digit := range []float64{1, 2, 5} {
		if digit*power >= value {
			return digit * power
		}
	}
	return 10 * power
}

// Ticks returns round numbers from low to high, with at most the given number of steps between them.
func Ticks(low, high float64, steps int) (ticks []float64) {
	step := RoundStep((high - low) / float64(steps))
	for at := math.Ceil(low/step - 1e-9); at <= high/step+1e-9 && len(ticks) <= steps; at++ {
		ticks = append(ticks, at*step+0) // adding 0 makes 0 of -0
	}
	return ticks
}

// TickText writes a round number without the noise in its last bits.
func TickText(tick float64) string { return strconv.FormatFloat(tick, 'g', 8, 64) }
