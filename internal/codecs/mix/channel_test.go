package mix

import (
	"math"
	"math/bits"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit/arith"
)

// channel is either end of an arithmetic code, so that one walk through the format serves both. Each method takes the
// value to send, which a decoder ignores, and returns the value that went through.
type channel struct {
	t       testing.TB
	encoder *arith.Encoder
	decoder *arith.Decoder
}

// widthOf returns the share of the coder's range that a cost stands for.
func widthOf(cost int64) uint64 { return uint64(math.Exp2(32 - float64(cost)/bit)) }

func (c channel) choose(symbol int, widths []uint64) int {
	var target, low, sum uint64
	if c.decoder != nil {
		target = c.decoder.Target(arith.MaxTotal)
	}
	for i, width := range widths {
		if c.decoder != nil && sum <= target || c.decoder == nil && i == symbol {
			symbol, low = i, sum
		}
		sum += width
	}
	if sum > arith.MaxTotal {
		c.t.Fatalf("the probabilities add up to %v", float64(sum)/arith.MaxTotal)
	}
	if c.decoder != nil {
		c.decoder.Consume(low, widths[symbol], arith.MaxTotal)
	} else {
		c.encoder.Encode(low, widths[symbol], arith.MaxTotal)
	}
	return symbol
}

func (c channel) flag(set bool) bool {
	symbol := 0
	if set {
		symbol = 1
	}
	return c.choose(symbol, []uint64{1 << 31, 1 << 31}) == 1
}

func (c channel) binary(value, width int) (got int) {
	for i := range width {
		if c.flag(value>>i&1 == 1) {
			got |= 1 << i
		}
	}
	return got
}

// number is Elias's delta code of n+1.
func (c channel) number(n int) int {
	width, widthOfWidth := bits.Len(uint(n+1)), 1
	for c.flag(widthOfWidth < bits.Len(uint(width))) {
		widthOfWidth++
	}
	width = 1<<(widthOfWidth-1) | c.binary(width, widthOfWidth-1)
	return 1<<(width-1) | c.binary(n+1, width-1) - 1
}
