package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
)

// As in package mix.
const missPenalty, dropOff, maxOvershoot = 48, 400, 256

func growWords() {
	TEXT("growWordsAVX2", NOSPLIT, "func(x, y, costs *uint8, room, step int) (length, score, misses int)")
	Pragma("noescape")
	Doc("growWordsAVX2 needs room for a word.")
	x, y, costs := pointer("x"), pointer("y"), pointer("costs")
	room, step := Load(Param("room"), GP64()), Load(Param("step"), GP64())
	// lead is the score less the best one.
	at, n, lead, misses, length, best, bestMisses, scratch := cleared(), cleared(), cleared(), cleared(), cleared(), cleared(), cleared(), GP64()
	zero := zeros().AsX()
	ANDQ(I8(-8), room)

	Label("word")
	hits, other := XMM(), XMM()
	VMOVQ(x.Idx(at, 1), hits)
	VMOVQ(y.Idx(at, 1), other)
	VPCMPEQB(other, hits, hits)
	VMOVQ(costs.Idx(at, 1), other)
	VPAND(hits, other, other)
	VPSADBW(zero, other, other)
	VMOVQ(other, scratch)
	ADDQ(scratch, lead)
	VPMOVMSKB(hits, scratch.As32())
	XORL(U32(0xFFFF), scratch.As32())
	POPCNTL(scratch.As32(), scratch.As32())
	ADDQ(scratch, misses)
	ADDQ(U8(8), n)
	ADDQ(step, at)
	IMUL3L(U8(missPenalty), scratch.As32(), scratch.As32())
	SUBQ(scratch, lead)
	MOVL(U32(0), scratch.As32())
	CMOVQGE(n, length)
	CMOVQGE(misses, bestMisses)
	CMOVQGE(lead, scratch)
	ADDQ(scratch, best)
	SUBQ(scratch, lead)
	CMPQ(lead, I32(-dropOff))
	JL(LabelRef("grown"))
	LEAQ(Mem{Base: length, Disp: maxOvershoot}, scratch)
	CMPQ(n, scratch)
	JGE(LabelRef("grown"))
	CMPQ(n, room)
	JL(LabelRef("word"))

	Label("grown")
	Store(length, ReturnIndex(0))
	Store(best, ReturnIndex(1))
	Store(bestMisses, ReturnIndex(2))
	VZEROUPPER()
	RET()
}

func compare() {
	TEXT("compareAVX2", NOSPLIT, "func(x, y, costs *uint8, n, maxMisses int) (hitCost, misses int)")
	Pragma("noescape")
	Doc("compareAVX2 tallies n bytes, a positive multiple of 32, or stops once more than maxMisses differ.")
	x, y, costs := pointer("x"), pointer("y"), pointer("costs")
	n, maxMisses := Load(Param("n"), GP64()), Load(Param("maxMisses"), GP64())
	at, misses, missed, sums, zero := cleared(), cleared(), GP64(), zeros(), zeros()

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
