package search

import (
	"bytes"
	"hash/maphash"
)

// CountShared returns how many of queries stand in corpus at least the given number of times.
func CountShared(queries, corpus [][]byte, times int) int {
	type content struct {
		data          []byte
		asked, stands int
	}
	seed, lengths, contents := maphash.MakeSeed(), map[int]bool{}, map[uint64]*content{}
	for _, query := range queries {
		hash := maphash.Bytes(seed, query)
		if contents[hash] == nil {
			contents[hash] = &content{data: query}
		}
		contents[hash].asked++
		lengths[len(query)] = true
	}
	shared := 0
	for _, data := range corpus {
		if !lengths[len(data)] {
			continue
		}
		if found := contents[maphash.Bytes(seed, data)]; found != nil && bytes.Equal(found.data, data) {
			found.stands++
			if found.stands == times {
				shared += found.asked
			}
		}
	}
	return shared
}
