package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

const (
	lanes = 16
	// chunkBytes get their slots before any is looked up. An offset into a chunk wraps around in a byte register.
	chunkBytes = 256
)

func mixtureGain() {
	TEXT("mixtureGainAVX2", 0, "func(table *uint16, weights, data, costs *uint8, n int, known *[16]int16) int32")
	Pragma("noescape")
	Doc("mixtureGainAVX2 sums the gains of n > 0 bytes.",
		"It reads from two bytes back to one past the next multiple of 16.",
		"known has -1 for each of the 16 bytes before whose trigram x has, and is left ready for those after.")
	table, weights, data, costs := Pointer("table"), Pointer("weights"), Pointer("data"), Pointer("costs")
	knownBefore := Pointer("known")
	n, offset, slots := Load(Param("n"), GP64()), GP64(), AllocLocal(2*chunkBytes)
	ownWeights, otherWeights := Into(VPBROADCASTQ, weights), Into(VPBROADCASTQ, weights.Offset(8))
	before, sums, zero := Into(VMOVDQU, knownBefore), Zeros(), Zeros()

	Label("chunk")
	findSlots(data, slots, n)
	XORL(offset.As32(), offset.As32())

	Label("sixteen")
	cost := Into(VPXOR, lookUp(table, slots.Idx(offset, 2)), Into(VPSLLW, U8(8), widen(data)))
	VPXOR(Words("lowBytes", 0xFF), cost, cost)
	known := Into(VPCMPEQW, Into(VPMINUW, Words("dearest", 254), cost), cost)

	// The top bit of each lane is set, so that VPSHUFB makes its high byte zero.
	class := Into(VPSUBW, negatedHistory(known, before), Into(VMOVDQU, Words("topBits", 0x8000)))
	own, other := Into(VPSHUFB, class, ownWeights), Into(VPSHUFB, class, otherWeights)

	lead := Into(VPSUBW, Into(VPADDW, cost, other), widen(costs))
	VPSLLW(U8(5), lead, lead)
	VPADDW(own, lead, lead)
	gain := Into(VPAND, known, softplus(lead, zero))
	VPSUBW(own, gain, gain)
	VPANDN(gain, Into(VPCMPEQW, zero, widen(costs.Offset(-1))), gain)

	SUBQ(U8(lanes), n)
	JLE(LabelRef("last"))
	ones := Words("ones", 1)
	VPADDD(Into(VPMADDWD, ones, gain), sums, sums)
	ADDQ(U8(lanes), data.Base)
	ADDQ(U8(lanes), costs.Base)
	ADDB(U8(lanes), offset.As8())
	JNE(LabelRef("sixteen"))
	JMP(LabelRef("chunk"))

	Label("last")
	left := XMM()
	VMOVQ(n, left)
	countdown := Vector("countdown", func(i int) uint16 { return uint16(i - lanes) })
	wanted := Into(VPCMPGTW, countdown, Into(VPBROADCASTW, left))
	VPADDD(Into(VPMADDWD, ones, Into(VPAND, wanted, gain)), sums, sums)
	VMOVDQU(before, knownBefore)
	Store(total(sums), ReturnIndex(0))
	VZEROUPPER()
	RET()
}

// findSlots stores the slots of the next chunk of at most n bytes.
func findSlots(data, slots Mem, n reg.Register) {
	at, end := GP64(), GP64()
	XORL(at.As32(), at.As32())
	MOVQ(U32(chunkBytes), end)
	CMPQ(n, end)
	CMOVQLT(n, end)
	Label("findSlots")
	context := Into(VPOR, widen(data.Offset(-2).Idx(at, 1)), Into(VPSLLW, U8(8), widen(data.Offset(-1).Idx(at, 1))))
	found := Into(VPADDW, widen(data.Idx(at, 1)), Into(VPMULLW, Words("contextSpread", 0x9E37), context))
	VMOVDQU(found, slots.Idx(at, 2))
	ADDQ(U8(lanes), at)
	CMPQ(at, end)
	JL(LabelRef("findSlots"))
}

// lookUp returns the table's entries for 16 slots. Plain loads beat gathers at this.
func lookUp(table, slots Mem) reg.VecVirtual {
	low, high := Zeros(), Zeros()
	for i := range lanes / 2 {
		for half, entries := range []reg.VecVirtual{low, high} {
			slot := GP64()
			MOVWLZX(slots.Offset(2*i+lanes*half), slot.As32())
			VPINSRW(U8(i), table.Idx(slot, 2), entries.AsX(), entries.AsX())
		}
	}
	return Into(VINSERTI128, U8(1), high.AsX(), low)
}

func softplus(lead, zero reg.VecVirtual) reg.VecVirtual {
	far, bend := Into(VPABSW, lead), zero
	for i, intercept := range []uint16{255, 206, 138, 85} {
		tangent := Into(VMOVDQU, Words(fmt.Sprint("intercept", i), intercept))
		bend = Into(VPMAXSW, bend, Into(VPSUBW, Into(VPSRLW, U8(i+1), far), tangent))
	}
	return Into(VPADDW, bend, Into(VPMAXSW, zero, lead))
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
