package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/ncdserver/ncdserver/internal/input/prepare"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

type preparationCommand struct {
	PDFs []string `arg:"" optional:"" name:"pdfs" type:"existingfile" help:"PDF files to read beside pdftotext."`
}

func (cmd *preparationCommand) Run(l *lab) error {
	return l.runSections(nil, section{"preparation", preparationSpeeds}, section{"PDF", cmd.besidePdftotext})
}

func preparationTime(how prepare.Options, name string, data []byte) time.Duration {
	limits := prepare.Limits{MaxBytes: 1 << 30, Reserve: func(int64) error { return nil }}
	return wall(func() { must(how.Prepare(context.Background(), name, data, limits)) })
}

// preparationSpeeds measures at two sizes, which shows whether the time is linear.
func preparationSpeeds() {
	repeated := func(piece string) func(int) []byte {
		return func(size int) []byte { return bytes.Repeat([]byte(piece), size/len(piece)) }
	}
	read := "@read\n" + string(testkit.DNA(1, 150)) + "\n+\n" + string(bytes.Repeat([]byte("I"), 150)) + "\n"
	header("Input, on one core", "3 MB", "30 MB")
	for _, input := range []struct {
		name string
		mode prepare.Mode
		make func(size int) []byte
	}{
		{"Source code", prepare.Auto, sourceCode},
		{"French", prepare.Auto, repeated("Tous les êtres humains doivent agir dans un esprit d’amitié.\n")},
		{"Russian", prepare.Auto, repeated("Все люди рождаются свободными и равными.\n")},
		{"Chinese", prepare.Auto, repeated("人人生而自由，在尊严和权利上一律平等。\n")},
		{"Decomposed Korean", prepare.Auto, repeated(norm.NFD.String("모든 인간은 태어날 때부터 자유롭다.\n"))},
		{"FASTA", prepare.Auto, func(size int) []byte {
			lines := slices.Collect(slices.Chunk(testkit.DNA(1, size), 70))
			return append([]byte(">genome\n"), bytes.Join(lines, []byte("\n"))...)
		}},
		{"FASTQ", prepare.Auto, repeated(read)},
		{"Source code, as tokens", prepare.Code, sourceCode},
	} {
		cells := []any{input.name}
		for _, size := range []int{3e6, 30e6} {
			data := input.make(size)
			took := preparationTime(prepare.Options{Mode: input.mode}, "all.go", data)
			cells = append(cells, megabytes(float64(len(data))/took.Seconds())+"/s")
		}
		row(cells...)
	}
}

// besidePdftotext takes the time that pdftotext needs to start off its figures.
func (cmd *preparationCommand) besidePdftotext() {
	if _, err := exec.LookPath("pdftotext"); err != nil || len(cmd.PDFs) == 0 {
		fmt.Println("This needs PDF files, and pdftotext.")
		return
	}
	pdftotext := func(args ...string) time.Duration {
		return wall(func() { check(exec.Command("pdftotext", args...).Run()) })
	}
	start := pdftotext("-v")
	header("File", "Size", "Ours", "pdftotext, once started", "Speed")
	for _, path := range cmd.PDFs {
		data := must(os.ReadFile(path))
		ours, theirs := preparationTime(prepare.Options{}, path, data), pdftotext(path, os.DevNull)-start
		row(filepath.Base(path), fmt.Sprint(len(data)/1000, " kB"), ours, theirs, ratio(theirs, ours))
	}
}
