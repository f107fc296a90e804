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

// The offsets of the fields of guessTables.
const (
	flagCosts = 0
	byteLogs  = flagCosts + 4*16
	reliefs   = byteLogs + 4*256
	histories = reliefs + 4*256
	guesses   = histories + 4096
)

func guessRun() {
	TEXT("guessRunAMD64", NOSPLIT, "func(tables *int32, data, costs *uint8, n int, history uint8)")
	Pragma("noescape")
	Doc("guessRunAMD64 prices n > 0 bytes, and reads two bytes back. tables is the address of a guessTables.")
	tables, data, costs := pointer("tables"), pointer("data"), pointer("costs")
	n, history, at := Load(Param("n"), GP64()), GP64(), GP64()
	Load(Param("history"), history.As32())
	XORL(at.As32(), at.As32())

	Label("next")
	slot, b, guess, saved, cost := GP64(), GP64(), GP64(), GP32(), GP32()
	MOVWLZX(data.Offset(-2).Idx(at, 1), slot.As32())
	MOVBLZX(data.Idx(at, 1), b.As32())
	MOVBLZX(tables.Offset(guesses).Idx(slot, 1), guess.As32())
	MOVB(b.As8(), tables.Offset(guesses).Idx(slot, 1))
	MOVL(tables.Offset(byteLogs).Idx(b, 4), saved)
	ADDL(tables.Offset(reliefs).Idx(guess, 4), saved)
	XORL(b.As32(), guess.As32())
	CMOVLEQ(guess.As32(), saved)
	NEGL(guess.As32()) // carries where the guess was wrong
	ADCL(history.As32(), history.As32())
	ANDL(U8(15), history.As32())
	MOVB(history.As8(), tables.Offset(histories).Idx(at, 1))
	MOVL(tables.Offset(flagCosts).Idx(history, 4), cost)
	SUBL(saved, cost)
	ADDL(U8(31), cost)
	SHRL(U8(5), cost)
	MOVB(cost.As8(), costs.Idx(at, 1))
	INCQ(at)
	CMPQ(at, n)
	JNE(LabelRef("next"))
	RET()
}
