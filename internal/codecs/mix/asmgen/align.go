package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

func grow() {
	TEXT("growAVX2", NOSPLIT, "func(x, y, costs *uint8, size, from, room, direction, missPenalty, lowestLead int) "+
		"(length, score, misses int)")
	Pragma("noescape")
	Doc("growAVX2 reads only the size bytes at each address, which must be a word or more.")
	x, y, costs := Pointer("x"), Pointer("y"), Pointer("costs")
	room, step, at := Load(Param("room"), GP64()), Load(Param("direction"), GP64()), Load(Param("from"), GP64())
	// lead is the score less the best one.
	n, lead, misses := Cleared(), Cleared(), Cleared()
	length, best, bestMisses, scratch := Cleared(), Cleared(), Cleared(), GP64()
	zero := Zeros().AsX()
	SHLQ(U8(3), step)
	LEAQ(Mem{Base: at}.Idx(step, 1), scratch)
	CMOVQMI(scratch, at)
	ANDQ(I8(-8), room)
	JE(LabelRef("grown"))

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
	IMULQ(argument("missPenalty"), scratch)
	SUBQ(scratch, lead)
	MOVL(U32(0), scratch.As32())
	CMOVQGE(n, length)
	CMOVQGE(misses, bestMisses)
	CMOVQGE(lead, scratch)
	ADDQ(scratch, best)
	SUBQ(scratch, lead)
	CMPQ(lead, argument("lowestLead"))
	JL(LabelRef("grown"))
	CMPQ(n, room)
	JL(LabelRef("word"))

	Label("grown")
	growBytes(x, y, costs, length, best, bestMisses)
	Store(length, ReturnIndex(0))
	Store(best, ReturnIndex(1))
	Store(bestMisses, ReturnIndex(2))
	VZEROUPPER()
	RET()
}

// growBytes adds the best of the next seven bytes. Lane i tallies 7-i of them, so that a tie goes to the longest.
func growBytes(x, y, costs Mem, length, score, misses reg.GPVirtual) {
	at, direction, word, scratch := Load(Param("from"), GP64()), Load(Param("direction"), GP64()), GP64(), GP64()
	MOVQ(length, scratch)
	IMULQ(direction, scratch)
	ADDQ(scratch, at)
	// The word that is read has the wanted bytes, and lies inside the slices.
	MOVQ(direction, word)
	ANDQ(I8(-8), word)
	ADDQ(at, word)
	MOVQ(U32(0), scratch)
	CMOVQMI(scratch, word)
	Load(Param("size"), scratch)
	SUBQ(U8(8), scratch)
	CMPQ(scratch, word)
	CMOVQLT(scratch, word)
	SUBQ(word, at)

	counts := Vector("counts", func(i int) uint16 { return uint16(7 - i) })
	forwards := spread(direction)
	// A lane's byte is at+count-1 forwards, and at-count backwards.
	order := Half(VPADDW, Half(VPSIGNW, forwards, Half(VMOVDQU, counts)), spread(at))
	VPADDW(Half(VPCMPGTW, Zeros().AsX(), forwards), order, order)
	VPOR(Words("highBytes", 0xFF00), order, order)
	hits := Half(VPCMPEQB, Half(VMOVQ, x.Idx(word, 1)), Half(VMOVQ, y.Idx(word, 1)))
	hitCosts := Half(VPSHUFB, order, Half(VPAND, hits, Half(VMOVQ, costs.Idx(word, 1))))
	missed := Half(VPSHUFB, order, Half(VPANDN, Words("oneBytes", 0x0101), hits))
	// A loss counts in eighths, and has the number of misses in its low bits.
	Load(Param("missPenalty"), scratch)
	SHLQ(U8(3), scratch)
	INCQ(scratch)
	losses := Half(VPSUBW, Half(VPSLLW, U8(3), hitCosts), Half(VPMULLW, spread(scratch), missed))
	VPAND(Vector("counted", func(i int) uint16 { return uint16((i - 7) >> 3) }), losses, losses)
	for shift := 2; shift < 16; shift *= 2 {
		VPADDW(Half(VPSRLDQ, U8(shift), losses), losses, losses)
	}

	Load(Param("room"), scratch)
	SUBQ(length, scratch)
	MOVQ(U32(7), word)
	CMPQ(scratch, word)
	CMOVQLT(scratch, word)
	tooFar := Half(VPCMPGTW, spread(word), Half(VMOVDQU, counts))
	const bias = 1 << 11 // makes every loss positive
	ranks := Half(VPADDW, Words("bias", bias), Half(VPSRAW, U8(3), losses))
	VMOVD(Half(VPHMINPOSUW, Half(VPOR, tooFar, ranks)), word.As32())
	MOVWLZX(word.As16(), scratch.As32())
	ADDQ(U32(bias), score)
	SUBQ(scratch, score)
	SHRL(U8(16), word.As32())
	ADDQ(U8(7), length)
	SUBQ(word, length)
	ADDL(word.As32(), word.As32())
	VMOVD(Half(VPSHUFB, Half(VMOVD, word.As32()), losses), word.As32())
	ANDL(U8(7), word.As32())
	ADDQ(word, misses)
}

// argument returns a parameter where it lies in memory, which spares a register.
func argument(name string) Mem {
	parameter, err := Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return parameter.Addr
}

// spread returns eight 16-bit lanes with the low bits of a register.
func spread(r reg.Register) reg.VecVirtual { return Half(VPBROADCASTW, Half(VMOVQ, r)) }

func compare() {
	TEXT("compareAVX2", NOSPLIT, "func(x, y, costs *uint8, n int) (hitCost, misses int)")
	Pragma("noescape")
	Doc("compareAVX2 tallies n > 0 bytes. It reads all of the 32 bytes that end with them.")
	x, y, costs := Pointer("x"), Pointer("y"), Pointer("costs")
	last := Load(Param("n"), GP64())
	at, misses, missed, sums, zero := Cleared(), Cleared(), GP64(), Zeros(), Zeros()
	agreeing := func() reg.VecVirtual { return Into(VPCMPEQB, x.Idx(at, 1), Into(VMOVDQU, y.Idx(at, 1))) }
	tally := func(spared, unmissed reg.VecVirtual) {
		VPADDQ(Into(VPSADBW, zero, Into(VPAND, costs.Idx(at, 1), spared)), sums, sums)
		VPMOVMSKB(unmissed, missed.As32())
		NOTL(missed.As32())
		POPCNTL(missed.As32(), missed.As32())
		ADDQ(missed, misses)
	}
	SUBQ(U8(32), last)
	JLE(LabelRef("last"))

	Label("next")
	hits := agreeing()
	tally(hits, hits)
	ADDQ(U8(32), at)
	CMPQ(at, last)
	JL(LabelRef("next"))

	// The last vector starts early, so its first lanes count for nothing.
	Label("last")
	SUBQ(last, at)
	laneNumbers := Bytes("laneNumbers", func(i int) byte { return byte(i) })
	early := Into(VPCMPGTB, laneNumbers, Into(VPBROADCASTB, Half(VMOVQ, at)))
	MOVQ(last, at)
	hits = agreeing()
	tally(Into(VPANDN, hits, early), Into(VPOR, hits, early))

	Store(sumQuads(sums), ReturnIndex(0))
	Store(misses, ReturnIndex(1))
	VZEROUPPER()
	RET()
}

func commonPrefix() {
	TEXT("commonPrefixAVX2", NOSPLIT, "func(x, y *uint8, n int) int")
	Pragma("noescape")
	Doc("commonPrefixAVX2 compares n bytes, which are 32 or more.")
	x, y, last := Pointer("x"), Pointer("y"), Load(Param("n"), GP64())
	at, missed := Cleared(), GP64()
	differences := func() {
		VPMOVMSKB(Into(VPCMPEQB, x.Idx(at, 1), Into(VMOVDQU, y.Idx(at, 1))), missed.As32())
		XORL(U32(1<<32-1), missed.As32())
	}
	SUBQ(U8(32), last)

	Label("next")
	differences()
	JNE(LabelRef("done"))
	ADDQ(U8(32), at)
	CMPQ(at, last)
	JL(LabelRef("next"))
	MOVQ(last, at)
	differences()
	BTSQ(U8(32), missed)

	Label("done")
	TZCNTQ(missed, missed)
	ADDQ(missed, at)
	Store(at, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func skim() {
	TEXT("skimAVX2", NOSPLIT, "func(x, y, costs *uint8, room, step, maxMisses int) (length, hitCost, misses int)")
	Pragma("noescape")
	Doc("skimAVX2 starts with the 32 bytes at each address, and moves by a step of 32 or -32. room is 64 or more.")
	x, y, costs := Pointer("x"), Pointer("y"), Pointer("costs")
	room, step, maxMisses := Load(Param("room"), GP64()), Load(Param("step"), GP64()), Load(Param("maxMisses"), GP64())
	// The latest block is held back until the one after it has passed too.
	at, length, misses, missed, heldMisses := Cleared(), Cleared(), Cleared(), GP64(), GP64()
	sums, heldSums, zero := Zeros(), YMM(), Zeros()
	judge := func() reg.VecVirtual {
		hits := Into(VPCMPEQB, x.Idx(at, 1), Into(VMOVDQU, y.Idx(at, 1)))
		VPMOVMSKB(hits, missed.As32())
		NOTL(missed.As32())
		POPCNTL(missed.As32(), missed.As32())
		CMPQ(missed, maxMisses)
		JG(LabelRef("done"))
		return hits
	}
	hold := func(hits reg.VecVirtual) {
		VPSADBW(zero, Into(VPAND, costs.Idx(at, 1), hits), heldSums)
		MOVQ(missed, heldMisses)
		ADDQ(step, at)
	}
	SUBQ(U8(64), room)
	hold(judge())

	Label("next")
	hits := judge()
	VPADDQ(heldSums, sums, sums)
	ADDQ(heldMisses, misses)
	ADDQ(U8(32), length)
	hold(hits)
	CMPQ(length, room)
	JLE(LabelRef("next"))

	Label("done")
	Store(length, ReturnIndex(0))
	Store(sumQuads(sums), ReturnIndex(1))
	Store(misses, ReturnIndex(2))
	VZEROUPPER()
	RET()
}

// sumQuads adds up the 64-bit lanes of a vector.
func sumQuads(sums reg.VecVirtual) reg.Register {
	total := GP64()
	VPADDQ(Into(VPERMQ, U8(0b01_00_11_10), sums), sums, sums)
	VPADDQ(Into(VPERMQ, U8(0b01), sums), sums, sums)
	VMOVQ(sums.AsX(), total)
	return total
}
