package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

type overlapCommand struct {
	Genomes string `arg:"" type:"existingdir" help:"A folder of FASTA files, named SPECIES-STRAIN."`
}

// Run compares each genome with the next of its species, one pair a call for both programs.
func (cmd *overlapCommand) Run(l *lab) error {
	paths, server := must(filepath.Glob(filepath.Join(cmd.Genomes, "*"))), l.start()
	var ourTotal, theirTotal time.Duration
	var pairs, sum, worst float64
	header("x", "y", "Identity", "FastANI's", "x in y", "FastANI's", "Our CPU time", "FastANI's", "Speed")
	for i := 1; i < len(paths); i++ {
		x, y := filepath.Base(paths[i-1]), filepath.Base(paths[i])
		if species, _, _ := strings.Cut(x, "-"); !strings.HasPrefix(y, species+"-") {
			continue
		}
		body := rig.Pair(must(os.ReadFile(paths[i-1])), must(os.ReadFile(paths[i])))
		var ours api.Overlap
		spent := cpu(server, func() { ours = must(rig.Decode[api.Overlap](server.Post("/v1/overlap", body))) })
		theirs := fastANI(l.newFolder(), paths[i-1], paths[i])
		row(x, y, fmt.Sprintf("%.2f", 100*ours.Identity), fmt.Sprintf("%.2f", theirs.percent),
			fmt.Sprintf("%.3f", ours.XInY), fmt.Sprintf("%.3f", theirs.mapped/theirs.fragments),
			spent, theirs.spent, ratio(theirs.spent, spent))
		difference := math.Abs(100*ours.Identity - theirs.percent)
		pairs, sum, worst = pairs+1, sum+difference, max(worst, difference)
		ourTotal, theirTotal = ourTotal+spent, theirTotal+theirs.spent
	}
	fmt.Printf("\n%.0f pairs, %.2f points apart on average and %.2f at most, at %s the speed.\n",
		pairs, sum/pairs, worst, ratio(theirTotal, ourTotal))
	return nil
}

// averageIdentity is FastANI's answer: the identity, and how many of x's fragments it mapped.
type averageIdentity struct {
	percent, mapped, fragments float64
	spent                      time.Duration
}

func fastANI(folder, x, y string) (found averageIdentity) {
	output := filepath.Join(folder, "identity")
	command := exec.Command("fastANI", "-q", x, "-r", y, "-o", output)
	check(command.Run())
	cells := strings.Split(string(must(os.ReadFile(output))), "\t")
	expect(len(cells) == 5, "FastANI finds no identity for %s and %s", x, y)
	must(fmt.Sscan(strings.Join(cells[2:], " "), &found.percent, &found.mapped, &found.fragments))
	found.spent = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	return found
}
