package groups

import (
	"bytes"
	"context"
	"hash/maphash"
)

// equals knows which items have the same content, on each side of a join.
type equals struct {
	// first is the first item that has each item's content.
	first []int32
	// copies lists the others, by the first.
	copies map[int32][]int32
}

func findEquals(r Request) (equals, error) {
	hashes, seed := make([]uint64, len(r.Contents)), maphash.MakeSeed()
	length := func(item int) int { return len(r.Contents[item]) }
	err := eachRun(r.Runner, len(r.Contents), length, func(ctx context.Context, from, to int) error {
		for item := from; item < to; item++ {
			hashes[item] = maphash.Bytes(seed, r.Contents[item])
		}
		return ctx.Err()
	})
	if err != nil {
		return equals{}, err
	}
	e := equals{first: make([]int32, len(r.Contents)), copies: map[int32][]int32{}}
	rows := len(r.Contents) - r.Against
	e.match(r.Contents, hashes, 0, rows)
	e.match(r.Contents, hashes, rows, len(r.Contents))
	return e, nil
}

// match finds the equal items of one side.
func (e equals) match(contents [][]byte, hashes []uint64, from, to int) {
	seen := make(map[uint64]int32, to-from)
	for item := int32(from); item < int32(to); item++ {
		for hash := hashes[item]; ; hash++ {
			first, found := seen[hash]
			if !found {
				seen[hash], e.first[item] = item, item
				break
			}
			if bytes.Equal(contents[first], contents[item]) {
				e.first[item], e.copies[first] = first, append(e.copies[first], item)
				break
			}
		}
	}
}

// firsts returns the items of a range that are the first with their content.
func (e equals) firsts(from, to int) []int32 {
	firsts := make([]int32, 0, to-from)
	for item := int32(from); item < int32(to); item++ {
		if e.first[item] == item {
			firsts = append(firsts, item)
		}
	}
	return firsts
}

func (e equals) hasCopies(item int32) bool { return len(e.copies[item]) > 0 }
