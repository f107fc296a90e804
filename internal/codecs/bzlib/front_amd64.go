//go:build !purego

package bzlib

import (
	"math"

	"golang.org/x/sys/cpu"
)

//go:generate go run ./asmgen -pkg bzlib -out moves_amd64.s -stubs moves_amd64.go

func moveToFront(runs []uint32, used []byte) {
	if !cpu.X86.HasAVX2 {
		moveToFrontGo(runs, used)
		return
	}
	var ranks [256]int8
	for rank, b := range used {
		ranks[b] = int8(rank + math.MinInt8)
	}
	const batchRuns = 16
	whole := len(runs) &^ (batchRuns - 1)
	if whole > 0 {
		moveToFrontAVX2(&runs[0], whole/batchRuns, &ranks)
	}
	var last [batchRuns]uint32
	copy(last[:], runs[whole:])
	moveToFrontAVX2(&last[0], 1, &ranks)
	copy(runs[whole:], last[:])
}
