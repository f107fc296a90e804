// Command asmgen writes the amd64 forms of the innermost loops of package nucleotide. Each mirrors, to the bit, the Go
// function whose name it bears.
package main

import (
	"math/bits"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

func main() {
	ConstraintExpr("!purego")
	packWhole()
	reverseComplement()
	hashKmers()
	Generate()
}

// inAlphabet returns all ones for each byte whose upper case is in an alphabet.
func inAlphabet(bytes, alphabet reg.VecVirtual) reg.VecVirtual {
	upper := Into(VPAND, Words("upperCase", 0xDFDF), bytes)
	return Into(VPCMPEQB, upper, Into(VPSHUFB, upper, alphabet))
}

func packWhole() {
	TEXT("packWholeAVX2", NOSPLIT, "func(words *uint64, data, known *uint8, n int)")
	Pragma("noescape")
	Doc("packWholeAVX2 fills n > 0 words.")
	words, data, n := Pointer("words"), Pointer("data"), Load(Param("n"), GP64())
	known, mask := Into(VBROADCASTI128, Pointer("known")), GP32()

	Label("word")
	for half := range 2 {
		bytes := Into(VMOVDQU, data.Offset(32*half))
		strong, keto := Into(VPSLLW, U8(6), bytes), Into(VPSLLW, U8(5), bytes)
		for field, topBits := range []Op{strong, keto, inAlphabet(bytes, known)} {
			VPMOVMSKB(topBits, mask)
			MOVL(mask, words.Offset(8*field+4*half))
		}
	}
	ADDQ(U8(48), data.Base)
	ADDQ(U8(24), words.Base)
	DECQ(n)
	JNE(LabelRef("word"))
	VZEROUPPER()
	RET()
}

func reverseComplement() {
	TEXT("reverseComplementAVX2", NOSPLIT, "func(other, sequence, bases *uint8, n int)")
	Pragma("noescape")
	Doc("reverseComplementAVX2 turns n bytes, a positive multiple of 32.")
	other, sequence, n := Pointer("other"), Pointer("sequence"), Load(Param("n"), GP64())
	bases := Into(VBROADCASTI128, Pointer("bases"))
	backwards := Bytes("backwards", func(i int) byte { return byte(15 - i%16) })
	flips := Into(VMOVDQU, Bytes("flips", func(i int) byte {
		return [16]byte{'A' & 15: 'A' ^ 'T', 'T' & 15: 'A' ^ 'T', 'C' & 15: 'C' ^ 'G', 'G' & 15: 'C' ^ 'G'}[i%16]
	}))

	Label("next")
	bytes := Into(VPERMQ, U8(0b01_00_11_10), Into(VPSHUFB, backwards, Into(VMOVDQU, sequence)))
	VPXOR(Into(VPAND, inAlphabet(bytes, bases), Into(VPSHUFB, bytes, flips)), bytes, bytes)
	VMOVDQU(bytes, other.Offset(-32).Idx(n, 1))
	ADDQ(U8(32), sequence.Base)
	SUBQ(U8(32), n)
	JG(LabelRef("next"))
	VZEROUPPER()
	RET()
}

func hashKmers() {
	TEXT("hashKmersAVX2", NOSPLIT, "func(kmers *uint32, n int)")
	Pragma("noescape")
	Doc("hashKmersAVX2 turns n k-mers, a positive multiple of 8, into keys.")
	kmers, n := Pointer("kmers"), Load(Param("n"), GP64())
	first, second := DoubleWords("firstFactor", 0x9E3779B1), DoubleWords("secondFactor", 0x85EBCA77)
	ketoBits, lowNibbles := DoubleWords("ketoBits", 0x7FFF<<16), Words("lowNibbles", 0x0F0F)
	fromLow := Into(VMOVDQU, Bytes("fromLow", func(i int) byte { return bits.Reverse8(byte(i % 16)) }))
	fromHigh := Into(VMOVDQU, Bytes("fromHigh", func(i int) byte { return bits.Reverse8(byte(i % 16 << 4)) }))
	swapped := Bytes("swapped", func(i int) byte { return byte(i%16 ^ 1) })

	Label("next")
	forward := Into(VMOVDQU, kmers)
	// Each half is reversed by itself, and its spare bit is shifted out.
	bytes := Into(VPSHUFB, swapped, forward)
	low, high := Into(VPAND, lowNibbles, bytes), Into(VPAND, lowNibbles, Into(VPSRLW, U8(4), bytes))
	reverse := Into(VPSRLW, U8(1), Into(VPOR, Into(VPSHUFB, low, fromLow), Into(VPSHUFB, high, fromHigh)))
	hash := Into(VPMULLD, first, Into(VPMINUD, forward, Into(VPXOR, ketoBits, reverse)))
	VMOVDQU(Into(VPMULLD, second, Into(VPXOR, hash, Into(VPSRLD, U8(15), hash))), kmers)
	ADDQ(U8(32), kmers.Base)
	SUBQ(U8(8), n)
	JG(LabelRef("next"))
	VZEROUPPER()
	RET()
}
