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
	// ideal is the sum of the costs of the symbols that went through, and hidden that of the bases that were left out.
	ideal, hidden int64
}

// fractions[f] is 2^-f for the fractions of a bit.
var fractions = func() (table [bit]float64) {
	for f := range table {
		table[f] = math.Exp2(-float64(f) / bit)
	}
	return table
}()

// widthOf returns the share of the coder's range that a cost stands for.
func widthOf(cost int64) uint64 { return uint64(fractions[cost%bit]*arith.MaxTotal) >> (cost / bit) }

// choose codes one of several symbols at its cost, and fails unless the costs are those of probabilities.
func (c *channel) choose(symbol int, costs ...int64) int {
	var target, low, sum uint64
	if c.decoder != nil {
		target = c.decoder.Target(arith.MaxTotal)
	}
	for i, cost := range costs {
		if c.decoder != nil && sum <= target || c.decoder == nil && i == symbol {
			symbol, low = i, sum
		}
		sum += widthOf(cost)
	}
	if sum > arith.MaxTotal {
		c.t.Fatalf("the probabilities add up to %v", float64(sum)/arith.MaxTotal)
	}
	if c.decoder != nil {
		c.decoder.Consume(low, widthOf(costs[symbol]), arith.MaxTotal)
	} else {
		c.encoder.Encode(low, widthOf(costs[symbol]), arith.MaxTotal)
	}
	c.ideal += costs[symbol]
	return symbol
}

func (c *channel) either(set bool, clearCost, setCost int64) bool {
	symbol := 0
	if set {
		symbol = 1
	}
	return c.choose(symbol, clearCost, setCost) == 1
}

func (c *channel) flag(set bool) bool { return c.either(set, bit, bit) }

func (c *channel) binary(value, width int) (got int) {
	for i := range width {
		if c.flag(value>>i&1 == 1) {
			got |= 1 << i
		}
	}
	return got
}

// number is Elias's delta code of n+1.
func (c *channel) number(n int) int {
	width, widthOfWidth := bits.Len(uint(n+1)), 1
	for c.flag(widthOfWidth < bits.Len(uint(width))) {
		widthOfWidth++
	}
	width = 1<<(widthOfWidth-1) | c.binary(width, widthOfWidth-1)
	return 1<<(width-1) | c.binary(n+1, width-1) - 1
}

func (c *channel) rice(n, lowBits int) int {
	high := 0
	for c.flag(high < n>>lowBits) {
		high++
	}
	return high<<lowBits | c.binary(n, lowBits)
}
