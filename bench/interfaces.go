package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

type namedWork struct {
	name string
	work
}

// everyInterface times each computation, on a small and on a large input.
func (l *lab) everyInterface() {
	texts, genome := tinyTexts(50_000), testkit.DNA(1, 5e6)
	strains := [][]byte{genome, testkit.Assembled(testkit.Mutated(1, genome, 0.03, testkit.Bases), 50_000)}
	rows := func(from, to int) [][]byte { return [][]byte{table(texts[from:to])} }
	l.throughEachInterface([]namedWork{
		{"Pair, 100 kB", work{kind: "ncd", inputs: pieces(sourceCode(200_000), 2)}},
		{"Pair, 30 MB near-copies", work{kind: "ncd", inputs: nearCopies(logs(30e6))}},
		{"Pair, 1 MB, `ppmz`", work{kind: "ncd", query: "codec=ppmz", inputs: pieces(sourceCode(2e6), 2)}},
		{"Overlap, 100 kB", work{kind: "overlap", inputs: pieces(sourceCode(200_000), 2)}},
		{"Overlap, 5 MB genomes", work{kind: "overlap", inputs: strains}},
		{"Sweep, 4 of 4 MB", work{kind: "sweep", inputs: pieces(sourceCode(16e6), 4)}},
		{"Audit, 24 of 250 kB", work{kind: "audit", inputs: pieces(sourceCode(6e6), 24)}},
		{"Matrix, 200 of 10 kB", work{kind: "matrix", inputs: pieces(sourceCode(2e6), 200)}},
		{"Matrix, 1,500 tiny texts", work{kind: "matrix", inputs: texts[:1500]}},
		{"Tree, 300 of 5 kB", work{kind: "tree", inputs: pieces(protein(15e5), 300)}},
		{"Search, 300 in 10,000", work{kind: "search", inputs: texts[10_000:10_300], corpus: texts[:10_000]}},
		{"Groups, 100 of 10 kB", work{kind: "groups", inputs: pieces(sourceCode(1e6), 100)}},
		{"Groups, 50,000 tiny texts", work{kind: "groups", query: "delimiter=,", inputs: rows(0, 50_000)}},
		{
			"Classify, 100 by 1,000",
			work{kind: "classify", query: "delimiter=,", inputs: rows(1000, 1100), corpus: rows(0, 1000)},
		},
		{"Classify, 10,000 by 40,000", work{
			kind: "classify", query: "delimiter=,", inputs: rows(40_000, 50_000), corpus: rows(0, 40_000),
		}},
	})
}

// everyFileKind times a pair of each kind of file. Those of the user's folders stand in for kinds that only real
// programs write well, such as PDF.
func (cmd *speedCommand) everyFileKind(l *lab) {
	var works []namedWork
	for _, size := range []int{20_000, 5_000_000} {
		for _, k := range fileKinds {
			w := work{kind: "ncd", query: k.query}
			for _, content := range nearCopies(k.content(1, size)) {
				w.inputs = append(w.inputs, k.save(content))
			}
			works = append(works, namedWork{fmt.Sprintf("%s, %d kB", k.name, size/1000), w})
		}
	}
	for _, folder := range cmd.Data {
		works = append(
			works,
			namedWork{"Matrix of " + filepath.Base(folder), work{kind: "matrix", inputs: readFolder(folder)}},
		)
	}
	l.throughEachInterface(works)
}

var fileKinds = []struct {
	name, query string
	content     func(seed, size int) []byte
	save        func(content []byte) []byte
}{
	{"Text", "", testkit.Text, bytes.Clone},
	{"gzip", "", testkit.Text, func(text []byte) []byte { return packtest.Compress(unpack.Gzip, text) }},
	{"HTML", "", testkit.Text, func(text []byte) []byte {
		return slices.Concat(
			[]byte("<!DOCTYPE html><html><body>"),
			eachLine(text, "<p>%s</p>"),
			[]byte("</body></html>"),
		)
	}},
	{"docx", "", testkit.Text, func(text []byte) []byte {
		const namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
		body := eachLine(text, "<w:p><w:r><w:t>%s</w:t></w:r></w:p>")
		document := fmt.Sprintf(`<w:document xmlns:w=%q><w:body>%s</w:body></w:document>`, namespace, body)
		return packtest.Archive(unpack.Zip, "[Content_Types].xml", "<Types/>", "word/document.xml", document)
	}},
	{"Notebook", "", testkit.Text, func(text []byte) []byte {
		cell := map[string]any{"cell_type": "code", "source": slices.Collect(strings.Lines(string(text)))}
		return must(json.Marshal(map[string]any{"cells": []any{cell}, "metadata": struct{}{}, "nbformat": 4}))
	}},
	{"Code", "prepare=code&language=go", func(_, size int) []byte { return sourceCode(size) }, bytes.Clone},
	{"FASTA", "", testkit.DNA, func(bases []byte) []byte {
		return append([]byte(">genome\n"), bytes.Join(slices.Collect(slices.Chunk(bases, 70)), []byte("\n"))...)
	}},
	{"GenBank", "", testkit.DNA, func(bases []byte) []byte {
		file := fmt.Appendf(nil, "LOCUS       GENOME %d bp    DNA\nORIGIN\n", len(bases))
		for at := 0; at < len(bases); at += 60 {
			tens := slices.Collect(slices.Chunk(bytes.ToLower(bases[at:min(at+60, len(bases))]), 10))
			file = fmt.Appendf(file, "%9d %s\n", at+1, bytes.Join(tens, []byte(" ")))
		}
		return append(file, "//\n"...)
	}},
}

// eachLine writes the lines of a text into markup.
func eachLine(text []byte, markup string) (lines []byte) {
	for line := range bytes.Lines(text) {
		lines = fmt.Appendf(lines, markup, html.EscapeString(string(line)))
	}
	return lines
}

// throughEachInterface prints wall times.
func (l *lab) throughEachInterface(works []namedWork) {
	server := l.start()
	header("Work", "Package `ncd`", "HTTP", "Command", "Job")
	for _, w := range works {
		ways := []func(){w.inLibrary(), w.overHTTP(server), w.asCommand(l), w.asJob(server)}
		times := make([][]time.Duration, len(ways))
		for range 5 { // in turns, so that a noisy moment falls on all alike
			for i, way := range ways {
				if way != nil {
					times[i] = append(times[i], once(way))
				}
			}
		}
		cells := []any{w.name, "", "", "", ""}
		for i, through := range times {
			if len(through) > 0 {
				cells[1+i] = percentile(through, 50)
			}
		}
		row(cells...)
	}
}
