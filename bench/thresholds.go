package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

func span(values []float64) string {
	if len(values) == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f to %.2f", slices.Min(values), slices.Max(values))
}

// essays measures made-up homework: a template with a real text of 2 to 4 kB in its middle, and copies of such texts.
func (cmd *groupsCommand) essays(l *lab) {
	const class = 30
	server, random, texts := l.start(), rand.New(rand.NewPCG(1, 1)), cmd.texts()
	vocabulary := strings.Fields(strings.Join(texts, " "))
	texts = slices.DeleteFunc(texts, func(text string) bool { return len(text) < 2000 || len(text) > 4000 })
	random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	expect(len(texts) >= 2*class+2, "there are too few texts of 2 to 4 kB")
	own, spare, head, foot := texts[:class], texts[class:2*class], texts[2*class], texts[2*class+1]

	header("The second essay", "Plain", "`given` the template", "And `formula=contained`")
	for _, c := range []struct {
		name   string
		second func(i int) string
	}{
		{"Is a copy with 5% of the words changed", func(i int) string {
			return reworded(random, own[i], 0.05, vocabulary)
		}},
		{"Is a copy with 20% changed", func(i int) string { return reworded(random, own[i], 0.2, vocabulary) }},
		{"Has half of the first, and half of its own", func(i int) string {
			return own[i][:len(own[i])/2] + spare[i][:len(own[i])/2]
		}},
		{"Has a quarter of the first", func(i int) string { return own[i][:len(own[i])/4] + spare[i] }},
		{"Is its author's own", func(i int) string { return spare[i] }},
	} {
		var distances [3][]float64
		for i := range class {
			x := rig.File{Part: "x", Name: "x", Data: []byte(head + " " + own[i] + " " + foot)}
			y := rig.File{Part: "y", Name: "y", Data: []byte(head + " " + c.second(i) + " " + foot)}
			given := rig.File{Part: "given", Name: "template", Data: []byte(head + " " + foot)}
			measure := func(column int, query string, files ...rig.File) {
				pair := must(rig.Decode[api.Distance](server.Post("/v1/ncd"+query, rig.Form(files...))))
				distances[column] = append(distances[column], pair.NCD)
			}
			measure(0, "", x, y)
			measure(1, "", x, y, given)
			measure(2, "?formula=contained", x, y, given)
		}
		row(c.name, span(distances[0]), span(distances[1]), span(distances[2]))
	}
}

// genomes sorts the pairs of real genomes by the identity that Mash estimates for them.
func (cmd *groupsCommand) genomes(l *lab) {
	expect(cmd.Genomes != "", "this section needs --genomes")
	var paths []string
	var files []rig.File
	check(filepath.WalkDir(cmd.Genomes, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.ContainsFunc([]string{".fasta", ".fna", ".fa"}, func(extension string) bool {
			return strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".gz"), extension)
		}) {
			name := fmt.Sprint(len(files), "-", entry.Name())
			paths = append(paths, path)
			files = append(files, rig.File{Part: "files", Name: name, Data: must(os.ReadFile(path))})
		}
		return err
	}))
	server := l.start()
	ours := must(rig.Decode[api.Matrix](server.Post("/v1/matrix", rig.Form(files...)))).Distances
	// The lower triangle follows a line with the count, and each of its rows starts with a name.
	triangle := exec.Command("mash", append([]string{"triangle", "-s", "10000"}, paths...)...)
	rows := strings.Split(strings.TrimSpace(string(must(triangle.Output()))), "\n")[1:]

	header("Identity by Mash", "Pairs", "NCD")
	bounds := []float64{101, 99.9, 99.5, 99, 98, 95, 90, 0}
	for band, least := range bounds[1:] {
		var distances []float64
		for i, line := range rows {
			for j, cell := range strings.Split(line, "\t")[1:] {
				identity := 100 * (1 - must(strconv.ParseFloat(cell, 64)))
				if identity >= least && identity < bounds[band] {
					distances = append(distances, ours[i][j])
				}
			}
		}
		row(fmt.Sprintf("From %g%%", least), len(distances), span(distances))
	}
	result, took := groupsOf(server, "", rig.Form(files...))
	fmt.Printf("\n%d genomes make %d groups at 0.5, of %d measured pairs, in %.2f CPU seconds.\n",
		len(files), len(result.Groups), result.PairsMeasured, took.Seconds())
}
