// Command asmgen writes the amd64 form of the innermost loop of package sketch. It mirrors chooseGo to the bit.
package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"

	"github.com/ncdserver/ncdserver/internal/asm"
)

func main() {
	ConstraintExpr("!purego")
	TEXT("chooseAVX2", NOSPLIT, "func(masks *uint32, data *uint8, n, near, far int, limit uint32)")
	Pragma("noescape")
	Doc("chooseAVX2 sets n > 0 masks.")
	masks, data, n := asm.Pointer("masks"), asm.Pointer("data"), Load(Param("n"), GP64())
	near, far, both := Load(Param("near"), GP64()), Load(Param("far"), GP64()), GP64()
	LEAQ(Mem{Base: near, Index: far, Scale: 1}, both)
	scalar := XMM()
	VMOVD(Load(Param("limit"), GP32()), scalar)
	limit := asm.Into(VPBROADCASTD, scalar)
	first, second := asm.DoubleWords("firstFactor", 0x9E3779B1), asm.DoubleWords("secondFactor", 0x85EBCA77)
	addend := asm.DoubleWords("hashAddend", 0x7F4A7C15)
	var ownByte [4]reg.VecVirtual
	for offset := range ownByte {
		ownByte[offset] = asm.DoubleWords(fmt.Sprint("byte", offset), 0xFF<<(8*offset))
	}

	// A vector hashes every fourth k-mer. Each of four vectors fills one byte of every lane with its verdict.
	Label("mask")
	PREFETCHT0(data.Offset(1024)) // past a short item, this is mostly the next one
	var chosen reg.VecVirtual
	for offset := range ownByte {
		at := data.Offset(offset)
		firstSum := asm.Into(VPADDD, at.Idx(far, 1), asm.Into(VMOVDQU, at))
		secondSum := asm.Into(VPADDD, at.Idx(both, 1), asm.Into(VMOVDQU, at.Idx(near, 1)))
		products := asm.Into(VPADDD, asm.Into(VPMULLD, first, firstSum), asm.Into(VPMULLD, second, secondSum))
		hash := asm.Into(VPADDD, addend, products)
		verdict := asm.Into(VPAND, ownByte[offset], asm.Into(VPCMPEQD, hash, asm.Into(VPMINUD, limit, hash)))
		if offset > 0 {
			VPOR(chosen, verdict, verdict)
		}
		chosen = verdict
	}
	mask := GP32()
	VPMOVMSKB(chosen, mask)
	MOVL(mask, masks)
	ADDQ(U8(32), data.Base)
	ADDQ(U8(4), masks.Base)
	DECQ(n)
	JNE(LabelRef("mask"))
	VZEROUPPER()
	RET()
	Generate()
}
