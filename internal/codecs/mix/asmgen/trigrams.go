package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

func vote() {
	TEXT("voteAVX2", 0, "func(votes *uint32, data *uint8, n int)")
	Pragma("noescape")
	Doc("voteAVX2 counts the trigrams that end at n bytes, a positive multiple of 16. It reads from two bytes back.")
	votes, data, n := Pointer("votes"), Pointer("data"), Load(Param("n"), GP64())
	slots, offset := AllocLocal(2*chunkBytes), GP64()
	const one, unrolled = 1 << 8, 4

	Label("chunk")
	findSlots(data, slots, n)
	XORL(offset.As32(), offset.As32())

	Label("next")
	for i := range unrolled {
		slot, held, fresh, less, more := GP64(), GP64(), GP64(), GP32(), GP32()
		MOVWLZX(slots.Offset(2*i).Idx(offset, 2), slot.As32())
		MOVBLZX(data.Offset(i), fresh.As32())
		MOVL(votes.Idx(slot, 4), held.As32())
		ADDL(U32(one), fresh.As32())
		LEAL(Mem{Base: held, Disp: -one}, less)
		LEAL(Mem{Base: held, Disp: one}, more)
		CMPL(held.As32(), U32(2*one))
		CMOVLCS(fresh.As32(), less)
		CMPB(held.As8(), fresh.As8())
		CMOVLEQ(more, less)
		MOVL(less, votes.Idx(slot, 4))
	}
	ADDQ(U8(unrolled), data.Base)
	SUBQ(U8(unrolled), n)
	JLE(LabelRef("done"))
	ADDB(U8(unrolled), offset.As8())
	JNE(LabelRef("next"))
	JMP(LabelRef("chunk"))

	Label("done")
	VZEROUPPER()
	RET()
}

func occupiedSlots() {
	TEXT("occupiedSlotsAVX2", NOSPLIT, "func(occupied *uint64, votes *uint32)")
	Pragma("noescape")
	Doc("occupiedSlotsAVX2 sets a bit for each of 65,536 slots that is not zero.")
	occupied, votes, at, mask, zero := Pointer("occupied"), Pointer("votes"), Cleared(), GP32(), Zeros()

	Label("next")
	VMOVMSKPS(Into(VPCMPEQD, votes, zero), mask)
	NOTL(mask)
	MOVB(mask.As8(), occupied.Idx(at, 1))
	ADDQ(U8(32), votes.Base)
	INCQ(at)
	CMPQ(at, U32(1<<16/8))
	JNE(LabelRef("next"))
	VZEROUPPER()
	RET()
}
