package main

import (
	"cmp"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// bacteria times a matrix of genomes beside Mash, and compares their ranks within each species.
func (cmd *qualityCommand) bacteria(l *lab) {
	if cmd.Genomes == "" {
		return
	}
	paths, body := must(filepath.Glob(filepath.Join(cmd.Genomes, "*"))), numbered(readFolder(cmd.Genomes))
	var ours, theirs [][]float64
	var ourTimes, theirTimes []time.Duration
	for range 5 { // in turns, and each time on a new server, whose memory is untouched
		server := l.start()
		before := server.CPU()
		reply := must(server.Post("/v1/matrix", body))
		ourTimes = append(ourTimes, server.CPU()-before)
		server.Kill()
		var spent time.Duration
		theirs, spent = mash(l.newFolder(), paths)
		ours, theirTimes = must(rig.Decode[api.Matrix](reply, nil)).Distances, append(theirTimes, spent)
	}
	species := func(i int) string {
		name, _, _ := strings.Cut(filepath.Base(paths[i]), "-")
		return name
	}
	var ourKin, theirKin []float64
	for i := range paths {
		for j := range i {
			if species(i) == species(j) {
				ourKin, theirKin = append(ourKin, ours[i][j]), append(theirKin, theirs[i][j])
			}
		}
	}
	ourTime, theirTime := percentile(ourTimes, 50), percentile(theirTimes, 50)
	header("Genomes", "Our CPU time", "Mash's", "Speed", "Pairs within species", "Rank correlation")
	row(
		len(paths),
		ourTime,
		theirTime,
		ratio(theirTime, ourTime),
		len(ourKin),
		fmt.Sprintf("%.3f", spearman(ourKin, theirKin)),
	)
}

// mash returns Mash's distances, and the CPU time of sketching and comparing.
func mash(folder string, paths []string) (distances [][]float64, spent time.Duration) {
	sketches := filepath.Join(folder, "all.msh")
	var table []byte
	sketching := append([]string{"sketch", "-o", sketches}, paths...)
	for _, args := range [][]string{sketching, {"dist", "-t", sketches, sketches}} {
		command := exec.Command("mash", args...)
		table = must(command.Output())
		spent += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		var cells []float64
		for _, cell := range strings.Split(line, "\t")[1:] {
			cells = append(cells, must(strconv.ParseFloat(cell, 64)))
		}
		distances = append(distances, cells)
	}
	return distances, spent
}

// spearman is the correlation of the ranks. Equal values share the mean of theirs.
func spearman(a, b []float64) float64 {
	centredRank := func(values []float64, i int) (rank float64) {
		for _, other := range values {
			rank += float64(cmp.Compare(values[i], other))
		}
		return rank
	}
	var ab, aa, bb float64
	for i := range a {
		x, y := centredRank(a, i), centredRank(b, i)
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	return ab / math.Sqrt(aa*bb)
}
