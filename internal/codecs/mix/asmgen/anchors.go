package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
)

func lowestRanks() {
	TEXT("lowestRanksAVX2", NOSPLIT, "func(ranks *uint32, data *uint8, n int)")
	Pragma("noescape")
	Doc("lowestRanksAVX2 sets n ranks, a positive multiple of 8.")
	ranks, data, n := pointer("ranks"), pointer("data"), Load(Param("n"), GP64())
	factor, addend, hashBits := doubleWords("rankFactor", 0x9E3779B1), doubleWords("rankAddend", 0x7F4A7C15), doubleWords("hashBits", 0xFFFFFFF0)
	var offsets [4]Op
	for i := 1; i < len(offsets); i++ {
		offsets[i] = doubleWords(fmt.Sprint("offset", i), uint32(i))
	}
	hash := func(offset int) Op {
		return into(VPAND, hashBits, into(VPADDD, addend, into(VPMULLD, data.Offset(offset), factor)))
	}

	Label("eight")
	lowest := hash(0)
	for i := 1; i < len(offsets); i++ {
		VPMINUD(into(VPOR, offsets[i], hash(i)), lowest, lowest)
	}
	VMOVDQU(lowest, ranks)
	ADDQ(U8(32), data.Base)
	ADDQ(U8(32), ranks.Base)
	SUBQ(U8(8), n)
	JG(LabelRef("eight"))
	VZEROUPPER()
	RET()
}
