package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

func vote() {
	TEXT("voteAVX2", 0, "func(votes *uint32, used *uint16, data *uint8, n int) int")
	Pragma("noescape")
	Doc("voteAVX2 counts the trigrams that end at n bytes, a multiple of 16 from 16 to 256.",
		"It reads from two bytes back. It lists the slots that had no votes, and returns their number.")
	votes, used, data, n := Pointer("votes"), Pointer("used"), Pointer("data"), Load(Param("n"), GP64())
	slots, before := AllocLocal(2*chunkBytes), AllocLocal(4*chunkBytes)
	const one, unrolled = 1 << 8, 4
	findSlots(data, slots, n)

	at := Cleared()
	Label("vote")
	for i := range unrolled {
		slot, held, fresh, less, more := GP64(), GP64(), GP64(), GP32(), GP32()
		MOVWLZX(slots.Offset(2*i).Idx(at, 2), slot.As32())
		MOVBLZX(data.Offset(i).Idx(at, 1), fresh.As32())
		MOVL(votes.Idx(slot, 4), held.As32())
		MOVL(held.As32(), before.Offset(4*i).Idx(at, 4))
		ADDL(U32(one), fresh.As32())
		LEAL(Mem{Base: held, Disp: -one}, less)
		LEAL(Mem{Base: held, Disp: one}, more)
		CMPL(held.As32(), U32(2*one))
		CMOVLCS(fresh.As32(), less)
		CMPB(held.As8(), fresh.As8())
		CMOVLEQ(more, less)
		MOVL(less, votes.Idx(slot, 4))
	}
	ADDQ(U8(unrolled), at)
	CMPQ(at, n)
	JL(LabelRef("vote"))

	// A loop of its own, since each vote would wait to learn where the store before it goes.
	listed := Cleared()
	XORL(at.As32(), at.As32())
	Label("list")
	for i := range unrolled {
		slot := GP32()
		MOVWLZX(slots.Offset(2*i).Idx(at, 2), slot)
		MOVW(slot.As16(), used.Idx(listed, 2))
		CMPL(before.Offset(4*i).Idx(at, 4), U8(1))
		ADCQ(U8(0), listed)
	}
	ADDQ(U8(unrolled), at)
	CMPQ(at, n)
	JL(LabelRef("list"))

	Store(listed, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
