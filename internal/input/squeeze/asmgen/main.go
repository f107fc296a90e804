// Command asmgen writes the AVX2 forms of the loops of package squeeze. Each finds which of 32 bytes to keep, and
// packs them eight at a time with a shuffle from a table.
package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	shuffles := shuffleTable()
	spaces(shuffles)
	letters(shuffles)
	Generate()
}

// shuffleTable lists the places of the set bits of each byte. A shuffle reads 16 bytes, hence one row more.
func shuffleTable() Mem {
	table := GLOBL("shuffles", RODATA|NOPTR)
	for mask := range 257 {
		var places uint64
		for bit := 7; bit >= 0; bit-- {
			if mask>>bit&1 == 1 {
				places = places<<8 | uint64(bit)
			}
		}
		DATA(8*mask, U64(places))
	}
	return table
}

func spaces(shuffles Mem) {
	TEXT("spacesAVX2", NOSPLIT, "func(dst, src *byte, size int, afterSpace bool) (written int, highBits uint32)")
	Pragma("noescape")
	Doc("spacesAVX2 is spacesGo for a positive multiple of 32 bytes.")
	blocks := newLoop(shuffles)
	carry := GP32()
	Load(Param("afterSpace"), carry)
	space, tab, four, seen := repeated(' '), repeated('\t'), repeated('\r'-'\t'), YMM()
	VPXOR(seen, seen, seen)

	block := blocks.next()
	VPOR(block, seen, seen)
	VPBLENDVB(within(block, tab, four), space, block, block)
	isSpace, keep := GP32(), GP32()
	VPMOVMSKB(equal(block, space), isSpace)
	Comment("A space goes if the byte before it is one too.")
	LEAL(Mem{Base: carry.As64(), Index: isSpace.As64(), Scale: 2}, keep)
	ANDL(isSpace, keep)
	NOTL(keep)
	SHRL(U8(31), isSpace)
	MOVL(isSpace, carry)
	blocks.store(block, keep)

	highBits := GP32()
	VPMOVMSKB(seen, highBits)
	Store(highBits, Return("highBits"))
	blocks.finish()
}

func letters(shuffles Mem) {
	TEXT("lettersAVX2", NOSPLIT, "func(dst, src *byte, size int, alphabet *byte, forUnknown byte) (written int)")
	Pragma("noescape")
	Doc("lettersAVX2 is lettersGo for a positive multiple of 32 bytes. alphabet is its table from '@' on.")
	blocks := newLoop(shuffles)
	forUnknown := broadcast(Load(Param("forUnknown"), GP32()))
	table, upToO, fromP := Mem{Base: Load(Param("alphabet"), GP64())}, YMM(), YMM()
	VBROADCASTI128(table, upToO)
	VBROADCASTI128(table.Offset(16), fromP)
	caseBit, a, alphabet := repeated('a'-'A'), repeated('A'), repeated('Z'-'A')
	unknown, lastOfHalf := repeated('?'), repeated('O')

	block := blocks.next()
	VPBLENDVB(equal(block, unknown), forUnknown, block, block)
	VPANDN(block, caseBit, block)
	keep := GP32()
	VPMOVMSKB(within(block, a, alphabet), keep)
	Comment("A shuffle looks up the low four bits, so each half of the alphabet takes one.")
	early, late, isLate := YMM(), YMM(), YMM()
	VPSHUFB(block, upToO, early)
	VPSHUFB(block, fromP, late)
	VPCMPGTB(lastOfHalf, block, isLate)
	VPBLENDVB(isLate, late, early, block)
	blocks.store(block, keep)
	blocks.finish()
}

// loop goes through src in blocks of 32 bytes.
type loop struct{ dst, src, size, shuffles reg.Register }

func newLoop(shuffles Mem) loop {
	l := loop{Load(Param("dst"), GP64()), Load(Param("src"), GP64()), Load(Param("size"), GP64()), GP64()}
	LEAQ(shuffles, l.shuffles)
	return l
}

func (l loop) next() reg.VecVirtual {
	Label("block")
	block := YMM()
	VMOVDQU(Mem{Base: l.src}, block)
	return block
}

// store writes the bytes of block whose bits are set in keep, and goes on to the next block.
func (l loop) store(block reg.VecVirtual, keep reg.GPVirtual) {
	low, second, high, fourth := block.AsX(), XMM(), XMM(), XMM()
	VEXTRACTI128(U8(1), block, high)
	VPSRLDQ(U8(8), low, second)
	VPSRLDQ(U8(8), high, fourth)
	for _, eight := range []reg.Register{low, second, high, fourth} {
		mask, packed := GP64(), XMM()
		MOVBLZX(keep.As8(), mask.As32())
		SHRL(U8(8), keep)
		VPSHUFB(Mem{Base: l.shuffles, Index: mask, Scale: 8}, eight, packed)
		VMOVQ(packed, Mem{Base: l.dst})
		POPCNTQ(mask, mask)
		ADDQ(mask, l.dst)
	}
	ADDQ(U8(32), l.src)
	SUBQ(U8(32), l.size)
	JG(LabelRef("block"))
}

func (l loop) finish() {
	SUBQ(Load(Param("dst"), GP64()), l.dst)
	Store(l.dst, Return("written"))
	VZEROUPPER()
	RET()
}

func repeated(b byte) reg.VecVirtual {
	value := GP32()
	MOVL(U32(b), value)
	return broadcast(value)
}

func broadcast(value reg.Register) reg.VecVirtual {
	vector := YMM()
	VMOVD(value, vector.AsX())
	VPBROADCASTB(vector.AsX(), vector)
	return vector
}

func equal(a, b reg.VecVirtual) reg.VecVirtual {
	mask := YMM()
	VPCMPEQB(a, b, mask)
	return mask
}

// within marks the bytes from first to first+span.
func within(block, first, span reg.VecVirtual) reg.VecVirtual {
	offset, clamped := YMM(), YMM()
	VPSUBB(first, block, offset)
	VPMINUB(span, offset, clamped)
	return equal(offset, clamped)
}
