package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

// byBase returns a table that VPSHUFB reads by a letter's low four bits, with a value for each of A, C, G and T.
func byBase(name, values string) Op {
	return Into(VMOVDQU, Bytes(name, func(i int) byte {
		for letter, base := range "ACGT" {
			if int(base)%16 == i%16 {
				return values[letter]
			}
		}
		return 0xFF
	}))
}

func translate() {
	TEXT("translateAVX2", NOSPLIT, "func(out, in *uint8, n int, values uint32) int")
	Pragma("noescape")
	Doc("translateAVX2 turns up to n bytes, a positive multiple of 32, from A, C, G and T into the four values.",
		"It stops before the first 32 that have any other byte, and returns how many it did.")
	out, in, n, at := Pointer("out"), Pointer("in"), Load(Param("n"), GP64()), Cleared()
	bases, mask := byBase("bases", "ACGT"), GP32()
	values := Into(VPBROADCASTD, Half(VMOVD, Load(Param("values"), GP32())))
	table := Into(VPSHUFB, byBase("baseNumbers", "\x00\x01\x02\x03"), values)

	Label("next")
	letters := Into(VMOVDQU, in.Idx(at, 1))
	VPMOVMSKB(Into(VPCMPEQB, letters, Into(VPSHUFB, letters, bases)), mask)
	INCL(mask)
	JNE(LabelRef("done"))
	VMOVDQU(Into(VPSHUFB, letters, table), out.Idx(at, 1))
	ADDQ(U8(32), at)
	CMPQ(at, n)
	JNE(LabelRef("next"))

	Label("done")
	Store(at, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func tallyBases() {
	TEXT("tallyBasesAVX2", NOSPLIT, "func(x, y, costs *uint8, n int) (done, cost, misses, transitions int)")
	Pragma("noescape")
	Doc("tallyBasesAVX2 tallies n > 0 bytes, and reads up to the next multiple of 32.",
		"It stops before the first 32 that have a byte which is no upper-case base.")
	x, y, costs, n := Pointer("x"), Pointer("y"), Pointer("costs"), Load(Param("n"), GP64())
	at, misses, transitions, mask, sums, zero := Cleared(), Cleared(), Cleared(), GP64(), Zeros(), Zeros()
	bases, partners := byBase("bases", "ACGT"), byBase("partners", "GTAC")
	lanes, wanted := Into(VMOVDQU, Bytes("lanes", func(i int) byte { return byte(i) })), Into(VPCMPEQB, zero, zero)
	count := func(set Op, total Op) {
		VPMOVMSKB(set, mask.As32())
		POPCNTL(mask.As32(), mask.As32())
		ADDQ(mask, total)
	}

	Label("next")
	CMPQ(n, U8(32))
	JGE(LabelRef("block"))
	VPCMPGTB(lanes, Into(VPBROADCASTB, Half(VMOVQ, n)), wanted)

	Label("block")
	xs, ys := Into(VMOVDQU, x.Idx(at, 1)), Into(VMOVDQU, y.Idx(at, 1))
	plain := Into(VPAND, Into(VPCMPEQB, xs, Into(VPSHUFB, xs, bases)), Into(VPCMPEQB, ys, Into(VPSHUFB, ys, bases)))
	VPTEST(wanted, plain)
	JCC(LabelRef("done"))
	count(Into(VPANDN, wanted, Into(VPCMPEQB, xs, ys)), misses)
	count(Into(VPAND, wanted, Into(VPCMPEQB, ys, Into(VPSHUFB, xs, partners))), transitions)
	VPADDQ(Into(VPSADBW, zero, Into(VPAND, costs.Idx(at, 1), wanted)), sums, sums)
	ADDQ(U8(32), at)
	SUBQ(U8(32), n)
	JG(LabelRef("next"))
	ADDQ(n, at)

	Label("done")
	Store(at, ReturnIndex(0))
	Store(sumQuads(sums), ReturnIndex(1))
	Store(misses, ReturnIndex(2))
	Store(transitions, ReturnIndex(3))
	VZEROUPPER()
	RET()
}
