package sweep

import (
	"bytes"
	"math"
	"math/rand/v2"
)

// NearCopyShare is the share of changed bytes in a near-copy that the request did not describe.
const NearCopyShare = 0.001

// EditCount returns how many bytes NearCopy changes: at least one, where there is one and the share is not 0.
func EditCount(size int, share float64) int {
	return min(size, int(math.Ceil(float64(size)*share)))
}

// NearCopy returns data with a share of its bytes replaced by others of its bytes. Each edit falls in a stretch of its
// own, so that every prefix has its share too.
func NearCopy(data []byte, share float64, seed uint64) []byte {
	const tries = 32
	random := rand.New(rand.NewPCG(seed, 0))
	edited, edits := bytes.Clone(data), EditCount(len(data), share)
	for i := range edits {
		from, to := i*len(data)/edits, (i+1)*len(data)/edits
		at := from + random.IntN(to-from)
		edited[at] ^= 1 // stands where the data has hardly any other byte
		for range tries {
			if other := data[random.IntN(len(data))]; other != data[at] {
				edited[at] = other
				break
			}
		}
	}
	return edited
}
