//go:build !purego

#include "textflag.h"

// func lines(start unsafe.Pointer, bytes int)
TEXT ·lines(SB), NOSPLIT, $0-16
	MOVQ start+0(FP), AX
	MOVQ bytes+8(FP), CX

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	SUBQ       $64, CX
	JGE        line
	RET

// func elements(table unsafe.Pointer, elementBytes uintptr, indexes unsafe.Pointer, indexBytes uintptr, count int)
TEXT ·elements(SB), NOSPLIT, $0-40
	MOVQ  table+0(FP), AX
	MOVQ  elementBytes+8(FP), BX
	MOVQ  indexes+16(FP), SI
	MOVQ  indexBytes+24(FP), DI
	MOVQ  count+32(FP), CX
	TESTQ CX, CX
	JZ    done

element:
	MOVL       (SI), DX
	IMULQ      BX, DX
	PREFETCHT0 (AX)(DX*1)
	ADDQ       DI, SI
	DECQ       CX
	JNZ        element

done:
	RET
