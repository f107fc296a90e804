package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

// As in package mix.
const maxGap, windowBytes = 16, 32

func bestDiagonal() {
	TEXT("bestDiagonalAVX2", NOSPLIT, "func(x, y *uint8, biases *uint16) (diagonal int, hits uint32)")
	Pragma("noescape")
	Doc("bestDiagonalAVX2 holds 32 bytes of y against each 32 of 64 bytes of x.")
	x, y, biases := Pointer("x"), Pointer("y"), Pointer("biases")
	// Each lane counts the hits of one diagonal. Two sums halve the wait for each other.
	sums := [2]reg.VecVirtual{Zeros(), Zeros()}
	for at := range windowBytes {
		VPSUBB(Into(VPCMPEQB, x.Offset(at), Into(VPBROADCASTB, y.Offset(at))), sums[at%2], sums[at%2])
	}
	counts := Into(VPADDB, sums[0], sums[1])
	rank := func(half reg.Register, first int) reg.VecVirtual {
		return Into(VPADDW, biases.Offset(2*first), Into(VPSLLW, U8(8), Into(VPMOVZXBW, half)))
	}
	ranks := Into(VPMAXUW, rank(counts.AsX(), 0), rank(Half(VEXTRACTI128, U8(1), counts), lanes))
	eight := Half(VPMAXUW, Half(VEXTRACTI128, U8(1), ranks), ranks.AsX())
	best, last, hits := GP64(), GP32(), GP32()
	VMOVD(Half(VPHMINPOSUW, Half(VPXOR, Words("allBits", 0xFFFF), eight)), best.As32())
	NOTL(best.As32())

	// The last diagonal has no lane.
	window := Into(VMOVDQU, y)
	VPMOVMSKB(Into(VPCMPEQB, x.Offset(2*maxGap), window), last)
	POPCNTL(last, last)
	SHLL(U8(8), last)
	ADDW(biases.Offset(2*2*maxGap), last.As16())
	CMPW(last.As16(), best.As16())
	CMOVLHI(last, best.As32())

	ANDL(U8(63), best.As32())
	VPMOVMSKB(Into(VPCMPEQB, x.Idx(best, 1), window), hits)
	Store(best, ReturnIndex(0))
	Store(hits, ReturnIndex(1))
	VZEROUPPER()
	RET()
}
