//go:build !purego

package sketch

import "golang.org/x/sys/cpu"

//go:generate go run ./asmgen -pkg sketch -out loops_amd64.s -stubs loops_amd64.go

func choose(masks []uint32, data []byte, k int, limit uint32) int {
	kmers := len(data) - k + 1
	if !cpu.X86.HasAVX2 || kmers < maskKmers {
		return chooseGo(masks, data, k, limit)
	}
	near, far := wordOffsets(k)
	whole, rest := kmers/maskKmers, kmers%maskKmers
	chooseAVX2(&masks[:whole][0], &data[0], whole, near, far, limit)
	if rest == 0 {
		return whole
	}
	// The last mask is taken from the last k-mers, of which it keeps the new ones.
	chooseAVX2(&masks[whole], &data[kmers-maskKmers], 1, near, far, limit)
	masks[whole] >>= maskKmers - rest
	return whole + 1
}
