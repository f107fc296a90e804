package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// A family is a Debian package, of which from minFamily to maxFamily programs of a modest size are taken.
const (
	minFamily, maxFamily             = 3, 6
	minProgramBytes, maxProgramBytes = 20_000, 500_000
)

// executables ranks the installed programs by their distance from each other, beside two fuzzy hashes.
func (l *lab) executables() {
	programs, families := installedPrograms()
	folder, server := l.writeFolder(programs), l.start()
	ours := must(rig.Decode[api.Matrix](server.Post("/v1/matrix", numbered(programs)))).Distances

	fmt.Printf("%d programs of %d packages.\n\n", len(programs), len(slices.Compact(slices.Clone(families))))
	header("Distance", "Mean average precision")
	score := func(name string, distances [][]float64) {
		row(name, fmt.Sprintf("%.2f", familyPrecision(distances, families)))
	}
	score("`mix`", ours)
	score("TLSH", peerDistances(len(programs), exec.Command("tlsh", "-xref", "-r", folder), 1))
	score("ssdeep", peerDistances(len(programs), exec.Command("ssdeep", "-acdr", folder), -1))

	fmt.Println()
	header("Threshold", "Pairs", "Of one package", "Programs with a pair in their package")
	for _, threshold := range []float64{0.3, 0.4, 0.5, 0.6, 0.7, 0.8} {
		pairs, kin, placed := 0, 0, map[int]bool{}
		for i := range ours {
			for j, ncd := range ours[i][:i] {
				if ncd > threshold {
					continue
				}
				pairs++
				if families[i] == families[j] {
					kin++
					placed[i], placed[j] = true, true
				}
			}
		}
		row(threshold, pairs, percent(kin, pairs), percent(len(placed), len(programs)))
	}
}

// installedPrograms returns distinct ELF programs, package by package, and the package of each.
func installedPrograms() (programs [][]byte, families []string) {
	seen := map[[sha256.Size]byte]bool{}
	for _, list := range must(filepath.Glob("/var/lib/dpkg/info/*.list")) {
		var family [][]byte
		for path := range strings.SplitSeq(string(must(os.ReadFile(list))), "\n") {
			info, err := os.Lstat(path)
			if err != nil || !strings.HasSuffix(filepath.Dir(path), "bin") || !info.Mode().IsRegular() ||
				info.Size() < minProgramBytes || info.Size() > maxProgramBytes {
				continue
			}
			program := must(os.ReadFile(path))
			if sum := sha256.Sum256(program); bytes.HasPrefix(program, []byte("\x7fELF")) && !seen[sum] {
				seen[sum], family = true, append(family, program)
			}
		}
		if len(family) < minFamily {
			continue
		}
		taken := min(len(family), maxFamily)
		for i := range taken {
			programs, families = append(programs, family[i*len(family)/taken]), append(families, filepath.Base(list))
		}
	}
	return programs, families
}

// peerDistances reads lines of two numbered files and a score. A pair that has no line is farthest.
func peerDistances(count int, peer *exec.Cmd, sign float64) [][]float64 {
	distances := make([][]float64, count)
	for i := range distances {
		distances[i] = slices.Repeat([]float64{math.Inf(1)}, count)
	}
	for line := range strings.Lines(string(must(peer.Output()))) {
		cells := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune("\t\n,\"", c) })
		if len(cells) != 3 {
			continue
		}
		i, j := must(strconv.Atoi(filepath.Base(cells[0]))), must(strconv.Atoi(filepath.Base(cells[1])))
		distances[i][j] = sign * must(strconv.ParseFloat(cells[2], 64))
		distances[j][i] = distances[i][j]
	}
	return distances
}

// familyPrecision is the mean average precision with which each item ranks its own family first. Items at one distance
// share the last of their ranks, as in scikit-learn, so that the order of the files does not matter.
func familyPrecision(distances [][]float64, families []string) float64 {
	total, scored := 0.0, 0.0
	for i, from := range distances {
		var others []int
		for j := range from {
			if j != i {
				others = append(others, j)
			}
		}
		slices.SortFunc(others, func(a, b int) int { return cmp.Compare(from[a], from[b]) })
		sum, kin, tiedKin := 0.0, 0, 0
		for rank, j := range others {
			if families[j] == families[i] {
				kin++
				tiedKin++
			}
			if rank == len(others)-1 || from[others[rank+1]] != from[j] {
				sum += float64(tiedKin*kin) / float64(rank+1)
				tiedKin = 0
			}
		}
		if kin > 0 {
			total, scored = total+sum/float64(kin), scored+1
		}
	}
	return total / scored
}
