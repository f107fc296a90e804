package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

// contextCounts is the offset of the second field of trigramCounts.
const contextCounts = 4 << 16

func countTrigrams() {
	TEXT("countTrigramsAMD64", NOSPLIT, "func(counts *uint32, data *uint8, n int) uint64")
	Pragma("noescape")
	Doc("countTrigramsAMD64 counts n trigrams, a multiple of 4 from 4 to 64. The top n bits of the result are their claims.")
	counts, data, n := Pointer("counts"), Pointer("data"), Load(Param("n"), GP64())
	claims := Cleared()

	Label("four")
	contexts, bytes := GP64(), GP64()
	MOVL(data.Offset(2), bytes.As32())
	MOVQ(bytes, contexts)
	SHLQ(U8(16), contexts)
	MOVW(data, contexts.As16())
	for i := range 4 {
		if i > 0 {
			SHRQ(U8(8), contexts)
			SHRQ(U8(8), bytes)
		}
		countTrigram(counts, contexts, bytes, claims)
	}
	ADDQ(U8(4), data.Base)
	SUBQ(U8(4), n)
	JG(LabelRef("four"))
	Store(claims, ReturnIndex(0))
	RET()
}

// countTrigram counts the one in the low bits of two registers, and shifts its claim in from above.
func countTrigram(counts Mem, contexts, bytes, claims reg.GPVirtual) {
	context, slot, b, owner, more := GP64(), GP64(), GP64(), GP64(), GP64()
	IMUL3L(U32(0x9E37), contexts.As32(), slot.As32())
	MOVWLZX(slot.As16(), context.As32())
	MOVBLZX(bytes.As8(), b.As32())
	ADDL(b.As32(), slot.As32())
	MOVWLZX(slot.As16(), slot.As32())
	INCW(counts.Offset(contextCounts).Idx(context, 2))
	MOVL(counts.Idx(slot, 4), owner.As32())
	CMPL(owner.As32(), U8(1))
	CMOVLCS(b.As32(), owner.As32())
	RCRQ(U8(1), claims)
	LEAL(Mem{Base: owner, Disp: 1 << 8}, more.As32())
	CMPB(owner.As8(), b.As8())
	CMOVLEQ(more.As32(), owner.As32())
	MOVL(owner.As32(), counts.Idx(slot, 4))
}
