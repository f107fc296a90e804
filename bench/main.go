// Command bench measures the real program on loopback, on Linux. docs/performance.md says how to read its tables.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

type commandLine struct {
	Speed       speedCommand       `cmd:"" default:"withargs" help:"Time every feature, beside the peers."`
	Quality     qualityCommand     `cmd:"" help:"Score the default codec on kin, known divergences and genomes."`
	Labels      labelsCommand      `cmd:"" help:"Classify labelled texts, beside a linear model."`
	Groups      groupsCommand      `cmd:"" help:"Find near-copies beside MinHash, TLSH and ssdeep; measure thresholds."`
	Preparation preparationCommand `cmd:"" help:"Time the preparation of text, sequences, source code and PDFs."`
	Overlap     overlapCommand     `cmd:"" help:"Find the identity of genomes beside FastANI."`
	Load        loadCommand        `cmd:"" help:"Put the server under many clients, bad input and a shutdown."`
	Durability  durabilityCommand  `cmd:"" help:"Kill servers, workers and the database, and time imports and jobs."`
}

// lab is the built program, and a folder for all that a run makes.
type lab struct {
	program, folder string
	started         []*rig.Process
}

func main() {
	parsed := kong.Parse(&commandLine{})
	parsed.FatalIfErrorf(run(parsed))
}

func run(parsed *kong.Context) error {
	l := &lab{folder: must(os.MkdirTemp("", "ncd-bench"))}
	defer os.RemoveAll(l.folder)
	defer l.killAll()
	l.program = must(rig.Build(l.folder))
	return parsed.Run(l)
}

// must ends a run, since no figure after an error can be trusted. The panic lets run clean up.
func must[Value any](value Value, err error) Value {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func expect(holds bool, format string, args ...any) {
	if !holds {
		panic(fmt.Sprintf(format, args...))
	}
}

func (l *lab) newFolder() string { return must(os.MkdirTemp(l.folder, "")) }

func (l *lab) startIn(folder string, args ...string) *rig.Process {
	l.started = append(l.started, must(rig.Start(l.program, folder, args...)))
	return l.started[len(l.started)-1]
}

// start runs a server with no stored data.
func (l *lab) start(args ...string) *rig.Process { return l.startIn(l.newFolder(), args...) }

func (l *lab) killAll() {
	for _, process := range l.started {
		process.Kill()
	}
	l.started = nil
}

type section struct {
	name string
	run  func()
}

// runSections runs those that are named, or all.
func (l *lab) runSections(only []string, sections ...section) error {
	for _, name := range only {
		if !slices.ContainsFunc(sections, func(s section) bool { return s.name == name }) {
			return fmt.Errorf("there is no section %q; see --help", name)
		}
	}
	for _, s := range sections {
		if len(only) == 0 || slices.Contains(only, s.name) {
			fmt.Printf("\n## %s\n\n", s.name)
			s.run()
			l.killAll()
		}
	}
	return nil
}
