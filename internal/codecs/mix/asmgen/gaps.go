package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

// As in package mix.
const maxGap = 16

func bestDiagonal() {
	TEXT("bestDiagonalAVX2", NOSPLIT, "func(x, y *uint8, biases *int32) (diagonal int, hits uint32)")
	Pragma("noescape")
	Doc("bestDiagonalAVX2 holds 32 bytes of y against each 32 of 64 bytes of x.")
	x, window, biases := Pointer("x"), Into(VMOVDQU, Pointer("y")), Pointer("biases")
	best, hits := Cleared(), GP32()
	for diagonal := range 2*maxGap + 1 {
		rank := GP32()
		VPMOVMSKB(Into(VPCMPEQB, x.Offset(diagonal), window), rank)
		POPCNTL(rank, rank)
		SHLL(U8(8), rank)
		ADDL(biases.Offset(4*diagonal), rank)
		CMPL(rank, best.As32())
		CMOVLGT(rank, best.As32())
	}
	ANDL(U8(63), best.As32())
	VPMOVMSKB(Into(VPCMPEQB, x.Idx(best, 1), window), hits)
	Store(best, ReturnIndex(0))
	Store(hits, ReturnIndex(1))
	VZEROUPPER()
	RET()
}
