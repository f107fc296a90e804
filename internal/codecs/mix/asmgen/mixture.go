package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 16

func mixtureGain() {
	TEXT("mixtureGainAVX2", NOSPLIT, "func(table *uint16, weights, data, costs *uint8, n int, known *[16]int16) int32")
	Pragma("noescape")
	Doc("mixtureGainAVX2 sums the gains of n > 0 bytes. It reads up to the next multiple of 16, and two bytes back.",
		"known has -1 for each of the 16 bytes before whose trigram x has, and is left ready for the bytes that follow.")
	table, weights, data, costs, knownBefore := pointer("table"), pointer("weights"), pointer("data"), pointer("costs"), pointer("known")
	n := Load(Param("n"), GP64())
	ownWeights, otherWeights := into(VBROADCASTI128, weights), into(VBROADCASTI128, weights.Offset(16))
	before, sums, zero := YMM(), zeros(), zeros()
	VMOVDQU(knownBefore, before)
	lowBytes := words("lowBytes", 0xFF)

	Label("sixteen")
	b := widen(data)
	entry := lookUp(table, into(VPADDW, b, contextSlots(data)))
	VPXOR(into(VPSLLW, U8(8), b), entry, entry)
	VPXOR(lowBytes, entry, entry)
	known := into(VPCMPEQW, into(VPMINUW, words("dearest", 254), entry), entry)

	costBefore := widen(costs.Offset(-1))
	class := classes(known, before, costBefore)
	VMOVDQA(known, before)
	own, other := into(VPSHUFB, class, ownWeights), into(VPSHUFB, class, otherWeights)

	lead := into(VPSUBW, into(VPADDW, entry, other), widen(costs))
	VPSLLW(U8(5), lead, lead)
	VPADDW(own, lead, lead)
	gain := into(VPAND, known, softplus(lead, zero))
	VPSUBW(own, gain, gain)
	VPANDN(gain, into(VPCMPEQW, zero, costBefore), gain)

	SUBQ(U8(lanes), n)
	JLE(LabelRef("last"))
	ones := words("ones", 1)
	VPADDD(into(VPMADDWD, ones, gain), sums, sums)
	ADDQ(U8(lanes), data.Base)
	ADDQ(U8(lanes), costs.Base)
	JMP(LabelRef("sixteen"))

	Label("last")
	left := XMM()
	VMOVQ(n, left)
	wanted := into(VPCMPGTW, vector("countdown", func(i int) uint16 { return uint16(i - lanes) }), into(VPBROADCASTW, left))
	VPADDD(into(VPMADDWD, ones, into(VPAND, wanted, gain)), sums, sums)
	VMOVDQU(before, knownBefore)
	Store(total(sums), ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func contextSlots(data Mem) reg.VecVirtual {
	context := into(VPOR, widen(data.Offset(-2)), into(VPSLLW, U8(8), widen(data.Offset(-1))))
	return into(VPMULLW, words("contextSpread", 0x9E37), context)
}

// lookUp loads 16 entries of a table: the even lanes with one gather, the odd ones with another.
func lookUp(table Mem, slots reg.VecVirtual) reg.VecVirtual {
	gather := func(indexes reg.VecVirtual) reg.VecVirtual {
		entries, all := zeros(), YMM()
		VPCMPEQD(all, all, all)
		VPGATHERDD(all, table.Idx(indexes, 2), entries)
		return entries
	}
	even := gather(into(VPBLENDW, U8(0xAA), zeros(), slots))
	odd := gather(into(VPSRLD, U8(16), slots))
	return into(VPBLENDW, U8(0xAA), into(VPSLLD, U8(16), odd), even)
}

// classes returns indexes for VPSHUFB. The top bit of each lane is set, so that its high byte comes out as zero.
func classes(known, before, costBefore reg.VecVirtual) reg.VecVirtual {
	straddle := into(VPERM2I128, U8(0x21), known, before)
	class := into(VPCMPGTW, costBefore, into(VMOVDQU, words("cheapCost", 12)))
	for back := 3; back > 0; back-- {
		VPADDW(class, class, class)
		VPADDW(into(VPALIGNR, U8(16-2*back), straddle, known), class, class)
	}
	return into(VPSUBW, class, into(VMOVDQU, words("topBits", 0x8000)))
}

func softplus(lead, zero reg.VecVirtual) reg.VecVirtual {
	far, bend := into(VPABSW, lead), zero
	for i, intercept := range []uint16{255, 206, 138, 85} {
		tangent := into(VMOVDQU, words(fmt.Sprint("intercept", i), intercept))
		bend = into(VPMAXSW, bend, into(VPSUBW, into(VPSRLW, U8(i+1), far), tangent))
	}
	return into(VPADDW, bend, into(VPMAXSW, zero, lead))
}

// total adds up the 32-bit lanes of a vector.
func total(sums reg.VecVirtual) reg.Register {
	half, result := XMM(), GP32()
	VEXTRACTI128(U8(1), sums, half)
	VPADDD(sums.AsX(), half, half)
	VPHADDD(half, half, half)
	VPHADDD(half, half, half)
	VMOVD(half, result)
	return result
}
