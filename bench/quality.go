package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/grade"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

type qualityCommand struct {
	Set     []string `help:"FOLDER:COLUMN, whose files have their kin in that column of FOLDER.labels.tsv."`
	Texts   string   `type:"existingdir" help:"A folder with train.txt and test.txt, of lines LABEL<TAB>TEXT."`
	Book    []string `type:"existingfile" help:"Two unrelated books of 2 MB or more, the first of 4 MB."`
	Genomes string   `type:"existingdir" help:"A folder of FASTA files, each named SPECIES-STRAIN. The peer is mash."`
	Only    []string `help:"Some of: kin, nearest, books, divergence, bacteria."`
}

// Run prints the scores of docs/mix.md. A section that has no data is empty.
func (cmd *qualityCommand) Run(l *lab) error {
	return l.runSections(cmd.Only,
		section{"kin", func() { cmd.kin(l) }}, section{"nearest", func() { cmd.nearest(l) }},
		section{"books", func() { cmd.books(l) }}, section{"divergence", l.divergence},
		section{"bacteria", func() { cmd.bacteria(l) }})
}

// labelledSet is items, and the family of each.
type labelledSet struct {
	name     string
	items    [][]byte
	families []string
}

func (s *labelledSet) add(item []byte, family string) {
	s.items, s.families = append(s.items, item), append(s.families, family)
}

func (cmd *qualityCommand) kin(l *lab) {
	var sets []labelledSet
	for _, named := range cmd.Set {
		folder, column, _ := strings.Cut(named, ":")
		sets = append(sets, readLabelledSet(folder, column))
	}
	server, codecs := l.start(), []string{"mix", "zlib", "zstd", "ppmz"}
	header("Mean average precision", "`mix`", "`zlib`", "`zstd`", "`ppmz`")
	for _, set := range append(sets, goPackages(), proteinFamilies()) {
		cells := []any{fmt.Sprintf("%s, %d items", set.name, len(set.items))}
		for _, codec := range codecs {
			matrix := must(rig.Decode[api.Matrix](server.Post("/v1/matrix?codec="+codec, numbered(set.items))))
			cells = append(cells, fmt.Sprintf("%.3f", familyPrecision(matrix.Distances, set.families)))
		}
		row(cells...)
	}
}

func readLabelledSet(folder, column string) labelledSet {
	set, at := labelledSet{name: filepath.Base(folder)}, -1
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Clean(folder) + ".labels.tsv")))) {
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if at >= 0 {
			set.add(must(os.ReadFile(filepath.Join(folder, cells[0]))), cells[at])
			continue
		}
		for i, title := range cells {
			if title == column {
				at = i
			}
		}
		expect(at > 0, "%s has no column %q", folder, column)
	}
	return set
}

func goPackages() labelledSet {
	const filesEach, minBytes, maxBytes = 7, 3000, 60_000
	set := labelledSet{name: "Go's sources"}
	for name := range strings.FieldsSeq(`bufio crypto/tls encoding/json fmt go/ast go/types image math/big net/http os
		reflect regexp/syntax strconv sync text/template time`) {
		taken := 0
		for _, path := range must(filepath.Glob(filepath.Join(goRoot(), "src", name, "*.go"))) {
			if file := must(os.ReadFile(path)); taken < filesEach && len(file) > minBytes && len(file) < maxBytes {
				set.add(file, name)
				taken++
			}
		}
	}
	return set
}

// proteinFamilies have five members each, from 5% to 35% changed from their ancestor.
func proteinFamilies() labelledSet {
	set := labelledSet{name: "simulated proteins"}
	for family := range 25 {
		ancestor := testkit.Letters(family, 150+25*family, testkit.Residues)
		for i, rate := range []float64{0.05, 0.1, 0.2, 0.3, 0.35} {
			set.add(testkit.Mutated(5*family+i, ancestor, rate, testkit.Residues), fmt.Sprint(family))
		}
	}
	return set
}

// nearest prints how often the nearest training text has a test text's label.
func (cmd *qualityCommand) nearest(l *lab) {
	if cmd.Texts == "" {
		return
	}
	asTable := func(part, name string) rig.File {
		rows := must(os.ReadFile(filepath.Join(cmd.Texts, name+".txt")))
		return rig.File{Part: part, Name: name + ".tsv", Data: append([]byte("label\ttext\n"), rows...)}
	}
	form := rig.Form(asTable("corpus_files", "train"), asTable("files", "test"))
	fmt.Printf("Accuracy %.3f.\n", *must(rig.Decode[grade.Grades](l.start().Post("/v1/search?k=1", form))).Accuracy)
}

func distanceOf(server *rig.Process, x, y []byte) float64 {
	return must(rig.Decode[api.Distance](server.Post("/v1/ncd", rig.Pair(x, y)))).NCD
}

func (cmd *qualityCommand) books(l *lab) {
	if len(cmd.Book) != 2 {
		return
	}
	server, book, other := l.start(), must(os.ReadFile(cmd.Book[0])), must(os.ReadFile(cmd.Book[1]))
	header("Bytes", "0.1% changed", "In ten pieces, shuffled", "The next part", "The other book")
	for _, n := range []int{10_000, 100_000, 2_000_000} {
		cells := []any{n}
		edited, shuffled := testkit.Edited(1, book[:n], 1000), testkit.Shuffled(book[:n], n/10)
		for _, y := range [][]byte{edited, shuffled, book[n : 2*n], other[:n]} {
			cells = append(cells, fmt.Sprintf("%.3f", distanceOf(server, book[:n], y)))
		}
		row(cells...)
	}
	fmt.Println()
	header("What 200 kB saves of a later 20 kB, beside hex digits", "Before them", "Behind them")
	kin, later := book[:200_000], book[400_000:420_000]
	for _, n := range []int{0, 70_000, 1_200_000, 30_000_000} {
		cells, filler := []any{n}, testkit.Letters(1, n, "0123456789abcdef")
		for _, parts := range [][][]byte{{kin, filler}, {filler, kin}} {
			c := must(
				rig.Decode[api.Distance](server.Post("/v1/ncd", rig.Pair(bytes.Join(parts, nil), later))),
			).Compressed
			cells = append(cells, fmt.Sprintf("%.1f%%", 100*(1-(c.Xy-c.X)/c.Y)))
		}
		row(cells...)
	}
}

// divergence holds random sequences against copies that are mutated, and cut into pieces of 5 kB.
func (l *lab) divergence() {
	server := l.start()
	header("Changed", "Perfect code", "20 kB", "200 kB", "5 MB", "50 MB")
	for _, kind := range []struct {
		name, letters string
		cut           func([]byte, int) []byte
	}{{"DNA", testkit.Bases, testkit.Assembled}, {"Protein", testkit.Residues, testkit.Shuffled}} {
		for _, percent := range []int{1, 5, 10, 15, 20, 25} {
			rate := float64(percent) / 100
			cells := []any{
				fmt.Sprintf("%s, %d%%", kind.name, percent),
				fmt.Sprintf("%.3f", testkit.PerfectDistance(rate, kind.letters)),
			}
			for _, n := range []int{20_000, 200_000, 5_000_000, 50_000_000} {
				x := testkit.Letters(n+percent, n, kind.letters)
				y := kind.cut(testkit.Mutated(percent, x, rate, kind.letters), 5000)
				cells = append(cells, fmt.Sprintf("%.3f", distanceOf(server, x, y)))
			}
			row(cells...)
		}
	}
}
