// Command asmgen writes the amd64 form of classify's two inner loops, which work on the weights of eight labels at
// once. They multiply and then add, in the order of the Go loops, and so give the same bits.
package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"

	"github.com/ncdserver/ncdserver/internal/asm"
)

const termBytes, valueOffset, blockShift = 8, 4, 5

func main() {
	ConstraintExpr("!purego")

	TEXT("scoreBlockAVX2", NOSPLIT, "func(blocks *float32, terms *uint32, count int, scores *float32)")
	Doc("scoreBlockAVX2 is scoreBlockGo, for one term or more.")
	Pragma("noescape")
	sums := asm.Zeros()
	eachTerm(func(block Mem, value reg.VecVirtual) {
		VADDPS(asm.Into(VMULPS, block, value), sums, sums)
	})
	VMOVUPS(sums, asm.Pointer("scores"))
	VZEROUPPER()
	RET()

	TEXT("addBlockAVX2", NOSPLIT, "func(blocks *float32, terms *uint32, count int, steps *float32)")
	Doc("addBlockAVX2 is addBlockGo, for one term or more.")
	Pragma("noescape")
	steps := asm.Into(VMOVUPS, asm.Pointer("steps"))
	eachTerm(func(block Mem, value reg.VecVirtual) {
		VMOVUPS(asm.Into(VADDPS, block, asm.Into(VMULPS, steps, value)), block)
	})
	VZEROUPPER()
	RET()

	Generate()
}

func eachTerm(body func(block Mem, value reg.VecVirtual)) {
	blocks, terms, count := asm.Pointer("blocks"), asm.Pointer("terms"), Load(Param("count"), GP64())
	Label("term")
	offset := GP64()
	MOVL(terms, offset.As32())
	SHLQ(Imm(blockShift), offset)
	body(blocks.Idx(offset, 1), asm.Into(VBROADCASTSS, terms.Offset(valueOffset)))
	ADDQ(Imm(termBytes), terms.Base)
	DECQ(count)
	JNZ(LabelRef("term"))
}
