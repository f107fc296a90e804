package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

func tallyBases() {
	TEXT("tallyBasesAVX2", NOSPLIT, "func(x, y, costs *uint8, n int) (done, cost, misses, transitions int)")
	Pragma("noescape")
	Doc("tallyBasesAVX2 tallies n > 0 bytes, and reads up to the next multiple of 32.",
		"It stops before the first 32 that have a byte which is no upper-case base.")
	x, y, costs, n := Pointer("x"), Pointer("y"), Pointer("costs"), Load(Param("n"), GP64())
	at, misses, transitions, mask, sums, zero := Cleared(), Cleared(), Cleared(), GP64(), Zeros(), Zeros()
	// Both tables go by a letter's low four bits.
	table := func(name, values string) Op {
		return Into(VMOVDQU, Bytes(name, func(i int) byte {
			for letter, base := range "ACGT" {
				if int(base)%16 == i%16 {
					return values[letter]
				}
			}
			return 0xFF
		}))
	}
	bases, partners := table("bases", "ACGT"), table("partners", "GTAC")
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
