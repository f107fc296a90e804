// Command asmgen writes the amd64 form of bzlib's move-to-front ranking.
//
// A list must be searched, which takes branches that no processor predicts. So this keeps each byte's rank instead, and
// a move adds one to all the ranks below that of the byte. A further vector has the ranks of the next batch of runs,
// which spares each move a look-up. Ranks are less 128, because the processor compares bytes as signed.
package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"
)

const batchRuns, runBytes, vectorBytes = 16, 4, 32

func main() {
	ConstraintExpr("!purego")
	TEXT("moveToFrontAVX2", NOSPLIT, "func(runs *uint32, batches int, ranks *[256]int8)")
	Doc("moveToFrontAVX2 replaces the lowest byte of each run, in batches of 16, by its rank. ranks are less 128.")
	Pragma("noescape")
	runs := Mem{Base: Load(Param("runs"), GP64())}
	batches, ranks := Load(Param("batches"), GP64()), Load(Param("ranks"), GP64())
	scratch := AllocLocal(3 * batchRuns)
	bytes, batchRanks, found := scratch, scratch.Offset(batchRuns), scratch.Offset(2*batchRuns)
	front, minusOne := YMM(), YMM()
	VPBROADCASTB(ConstData("front", U8(0x80)), front)
	VPCMPEQB(front, front, minusOne)

	Label("batch")
	for i := range batchRuns {
		b, rank := GP64(), GP64()
		MOVBQZX(runs.Offset(runBytes*i), b)
		MOVBQZX(Mem{Base: ranks, Index: b, Scale: 1}, rank)
		MOVB(b.As8(), bytes.Offset(i))
		MOVB(rank.As8(), batchRanks.Offset(i))
	}
	var all [256 / vectorBytes]reg.VecVirtual
	for i := range all {
		all[i] = YMM()
		VMOVDQU(Mem{Base: ranks, Disp: vectorBytes * i}, all[i])
	}
	batch, lane, step := YMM(), YMM(), GP64()
	VBROADCASTI128(batchRanks, batch)
	VPXOR(lane, lane, lane)
	XORQ(step, step)

	Label("move")
	rank, moved := YMM(), YMM()
	VPSHUFB(lane, batch, rank)
	VPCMPEQB(rank, batch, moved)
	raiseBelow(rank, batch)
	VPBLENDVB(moved, front, batch, batch)
	for _, part := range all {
		raiseBelow(rank, part)
	}
	VPEXTRB(U8(0), rank.AsX(), found.Idx(step, 1))
	VPSUBB(minusOne, lane, lane)
	INCQ(step)
	CMPQ(step, U8(batchRuns))
	JNE(LabelRef("move"))

	Comment("Only the batch has the right ranks for the bytes that moved.")
	for i, part := range all {
		VMOVDQU(part, Mem{Base: ranks, Disp: vectorBytes * i})
	}
	VMOVDQU(batch.AsX(), batchRanks)
	for i := range batchRuns {
		b, value := GP64(), GP64()
		MOVBQZX(bytes.Offset(i), b)
		MOVBQZX(batchRanks.Offset(i), value)
		MOVB(value.As8(), Mem{Base: ranks, Index: b, Scale: 1})
		MOVBQZX(found.Offset(i), value)
		XORL(U32(0x80), value.As32())
		MOVB(value.As8(), runs.Offset(runBytes*i))
	}
	ADDQ(U8(runBytes*batchRuns), runs.Base)
	DECQ(batches)
	JNZ(LabelRef("batch"))
	VZEROUPPER()
	RET()
	Generate()
}

// raiseBelow adds one to each of ranks that is less than rank.
func raiseBelow(rank, ranks reg.VecVirtual) {
	below := YMM()
	VPCMPGTB(ranks, rank, below)
	VPSUBB(below, ranks, ranks)
}
