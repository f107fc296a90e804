package main

import (
	_ "embed"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed peers.py
var peersScript string

// rival is a codec of ours, and a C compressor that people use for the same job.
type rival struct{ codec, peer string }

var exactRivals = []rival{{"zlib", "zlib"}, {"bzlib", "libbz2"}, {"ppmz", "PPMd"}}

// peerTime returns false where the peer is not installed.
func (cmd *speedCommand) peerTime(peer, job, inputs, corpus string) (time.Duration, bool) {
	script := exec.Command(cmd.Python, "-c", peersScript, peer, job, inputs, corpus)
	output, err := script.CombinedOutput()
	if script.ProcessState.ExitCode() == 3 {
		return 0, false
	}
	expect(err == nil, "%s: %v: %s", peer, err, output)
	return must(time.ParseDuration(strings.TrimSpace(string(output)) + "s")), true
}

// againstPeers prints each peer's CPU time over ours.
func (cmd *speedCommand) againstPeers(l *lab) {
	server := l.start()
	race := func(rivals []rival, name string, w work) {
		cells, inputs, corpus := []any{name}, l.writeFolder(w.inputs), l.writeFolder(w.corpus)
		for _, r := range rivals {
			ours := w.with("codec=" + r.codec)
			if w.kind == "search" && r.codec != "mix" {
				ours = ours.with("formula=classic") // as gzip-kNN
			}
			cell := "not installed"
			if theirs, installed := cmd.peerTime(r.peer, w.kind, inputs, corpus); installed {
				cell = ratio(theirs, cpu(server, ours.overHTTP(server)))
			}
			cells = append(cells, cell)
		}
		row(cells...)
	}
	table := func(title string, rivals []rival, rows func(race func(string, work))) {
		cells := []any{title}
		for _, r := range rivals {
			cells = append(cells, fmt.Sprintf("`%s`, %s", r.codec, r.peer))
		}
		header(cells...)
		rows(func(name string, w work) { race(rivals, name, w) })
		fmt.Println()
	}
	all := append([]rival{{"mix", "zstd -3"}, {"mix", "zlib"}}, exactRivals...)
	table("Matrix", all, func(race func(string, work)) {
		for _, folder := range cmd.Data {
			race(filepath.Base(folder), work{kind: "matrix", inputs: readFolder(folder)})
		}
		for _, k := range kinds {
			race(k.name+", 40 of 10 kB", work{kind: "matrix", inputs: pieces(k.make(400_000), 40)})
		}
		race("tiny texts, 300", work{kind: "matrix", inputs: tinyTexts(300)})
		race("source code, 6 of 1 MB", work{kind: "matrix", inputs: pieces(sourceCode(6e6), 6)})
	})
	table("Search", all, func(race func(string, work)) {
		texts, sources := tinyTexts(5050), pieces(sourceCode(2020*1000), 2020)
		race("tiny texts, 50 in 5,000", work{kind: "search", inputs: texts[5000:], corpus: texts[:5000]})
		race("source code, 20 in 2,000 of 1 kB", work{kind: "search", inputs: sources[2000:], corpus: sources[:2000]})
	})
	table("Sweep of 300 kB", all, func(race func(string, work)) {
		for _, k := range kinds {
			race(k.name, work{kind: "sweep", inputs: [][]byte{k.make(300_000)}})
		}
	})
	table("Pair of 100 kB each", all, func(race func(string, work)) {
		for _, k := range kinds {
			race(k.name, work{kind: "ncd", inputs: pieces(k.make(200_000), 2)})
		}
	})
	table("Pair of 30 MB each", []rival{{"mix", "zstd -3 --long"}}, func(race func(string, work)) {
		for _, k := range kinds {
			data := k.make(60e6)
			race(k.name+", near-copies", work{kind: "ncd", inputs: nearCopies(data[:30e6])})
			race(k.name+", two halves", work{kind: "ncd", inputs: pieces(data, 2)})
		}
	})
}
