package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

//go:embed minhash.py
var minHashScript string

type groupsCommand struct {
	Texts   string   `type:"existingfile" help:"Real texts, one a line after any tab. Most sections need them."`
	Genomes string   `type:"existingdir" help:"A folder of FASTA files, each a genome."`
	Python  string   `default:"python3" help:"An interpreter that has the module datasketch."`
	Only    []string `help:"Some of: minhash, recall, garbled, search, million, dense, essays, genomes, executables."`
}

func (cmd *groupsCommand) Run(l *lab) error {
	with := func(run func(*lab)) func() { return func() { run(l) } }
	return l.runSections(cmd.Only,
		section{"minhash", with(cmd.againstMinHash)}, section{"recall", with(cmd.recall)},
		section{"garbled", with(cmd.garbled)}, section{"search", with(cmd.searchUnderThreshold)},
		section{"million", with(cmd.million)}, section{"dense", l.densePairs},
		section{"essays", with(cmd.essays)}, section{"genomes", with(cmd.genomes)},
		section{"executables", l.executables})
}

func (cmd *groupsCommand) texts() (texts []string) {
	expect(cmd.Texts != "", "this section needs --texts")
	for line := range strings.Lines(string(must(os.ReadFile(cmd.Texts)))) {
		texts = append(texts, strings.TrimSpace(line[strings.LastIndexByte(line, '\t')+1:]))
	}
	return texts
}

// pairSet holds pairs of items by their numbers, the lower first.
type pairSet map[[2]int]bool

func (s pairSet) add(a, b int) { s[[2]int{min(a, b), max(a, b)}] = true }

// shareIn returns the share of the pairs that another set has too.
func (s pairSet) shareIn(other pairSet) string {
	count := 0
	for pair := range s {
		if other[pair] {
			count++
		}
	}
	return percent(count, len(s))
}

func percent(part, whole int) string { return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(whole)) }

func pairsOf(result api.Groups) pairSet {
	pairs := pairSet{}
	for _, pair := range result.Pairs {
		pairs.add(must(strconv.Atoi(pair.X)), must(strconv.Atoi(pair.Y)))
	}
	return pairs
}

// reworded returns a copy of a text in which a share of the words are drawn anew.
func reworded(random *rand.Rand, text string, share float64, vocabulary []string) string {
	words := strings.Fields(text)
	for i := range words {
		if random.Float64() < share {
			words[i] = vocabulary[random.IntN(len(vocabulary))]
		}
	}
	return strings.Join(words, " ")
}

// planted returns texts of random words. A third end in one of five footers, and one in 50 is another with 1 to 10% of
// its words changed.
func (cmd *groupsCommand) planted(count, words int) (texts []string, pairs pairSet) {
	random, vocabulary := rand.New(rand.NewPCG(1, 1)), strings.Fields(strings.Join(cmd.texts(), " "))
	draw := func(words int) string { return reworded(random, strings.Repeat("- ", words), 1, vocabulary) }
	footers := []string{draw(25), draw(25), draw(25), draw(25), draw(25)}
	texts, pairs = make([]string, count), pairSet{}
	for i := range texts {
		texts[i] = draw(words)
		if i%3 == 0 {
			texts[i] += " " + footers[random.IntN(len(footers))]
		}
	}
	order := random.Perm(count)
	for i := range count / 50 {
		source, target := order[2*i], order[2*i+1]
		texts[target] = reworded(random, texts[source], 0.01+0.09*random.Float64(), vocabulary)
		pairs.add(source, target)
	}
	return texts, pairs
}

// jsonLines returns texts as one upload, in which they are named by their numbers, from first.
func jsonLines(texts []string, first int) rig.Body {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	for i, text := range texts {
		check(encoder.Encode(map[string]string{"name": strconv.Itoa(first + i), "text": text}))
	}
	return rig.Form(rig.File{Part: "files", Name: "texts.jsonl", Data: file.Bytes()})
}

// groupsOf returns the result of one call, and the server's CPU time.
func groupsOf(server *rig.Process, query string, body rig.Body) (api.Groups, time.Duration) {
	before := server.CPU()
	result := must(rig.Decode[api.Groups](server.Post("/v1/groups?"+query, body)))
	return result, server.CPU() - before
}

func (cmd *groupsCommand) againstMinHash(l *lab) {
	header("Texts", "Ours", "Found", "datasketch", "Found", "Ours is")
	for _, count := range []int{10_000, 100_000} {
		texts, wanted := cmd.planted(count, 150)
		result, ours := groupsOf(l.start(), "", jsonLines(texts, 0))
		peer := exec.Command(cmd.Python, "-c", minHashScript)
		peer.Stdin, peer.Stderr = strings.NewReader(strings.Join(texts, "\n")), os.Stderr
		theirs := must(rig.Decode[struct {
			Seconds float64
			Pairs   [][2]int
		}](peer.Output()))
		found, took := pairSet{}, time.Duration(theirs.Seconds*float64(time.Second))
		for _, pair := range theirs.Pairs {
			found.add(pair[0], pair[1])
		}
		row(count, ours, wanted.shareIn(pairsOf(result)), took, wanted.shareIn(found), ratio(took, ours))
	}
}

// recall holds the index to the pairs that measuring all of them finds.
func (cmd *groupsCommand) recall(l *lab) {
	server, thresholds := l.start(), []float64{0.3, 0.5, 0.6, 0.7}
	header("Items", "Threshold", "Pairs", "The index finds", "It measures", "Its time", "All pairs' time")
	for _, set := range []struct {
		name string
		body rig.Body
	}{
		{"The texts", jsonLines(cmd.texts(), 0)},
		{"Files of Go's source", numbered(goSourceFiles(2000))},
	} {
		all, slow := groupsOf(server, "exhaustive=true&max_pairs=1000000&threshold=0.7", set.body)
		for _, threshold := range thresholds {
			var within api.Groups
			for _, pair := range all.Pairs {
				if pair.NCD <= threshold {
					within.Pairs = append(within.Pairs, pair)
				}
			}
			query := fmt.Sprint("exhaustive=false&max_pairs=1000000&threshold=", threshold)
			indexed, quick := groupsOf(server, query, set.body)
			row(fmt.Sprintf("%s, %d", set.name, all.Items), threshold, len(within.Pairs),
				pairsOf(within).shareIn(pairsOf(indexed)),
				percent(int(indexed.PairsMeasured), int(all.PairsMeasured)), quick, slow)
		}
	}
}

// garbled shows where the index gives out: on copies whose changes are spread so evenly that few strings survive.
func (cmd *groupsCommand) garbled(l *lab) {
	server := l.start()
	texts, _ := cmd.planted(300, 150)
	header("Wrong letters", "Copies of 1 kB within 0.5", "The index finds")
	for _, oneIn := range []int{20, 10, 7, 5} {
		var contents [][]byte
		for i, text := range texts {
			contents = append(contents, []byte(text), testkit.Edited(i, []byte(text), oneIn))
		}
		all, _ := groupsOf(server, "exhaustive=true", numbered(contents))
		indexed, _ := groupsOf(server, "exhaustive=false", numbered(contents))
		row(fmt.Sprint("One in ", oneIn), len(all.Pairs), pairsOf(all).shareIn(pairsOf(indexed)))
	}
}

func numbered(contents [][]byte) rig.Body {
	files := make([]rig.File, len(contents))
	for i, content := range contents {
		files[i] = rig.File{Part: "files", Name: strconv.Itoa(i), Data: content}
	}
	return rig.Form(files...)
}

// goSourceFiles returns the first files of Go's source tree that have under 20 kB.
func goSourceFiles(count int) (files [][]byte) {
	for file := range bytes.SplitSeq(sourceCode(80e6), []byte("// Copyright 20")) {
		if len(file) > 0 && len(file) < 20_000 && len(files) < count {
			files = append(files, file)
		}
	}
	return files
}

func importTexts(server *rig.Process, corpus string, texts []string) {
	const batch = 100_000
	for first := 0; first < len(texts); first += batch {
		must(server.Post("/v1/corpora/"+corpus+"/import", jsonLines(texts[first:min(first+batch, len(texts))], first)))
	}
}

func (cmd *groupsCommand) searchUnderThreshold(l *lab) {
	server := l.start()
	texts, _ := cmd.planted(100_001, 150)
	importTexts(server, "all", texts[:100_000])
	query := rig.Form(rig.File{Part: "files", Name: "query", Data: []byte(texts[7][20:])})
	each := func(options string, times int) time.Duration {
		before := server.CPU()
		for range times {
			must(server.Post("/v1/search?corpus=all&k=2"+options, query))
		}
		return (server.CPU() - before) / time.Duration(times)
	}
	header("One query in 100,000 stored texts", "CPU time")
	row("Under a threshold, the first", each("&threshold=0.5", 1))
	warm := each("&threshold=0.5", 1000)
	row("The next ones", warm)
	each("", 1)
	scan := each("", 3)
	row("A full scan, warm", scan)
	row("The full scan over the index", ratio(scan, warm))
	must(server.Post("/v1/corpora/all/import", jsonLines(texts[100_000:], 100_000)))
	row("Under a threshold, the first after a change", each("&threshold=0.5", 1))
}

func (cmd *groupsCommand) million(l *lab) {
	folder := l.newFolder()
	texts, wanted := cmd.planted(1_000_000, 165)
	importer := l.startIn(folder)
	importTexts(importer, "all", texts)
	check(importer.Stop())

	server := l.startIn(folder)
	var result api.Groups
	took := once(func() {
		job := must(server.Submit("/v1/groups?corpus=all", rig.Body{}))
		result = must(rig.Decode[api.Groups](server.Await(job)))
	})
	header("Stored texts of 1 kB, as a job", "Time", "CPU time", "Peak memory", "Found")
	row(result.Items, took, server.CPU(), megabytes(server.PeakBytes()), wanted.shareIn(pairsOf(result)))
}

// densePairs shows how the work grows among texts whose close pairs grow faster than they do.
func (l *lab) densePairs() {
	header("Comments", "Pairs found", "Pairs measured", "CPU time")
	for _, count := range []int{9_000, 90_000} {
		server, body := l.start(), rig.Form(rig.File{Part: "files", Name: "texts.csv", Data: table(tinyTexts(count))})
		result, took := groupsOf(server, "", body)
		for range 2 {
			_, again := groupsOf(server, "", body)
			took = min(took, again)
		}
		row(count, result.PairsFound, result.PairsMeasured, took)
	}
}
