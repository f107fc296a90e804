//go:build !amd64 || purego

package classify

func scoreBlock(blocks []block, terms []term, scores *block) { scoreBlockGo(blocks, terms, scores) }

func addBlock(blocks []block, terms []term, steps *block) { addBlockGo(blocks, terms, steps) }
