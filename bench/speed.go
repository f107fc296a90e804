package main

import (
	"bytes"
	"fmt"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

type speedCommand struct {
	Data   []string `arg:"" optional:"" type:"existingdir" help:"Folders of your own files, each timed as a matrix."`
	Python string   `default:"python3" help:"The interpreter for the peers, with zstandard and pyppmd."`
	Only   []string `help:"Some of: peers, codecs, shapes, interfaces, files, formats, growth, latency."`
}

func (cmd *speedCommand) Run(l *lab) error {
	return l.runSections(
		cmd.Only,
		section{
			"peers",
			func() { cmd.againstPeers(l) },
		},
		section{"codecs", l.everyCodec},
		section{"shapes", l.everyShape},
		section{"interfaces", l.everyInterface},
		section{"files", func() { cmd.everyFileKind(l) }},
		section{"formats", l.everyFormat},
		section{"growth", l.growth},
		section{"latency", l.latency},
	)
}

// eachCodec prints a table with a row for each codec at its best level, and the wall time of each work.
func (l *lab) eachCodec(titles []any, works []work) {
	server := l.start()
	header(append([]any{"Codec"}, titles...)...)
	for _, codec := range must(rig.Decode[api.CodecList](server.Get("/v1/codecs"))).Codecs {
		cells := []any{codec.Name}
		for _, w := range works {
			cells = append(cells, wall(w.with("codec="+codec.Name).overHTTP(server)))
		}
		row(cells...)
	}
}

func (l *lab) everyCodec() {
	var mixed [][]byte
	for _, k := range kinds {
		mixed = append(mixed, pieces(k.make(40_000), 4)...)
	}
	texts := tinyTexts(1010)
	l.eachCodec(
		[]any{"Pair, 10 kB", "Sweep, 100 kB", "Audit, 20 of 10 kB", "Matrix", "Tree", "Search, 10 in 1,000"},
		[]work{
			{
				kind:   "ncd",
				inputs: mixed[:2],
			},
			{kind: "sweep", inputs: [][]byte{logs(100_000)}},
			{kind: "audit", inputs: mixed},
			{
				kind:   "matrix",
				inputs: mixed,
			},
			{kind: "tree", inputs: mixed},
			{kind: "search", inputs: texts[1000:], corpus: texts[:1000]},
		},
	)
}

// everyShape looks for data that costs a codec far more than text does.
func (l *lab) everyShape() {
	const size = 500_000
	shapes := append([]kind{
		{"one run", func(n int) []byte { return make([]byte, n) }},
		{"period 7", func(n int) []byte { return bytes.Repeat([]byte("drdobbs"), n/7) }},
		{"DNA", func(n int) []byte { return testkit.DNA(1, n) }},
	}, kinds...)
	var titles []any
	var works []work
	for _, shape := range shapes {
		titles, works = append(
			titles,
			shape.name,
		), append(
			works,
			work{kind: "ncd", inputs: nearCopies(shape.make(size))},
		)
	}
	fmt.Print("Near-copies of 500 kB.\n\n")
	l.eachCodec(titles, works)
}

// everyFormat fetches a finished job's result, so that its time is that of reading and writing it.
func (l *lab) everyFormat() {
	server, texts := l.start(), tinyTexts(1000)
	header("Result", "A direct call", "Format", "Writing", "Size")
	for _, result := range []struct {
		work
		formats []string
	}{
		{work{kind: "matrix", inputs: texts}, []string{"json", "csv", "phylip", "nexus", "complearn", "npy", "svg"}},
		{work{kind: "tree", inputs: texts}, []string{"json", "newick", "dot", "nexus", "svg"}},
		{work{kind: "search", corpus: texts}, []string{"json", "csv"}},
		{work{kind: "sweep", inputs: pieces(logs(2e6), 20)}, []string{"json", "csv", "svg", "html"}},
		{work{kind: "audit", inputs: pieces(logs(2e6), 20)}, []string{"json", "html"}},
	} {
		job := must(server.Submit(result.path(), rig.Form(result.files()...)))
		must(server.Await(job))
		title, computing := fmt.Sprintf("%s of %d", result.kind, len(result.files())), wall(result.overHTTP(server))
		for _, format := range result.formats {
			var size int
			writing := wall(func() { size = len(must(server.Get(job + "/result?format=" + format))) })
			row(title, computing, format, writing, fmt.Sprintf("%d kB", size/1000))
		}
	}
}

func (l *lab) latency() {
	server, small := l.start(), pieces(sourceCode(100_000), 2)
	header("Call", "Median")
	pair := work{kind: "ncd", inputs: [][]byte{small[0][:1000], small[1][:1000]}}.overHTTP(server)
	var times []time.Duration
	for range 2000 {
		times = append(times, once(pair))
	}
	row("A pair of 1 kB over HTTP", percentile(times, 50))
	row("`ncdserver ncd` on 50 kB each, start to exit", wall(work{kind: "ncd", inputs: small}.asCommand(l)))
	texts := tinyTexts(100_001)
	must(server.Post("/v1/corpora/c/import", rig.Form(rig.File{Part: "files", Name: "t.csv", Data: table(texts[1:])})))
	query := work{kind: "search", query: "corpus=c", inputs: texts[:1]}.overHTTP(server)
	row("One query in 100,000 stored texts, cold", once(query))
	row("The same, warm", wall(query))
	matrix, oneCore := work{kind: "matrix", inputs: pieces(sourceCode(3e6), 200)}, l.start("--workers=1")
	row("A matrix on all cores over one core", ratio(wall(matrix.overHTTP(oneCore)), wall(matrix.overHTTP(server))))
}
