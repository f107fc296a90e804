package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

func lowestRanks() {
	TEXT("lowestRanksAVX2", NOSPLIT, "func(ranks *uint32, data *uint8, n int)")
	Pragma("noescape")
	Doc("lowestRanksAVX2 sets n ranks, a positive multiple of 8.")
	ranks, data, n := Pointer("ranks"), Pointer("data"), Load(Param("n"), GP64())
	factor, addend, hashBits := DoubleWords("rankFactor", 0x9E3779B1), DoubleWords("rankAddend", 0x7F4A7C15), DoubleWords("hashBits", 0xFFFFFFF0)
	var offsets [4]Op
	for i := 1; i < len(offsets); i++ {
		offsets[i] = DoubleWords(fmt.Sprint("offset", i), uint32(i))
	}
	hash := func(offset int) Op {
		return Into(VPAND, hashBits, Into(VPADDD, addend, Into(VPMULLD, data.Offset(offset), factor)))
	}

	Label("eight")
	lowest := hash(0)
	for i := 1; i < len(offsets); i++ {
		VPMINUD(Into(VPOR, offsets[i], hash(i)), lowest, lowest)
	}
	VMOVDQU(lowest, ranks)
	ADDQ(U8(32), data.Base)
	ADDQ(U8(32), ranks.Base)
	SUBQ(U8(8), n)
	JG(LabelRef("eight"))
	VZEROUPPER()
	RET()
}

func blockKeys() {
	TEXT("blockKeysAMD64", NOSPLIT, "func(short, long, ranks *uint32, data *uint8, n int)")
	Pragma("noescape")
	Doc("blockKeysAMD64 sets both keys of n > 0 blocks.")
	short, long, ranks := Pointer("short"), Pointer("long"), Pointer("ranks")
	data, n := Pointer("data"), Load(Param("n"), GP64())
	first, second, finisher := Holding(0x9E3779B97F4A7C15), Holding(0xC2B2AE3D27D4EB4F), Holding(0xD6E8FEB86659FD93)

	Label("block")
	offset, hash, rest := GP64(), GP64(), GP64()
	MOVL(ranks, offset.As32())
	for i := 4; i < 16; i += 4 {
		MOVL(ranks.Offset(i), rest.As32())
		ADDL(U8(i), rest.As32())
		CMPL(rest.As32(), offset.As32())
		CMOVLCS(rest.As32(), offset.As32())
	}
	ANDL(U8(15), offset.As32())
	MOVQ(data.Idx(offset, 1), hash)
	IMULQ(first, hash)
	MOVL(data.Offset(8).Idx(offset, 1), rest.As32())
	ADDQ(hash, rest)
	storeKey(short, rest, offset, finisher)
	MOVQ(data.Offset(8).Idx(offset, 1), rest)
	IMULQ(second, rest)
	ADDQ(data.Offset(16).Idx(offset, 1), hash)
	ADDQ(rest, hash)
	storeKey(long, hash, offset, finisher)
	ADDQ(U8(16), ranks.Base)
	ADDQ(U8(16), data.Base)
	DECQ(n)
	JNE(LabelRef("block"))
	RET()
}

// storeKey mirrors keyOf, and moves keys on.
func storeKey(keys Mem, hash, offset, finisher reg.GPVirtual) {
	key := GP64()
	MOVQ(hash, key)
	SHRQ(U8(32), key)
	XORQ(hash, key)
	IMULQ(finisher, key)
	SHRQ(U8(32), key)
	ANDQ(I8(-16), key)
	ORQ(offset, key)
	MOVL(key.As32(), keys)
	ADDQ(U8(4), keys.Base)
}
