// Command asmgen writes the amd64 forms of the innermost loops of package mix. Each mirrors, to the bit, the Go
// function whose name it bears.
package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

func main() {
	ConstraintExpr("!purego")
	lowestRanks()
	blockKeys()
	skim()
	find()
	pass()
	guessRun()
	vote()
	bestDiagonal()
	tallyBases()
	translate()
	grow()
	compare()
	commonPrefix()
	mixtureGain()
	Generate()
}

// widen loads 16 bytes into 16-bit lanes.
func widen(from Mem) reg.VecVirtual { return Into(VPMOVZXBW, from) }

// negatedHistory returns minus the number whose bits are the three flags before each lane, where -1 is a set flag.
// before has the 16 flags that came earlier, and is moved on.
func negatedHistory(flags, before reg.VecVirtual) reg.VecVirtual {
	straddle := Into(VPERM2I128, U8(0x21), flags, before)
	history := Into(VPALIGNR, U8(16-2*3), straddle, flags)
	for back := 2; back > 0; back-- {
		VPADDW(history, history, history)
		VPADDW(Into(VPALIGNR, U8(16-2*back), straddle, flags), history, history)
	}
	VMOVDQA(flags, before)
	return history
}
