// Command asmgen writes the amd64 forms of the innermost loops of package mix. Each mirrors, to the bit, the Go
// function whose name it bears.
package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	lowestRanks()
	shortKeys()
	longKeys()
	guessRun()
	countTrigrams()
	grow()
	compare()
	commonPrefix()
	mixtureGain()
	prefetch()
	Generate()
}

func prefetch() {
	TEXT("prefetchAMD64", NOSPLIT, "func(address uintptr, n int)")
	Doc("prefetchAMD64 asks for n bytes to be brought into the cache. Any address is harmless.")
	address, n := pointer("address"), Load(Param("n"), GP64())
	Label("line")
	PREFETCHT0(address)
	ADDQ(U8(64), address.Base)
	SUBQ(U8(64), n)
	JGE(LabelRef("line"))
	RET()
}

// pointer loads a parameter that is an address.
func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

// vector returns a constant of 16-bit lanes.
func vector(name string, lane func(i int) uint16) Mem {
	constant := GLOBL(name, RODATA|NOPTR)
	for i := 0; i < 16; i += 4 {
		DATA(2*i, U64(uint64(lane(i))|uint64(lane(i+1))<<16|uint64(lane(i+2))<<32|uint64(lane(i+3))<<48))
	}
	return constant
}

// words returns a constant with one value in all of its 16-bit lanes.
func words(name string, value uint16) Mem { return vector(name, func(int) uint16 { return value }) }

// doubleWords returns a register with one value in all of its 32-bit lanes.
func doubleWords(name string, value uint32) reg.VecVirtual {
	return into(VPBROADCASTD, ConstData(name, U32(value)))
}

// into runs an instruction, of any of avo's signatures, with a new vector as its destination.
func into(instruction any, sources ...Op) reg.VecVirtual { return run(instruction, sources, YMM()) }

// half is like into, for vectors of 128 bits.
func half(instruction any, sources ...Op) reg.VecVirtual { return run(instruction, sources, XMM()) }

func run(instruction any, sources []Op, result reg.VecVirtual) reg.VecVirtual {
	switch emit := instruction.(type) {
	case func(Op, Op):
		emit(sources[0], result)
	case func(Op, Op, Op):
		emit(sources[0], sources[1], result)
	case func(Op, Op, Op, Op):
		emit(sources[0], sources[1], sources[2], result)
	default:
		instruction.(func(...Op))(append(sources, result)...)
	}
	return result
}

// widen loads 16 bytes into 16-bit lanes.
func widen(from Mem) reg.VecVirtual { return into(VPMOVZXBW, from) }

// negatedHistory returns minus the number whose bits are the three flags before each lane, where -1 is a set flag.
// before has the 16 flags that came earlier, and is moved on.
func negatedHistory(flags, before reg.VecVirtual) reg.VecVirtual {
	straddle := into(VPERM2I128, U8(0x21), flags, before)
	history := into(VPALIGNR, U8(16-2*3), straddle, flags)
	for back := 2; back > 0; back-- {
		VPADDW(history, history, history)
		VPADDW(into(VPALIGNR, U8(16-2*back), straddle, flags), history, history)
	}
	VMOVDQA(flags, before)
	return history
}

func constant(value uint64) reg.GPVirtual {
	r := GP64()
	MOVQ(U64(value), r)
	return r
}

func cleared() reg.GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

func zeros() reg.VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}
