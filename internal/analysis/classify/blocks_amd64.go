//go:build !purego

package classify

import "golang.org/x/sys/cpu"

//go:generate go run ./asmgen -pkg classify -out loops_amd64.s -stubs loops_amd64.go

func scoreBlock(blocks []block, terms []term, scores *block) {
	if !cpu.X86.HasAVX2 {
		scoreBlockGo(blocks, terms, scores)
		return
	}
	scoreBlockAVX2(&blocks[0][0], &terms[0].at, len(terms), &scores[0])
}

func addBlock(blocks []block, terms []term, steps *block) {
	if !cpu.X86.HasAVX2 {
		addBlockGo(blocks, terms, steps)
		return
	}
	addBlockAVX2(&blocks[0][0], &terms[0].at, len(terms), &steps[0])
}
