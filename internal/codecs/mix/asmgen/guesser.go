package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"

	. "github.com/ncdserver/ncdserver/internal/asm" //nolint:revive,staticcheck // So do these.
)

// The offsets of the fields of guessTables.
const (
	maxRun = 1 << 12

	flagCosts      = 0
	byteLogs       = flagCosts + 2*16
	exclusionGains = byteLogs + 4*256
	runSums        = exclusionGains + 4*256
	runCosts       = runSums + 4*maxRun
	histories      = runCosts + maxRun
	guesses        = histories + maxRun
)

func guessRun() {
	TEXT("guessRunAVX2", NOSPLIT, "func(tables *int16, data *uint8, n int, history uint8)")
	Pragma("noescape")
	Doc("guessRunAVX2 prices n > 0 bytes into the guessTables at an address. It reads two bytes back.")
	tables, data := Pointer("tables"), Pointer("data")
	n, at := Load(Param("n"), GP64()), GP64()

	// guessOne takes the context and the byte from the low three bytes of a register.
	guessOne := func(window reg.GPVirtual, i int) {
		slot, b, guess, sum := GP64(), GP64(), GP64(), GP32()
		MOVWLZX(window.As16(), slot.As32())
		MOVL(window.As32(), b.As32())
		SHRL(U8(16), b.As32())
		MOVBLZX(b.As8(), b.As32())
		MOVBLZX(tables.Offset(guesses).Idx(slot, 1), guess.As32())
		MOVB(b.As8(), tables.Offset(guesses).Idx(slot, 1))
		MOVL(tables.Offset(byteLogs).Idx(b, 4), sum)
		ADDL(tables.Offset(exclusionGains).Idx(guess, 4), sum)
		MOVL(sum, tables.Offset(runSums+4*i).Idx(at, 4))
	}
	// The bytes are loaded a word at a time, since the loop is short of loads and not of shifts.
	const perWord, words = 6, 2
	lastRound, window := GP64(), GP64()
	LEAQ(Mem{Base: n, Disp: -perWord * words}, lastRound)
	XORL(at.As32(), at.As32())
	JMP(LabelRef("more"))

	Label("round")
	var windows [words]reg.GPVirtual
	for word := range windows {
		windows[word] = GP64()
		MOVQ(data.Offset(perWord*word-2).Idx(at, 1), windows[word])
	}
	for i := range perWord * words {
		if i%perWord > 0 {
			SHRQ(U8(8), windows[i/perWord])
		}
		guessOne(windows[i/perWord], i)
	}
	ADDQ(U8(perWord*words), at)
	Label("more")
	CMPQ(at, lastRound)
	JLE(LabelRef("round"))

	Label("rest")
	CMPQ(at, n)
	JE(LabelRef("guessed"))
	MOVBLZX(data.Idx(at, 1), window.As32())
	SHLL(U8(16), window.As32())
	MOVW(data.Offset(-2).Idx(at, 1), window.As16())
	guessOne(window, 0)
	INCQ(at)
	JMP(LabelRef("rest"))

	Label("guessed")
	history := XMM()
	VMOVD(Load(Param("history"), GP32()), history)
	historyBits := Vector("historyBits", func(i int) uint16 { return 1 << (lanes - 1 - i) })
	before := Into(VPCMPEQW, historyBits, Into(VPAND, historyBits, Into(VPBROADCASTW, history)))
	rightCosts := Into(VBROADCASTI128, tables.Offset(flagCosts))
	wrongCosts := Into(VBROADCASTI128, tables.Offset(flagCosts+16))
	lowHalves, zero := DoubleWords("lowHalves", 0xFFFF), Zeros()
	const inOrder = U8(0b11_01_10_00) // packing interleaves its sources

	XORL(at.As32(), at.As32())
	Label("price")
	first := Into(VMOVDQU, tables.Offset(runSums).Idx(at, 4))
	second := Into(VMOVDQU, tables.Offset(runSums+32).Idx(at, 4))
	saved := Into(VPERMQ, inOrder, Into(VPACKUSDW, Into(VPAND, lowHalves, second), Into(VPAND, lowHalves, first)))
	differences := Into(VPERMQ, inOrder, Into(VPACKUSDW, Into(VPSRLD, U8(16), second), Into(VPSRLD, U8(16), first)))
	wrong := Into(VPCMPEQW, zero, Into(VPCMPEQW, zero, differences))
	past := negatedHistory(wrong, before)
	bothBytes := Into(VPADDW, Words("nextByte", 0x0100), Into(VPMULLW, Words("toOffsets", 1<<16-0x0202), past))
	ifWrong := Into(VPSUBW, saved, Into(VPSHUFB, bothBytes, wrongCosts))
	cost := Into(VPBLENDVB, wrong, ifWrong, Into(VPSHUFB, bothBytes, rightCosts))
	cost = Into(VPSRLW, U8(5), Into(VPADDW, Words("roundUp", 31), cost))
	after := Into(VPABSW, Into(VPADDW, wrong, Into(VPADDW, past, past)))
	packed := Into(VPERMQ, inOrder, Into(VPACKUSWB, after, cost))
	VMOVDQU(packed.AsX(), tables.Offset(runCosts).Idx(at, 1))
	VEXTRACTI128(U8(1), packed, tables.Offset(histories).Idx(at, 1))
	ADDQ(U8(lanes), at)
	CMPQ(at, n)
	JL(LabelRef("price"))
	VZEROUPPER()
	RET()
}
