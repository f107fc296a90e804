package bzlib

import (
	"slices"
	"testing"
)

func BenchmarkStages(b *testing.B) {
	for _, shape := range shapes[:3] {
		var w workspace
		data := shape.make(1, 500_000)
		text := slices.Clone(w.pack(data, nil, noLimit).text)
		source := &sortedText{text, slices.Clone(w.sorter.sort(text))}
		column := slices.Clone(w.columnOf(source.order))
		symbols, used := new(ranker).rank(column, 1)
		for _, stage := range []struct {
			name string
			run  func()
		}{
			{"pack", func() { w.pack(data, nil, noLimit) }},
			{"sort", func() { w.sorter.sort(text) }},
			{"derive", func() { w.lastColumn(text[:len(text)-1], []stretch{{source: source}}) }},
			{"rank", func() { w.ranker.rank(column, 1) }},
			{"tables", func() { w.tables.bits(symbols, len(used)+2) }},
		} {
			b.Run(shape.name+"/"+stage.name, func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					stage.run()
				}
			})
		}
	}
}
