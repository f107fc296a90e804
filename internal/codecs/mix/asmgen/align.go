package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
)

func compare() {
	TEXT("compareAVX2", NOSPLIT, "func(x, y, costs *uint8, n, maxMisses int) (hitCost, misses int)")
	Pragma("noescape")
	Doc("compareAVX2 tallies n bytes, a positive multiple of 32, or stops once more than maxMisses differ.")
	x, y, costs := pointer("x"), pointer("y"), pointer("costs")
	n, maxMisses := Load(Param("n"), GP64()), Load(Param("maxMisses"), GP64())
	at, misses, missed, sums, zero := GP64(), GP64(), GP64(), zeros(), zeros()
	XORL(at.As32(), at.As32())
	XORL(misses.As32(), misses.As32())

	Label("next")
	hits := into(VPCMPEQB, x.Idx(at, 1), into(VMOVDQU, y.Idx(at, 1)))
	VPADDQ(into(VPSADBW, zero, into(VPAND, costs.Idx(at, 1), hits)), sums, sums)
	VPMOVMSKB(hits, missed.As32())
	NOTL(missed.As32())
	POPCNTL(missed.As32(), missed.As32())
	ADDQ(missed, misses)
	CMPQ(misses, maxMisses)
	JG(LabelRef("done"))
	ADDQ(U8(32), at)
	CMPQ(at, n)
	JNE(LabelRef("next"))

	Label("done")
	VPADDQ(into(VPERMQ, U8(0b01_00_11_10), sums), sums, sums)
	VPADDQ(into(VPERMQ, U8(0b01), sums), sums, sums)
	VMOVQ(sums.AsX(), at)
	Store(at, ReturnIndex(0))
	Store(misses, ReturnIndex(1))
	VZEROUPPER()
	RET()
}
