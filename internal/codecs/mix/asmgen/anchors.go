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
	factor, addend := DoubleWords("rankFactor", 0x9E3779B1), DoubleWords("rankAddend", 0x7F4A7C15)
	hashBits := DoubleWords("hashBits", 0xFFFFFFF0)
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

func find() {
	TEXT("findBMI2", NOSPLIT, "func(slots, keys *uint32, n int, bits uint) uint64")
	Pragma("noescape")
	Doc("findBMI2 looks up n keys, a multiple of 4 from 4 to 64, from the last to the first.")
	slots, keys, n, bits := Pointer("slots"), Pointer("keys"), Load(Param("n"), GP64()), Load(Param("bits"), GP64())
	const offsetBits, unrolled = 4, 4
	held, same := Cleared(), Holding(1<<offsetBits)
	SHLXQ(bits, same, same)

	Label("next")
	for i := range unrolled {
		spread, slot := GP64(), GP64()
		MOVL(keys.Offset(-4-4*i).Idx(n, 4), spread.As32())
		SHLXQ(bits, spread, spread)
		MOVQ(spread, slot)
		SHRQ(U8(32), slot)
		XORL(slots.Idx(slot, 4), spread.As32())
		CMPQ(spread, same)
		ADCQ(held, held)
	}
	SUBQ(U8(unrolled), n)
	JG(LabelRef("next"))
	Store(held, ReturnIndex(0))
	RET()
}

func pass() {
	TEXT("passBMI2", NOSPLIT, "func(words *uint64, keys *uint32, n int, shift uint) uint64")
	Pragma("noescape")
	Doc("passBMI2 tests n keys, a multiple of 4 from 4 to 64, from the last to the first.")
	words, keys, n, shift := Pointer("words"), Pointer("keys"), Load(Param("n"), GP64()), Load(Param("shift"), GP64())
	const unrolled = 4
	passed := Cleared()

	Label("next")
	for i := range unrolled {
		number, word := GP64(), GP64()
		SHRXL(shift.(reg.GPVirtual).As32(), keys.Offset(-4-4*i).Idx(n, 4), number.As32())
		MOVL(number.As32(), word.As32())
		SHRL(U8(6), word.As32())
		MOVQ(words.Idx(word, 8), word)
		BTQ(number, word)
		ADCQ(passed, passed)
	}
	SUBQ(U8(unrolled), n)
	JG(LabelRef("next"))
	Store(passed, ReturnIndex(0))
	RET()
}
