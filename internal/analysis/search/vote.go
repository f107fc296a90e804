package search

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
)

// Vote returns the commonest label among neighbours, which are in order, and each label's count. Of labels with equal
// counts, the one that has the nearest neighbour wins.
func Vote(neighbors []Neighbor) (string, map[string]int) {
	votes := map[string]int{}
	for _, neighbor := range neighbors {
		if neighbor.Label != "" {
			votes[neighbor.Label]++
		}
	}
	winner := ""
	for _, neighbor := range neighbors {
		if votes[neighbor.Label] > votes[winner] {
			winner = neighbor.Label
		}
	}
	return winner, votes
}

// Grade returns the accuracy and the confusion table over the queries that have labels, or nil where none has.
func Grade(results []Query) (*float64, []Confusion) {
	counts := map[Confusion]int{}
	right, labelled := 0, 0
	for _, result := range results {
		if result.Expected == "" {
			continue
		}
		labelled++
		counts[Confusion{Expected: result.Expected, Predicted: result.Label}]++
		if result.Label == result.Expected {
			right++
		}
	}
	if labelled == 0 {
		return nil, nil
	}
	var table []Confusion
	for cell, count := range counts {
		cell.Count = count
		table = append(table, cell)
	}
	slices.SortFunc(table, func(a, b Confusion) int {
		return cmp.Or(strings.Compare(a.Expected, b.Expected), strings.Compare(a.Predicted, b.Predicted))
	})
	return new(float64(right) / float64(labelled)), table
}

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
			if found.stands++; found.stands == times {
				shared += found.asked
			}
		}
	}
	return shared
}
