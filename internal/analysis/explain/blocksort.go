package explain

import "slices"

// BlockSort codes each block by sorting its rotations, moving to front, and a Huffman code, as in Figures 2 to 7.
func BlockSort(text []rune, block int) (blocks []SortedBlock, bits int) {
	for piece := range slices.Chunk(text, block) {
		sorted := sortBlock(piece)
		blocks, bits = append(blocks, sorted), bits+sorted.Bits
	}
	return blocks, bits
}

func sortBlock(text []rune) SortedBlock {
	block := SortedBlock{Text: string(text)}
	for i := range text {
		block.Rotations = append(block.Rotations, string(text[i:])+string(text[:i]))
	}
	block.Sorted = slices.Sorted(slices.Values(block.Rotations))
	list := slices.Compact(slices.Sorted(slices.Values(text)))
	block.Alphabet = string(list)
	counts := make([]int, len(list))
	for _, rotation := range block.Sorted {
		last := []rune(rotation)[len(text)-1]
		rank := slices.Index(list, last)
		list = slices.Insert(slices.Delete(list, rank, rank+1), 0, last)
		block.LastColumn += string(last)
		block.MoveToFront = append(block.MoveToFront, rank)
		counts[rank]++
	}
	block.Codes = huffman(counts)
	for _, code := range block.Codes {
		block.Bits += code.Count * len(code.Code)
	}
	return block
}

// huffman returns an optimal code for the ranks that occur. A lone rank still takes a bit.
func huffman(counts []int) []HuffmanCode {
	type subtree struct {
		weight int
		leaves []int
	}
	var codes []HuffmanCode
	var forest []subtree
	for rank, count := range counts {
		if count > 0 {
			forest = append(forest, subtree{count, []int{len(codes)}})
			codes = append(codes, HuffmanCode{Rank: rank, Count: count})
		}
	}
	if len(codes) == 1 {
		codes[0].Code = "0"
	}
	for len(forest) > 1 {
		slices.SortStableFunc(forest, func(a, b subtree) int { return a.weight - b.weight })
		for side, bit := range []string{"0", "1"} {
			for _, leaf := range forest[side].leaves {
				codes[leaf].Code = bit + codes[leaf].Code
			}
		}
		forest = append(forest[2:],
			subtree{forest[0].weight + forest[1].weight, slices.Concat(forest[0].leaves, forest[1].leaves)})
	}
	return codes
}
