package main

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// families has two labelled families of three, and what a folder collects beside them.
func families() map[string][]byte {
	files := map[string][]byte{"set/.git/config": {1}, "set/a/Thumbs.db": {2}}
	for i := range 6 {
		files["set/"+"ab"[i%2:i%2+1]+"/"+strconv.Itoa(i)] = testkit.Edited(i, testkit.Text(i%2, 3000), 40)
	}
	return files
}

func TestEachComputationIsACommandWithItsOptionsAndExamples(t *testing.T) {
	commands := map[string]*kong.Node{}
	for _, command := range wholeParser(t.Context()).Model.Children {
		commands[command.Name] = command
	}
	for _, computation := range compute.All {
		command := commands[computation.Name]
		for _, option := range computation.AllOptions() {
			name := strings.ReplaceAll(option.Spec().Name, "_", "-")
			if !slices.ContainsFunc(command.Flags, func(flag *kong.Flag) bool { return flag.Name == name }) {
				t.Errorf("%s has no --%s", command.Name, name)
			}
		}
		if !strings.Contains(command.Detail, "ncdserver "+command.Name) {
			t.Errorf("%s has no example in cli/examples.go", command.Name)
		}
	}
}

func TestACommandGivesTheSameHereOnAServerAndAsAJob(t *testing.T) {
	s := newShell(t, families())
	server := start(t, t.TempDir(), "--token", "secret")
	for command, shows := range map[string]string{
		"ncd set/a/0 - -c zlib:6 --formula classic <set/a/2":   "stdin",
		"explain --text drdobbs --window 7 --lookahead 3":      "NCD 0.4286",
		"sweep set/a/0 --y set/a/2 --points 3":                 "no break",
		"audit set -c mix,gzip --sample 4":                     "A sample of 4 of the 6",
		"matrix set/a set/b":                                   "0.0000  b/5",
		"matrix set/a --against set/b":                         "column 3: 5",
		"tree set --method upgma --name_column 1 --split none": "b/3 [b]",
		"search --corpus ./set -k 2":                           "Accuracy 1.0000",
	} {
		wantAll(t, s.run("ncdserver "+command), shows)
		here := s.run("ncdserver " + command + " --format json")
		for _, where := range []string{"", " --job"} {
			there := s.run("NCD_TOKEN=secret ncdserver " + command + " --format json --server " + server.URL + where)
			if there != here {
				t.Errorf("%s%s:\n%.300s\n%.300s", command, where, there, here)
			}
		}
	}
	if left := s.run("ls -A"); left != "set\n" {
		t.Errorf("the commands left %q", left)
	}
	s.fails("ncdserver codecs --token wrong --server "+server.URL, 1, "not one of this server's")
	s.fails("ncdserver jobs --server "+server.URL, 1, "--token")
	server.Kill()
	s.fails("ncdserver ncd set/a/0 set/a/2 --server "+server.URL, 1, "cannot reach the server")
}

func TestCommandsOnStoredData(t *testing.T) {
	s := newShell(t, families())
	on := "export NCD_SERVER=" + start(t, t.TempDir()).URL + "; "
	wantAll(t, s.run(on+"ncdserver corpus import c set; ncdserver corpus; "+
		"ncdserver corpus show c; ncdserver corpus objects c"), "Stored 6 objects", "CORPUS", "  b ", "b/5")
	s.run(on + "ncdserver corpus get c a/0 -o got.bin; cmp got.bin set/a/0")
	wantAll(t, s.run(on+"ncdserver ncd --ref c/a/0 c/a/0; ncdserver search --corpus c -k 1 - <set/b/1"), "0.0000  a/0",
		"0.0000  stdin  b/1")
	job := strings.TrimSpace(s.run(on + "ncdserver tree --corpus c --detach"))
	if s.run(on+"ncdserver jobs result "+job+" -o t.nwk; cat t.nwk") != s.run("ncdserver tree set -f newick") {
		t.Error("the stored corpus gives another tree")
	}
	wantAll(t, s.run(on+"ncdserver jobs list --state succeeded; ncdserver jobs delete "+job), job, "tree")
	s.fails(on+"ncdserver jobs show "+job, 2, "ncdserver jobs list")
	s.run(on + "ncdserver corpus delete c a/0 a/2; ncdserver corpus delete c")
	s.fails(on+"ncdserver corpus show c", 2, `no corpus "c"`)
}

func TestAFailedCommandSaysWhyAndLeavesNoFile(t *testing.T) {
	s := newShell(t, map[string][]byte{
		"a": testkit.Text(1, 50_000), "cut.gz": []byte("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x4b"),
		"old.json": []byte("old"),
	})
	s.fails("ncdserver ncd a missing -o new.json", 1, "cannot read missing")
	s.fails("ncdserver ncd a cut.gz -o old.json", 2, "cut.gz")
	s.fails("ncdserver ncd a a -o new.png", 2, "format")
	s.fails("ncdserver ncd a a -o no/such.json", 1, "cannot write no/such.json")
	s.fails("ncdserver ncd a a -c lzw", 2, "no codec")
	s.fails("ncdserver ncd a", 2, "two files")
	s.fails("ncdserver ncd - -", 2, "standard input")
	s.fails("ncdserver ncd a .", 2, "is a folder")
	s.fails("ncdserver matrix a --bogus", 2, "--bogus")
	s.fails("ncdserver ncd a a --job", 2, "--server")
	if left := s.run("ls -A; cat old.json"); left != "a\ncut.gz\nold.json\nold" {
		t.Errorf("%q", left)
	}
	got := s.try("NCD_CODEC=mix ncdserver ncd a a -c gzip --strict")
	if got.status != 3 || !strings.HasPrefix(got.stderr, "warning: gzip:9") || !strings.HasPrefix(got.stdout, "0.9") {
		t.Errorf("%+v", got)
	}
}

func TestArgumentsAreTakenAsTyped(t *testing.T) {
	s := newShell(t, map[string][]byte{"a": []byte("\xe9\xe8\xe7"), "b": []byte("\xf1\xf2\xf3")})
	const options = " -c zlib --overhead -6 | cut -c 1-6"
	typed, read := s.run(`ncdserver ncd --text "$(cat a)" "$(cat b)"`+options), s.run("ncdserver ncd a b"+options)
	if typed != read || read != "0.6000\n" {
		t.Errorf("%q as text, %q as files", typed, read)
	}
	wantAll(t, s.run("ncdserver help tree; ncdserver --version"), "--method", "ncdserver ")
	server := start(t, t.TempDir(), "--stall-timeout", "300ms")
	wantAll(t, s.run("(sleep 0.5; cat a) | ncdserver ncd - a --server "+server.URL), "0.0000")
}

func TestNamesCannotSteerTheTerminal(t *testing.T) {
	s := newShell(t, map[string][]byte{
		"set/\x1b[2Jwipe": {}, "set/\u202Eback\nward": []byte("two"), `set/q"uote`: []byte("three"),
	})
	for _, command := range []string{"matrix set", "tree set", "sweep set", "search --corpus set", "audit set"} {
		got := s.try("ncdserver " + command)
		if got.status != 0 || strings.ContainsAny(got.stdout+got.stderr, "\x1b\u202E") {
			t.Errorf("%s: %+q", command, got.stdout+got.stderr)
		}
	}
	wantAll(t, s.run("ncdserver tree set"), `\x1b[2Jwipe`, `\u202eback\nward`, `q"uote`)
}

func TestAnInterruptCancelsTheWork(t *testing.T) {
	s := newShell(t, map[string][]byte{"long": testkit.Text(1, 4<<20)})
	server := start(t, t.TempDir())
	const slow = "exec ncdserver sweep long -c bzip2 --points 200 -o out.csv"
	busy := func() bool {
		workers, _ := server.Metric("ncd_workers_busy")
		return workers > 0
	}
	running := func() bool {
		jobs, _ := server.Metric(`ncd_jobs{state="running"}`)
		return jobs > 0
	}
	for script, begun := range map[string]func() bool{
		slow:                                   func() bool { return strings.Contains(s.run("ls -A"), ".ncdserver-") },
		slow + " --server " + server.URL:       busy,
		slow + " --job --server " + server.URL: running,
	} {
		command := s.command(script)
		must(t, command.Start())
		eventually(t, "the work begins", begun)
		must(t, command.Process.Signal(os.Interrupt))
		_ = command.Wait()
		if command.ProcessState.ExitCode() != 130 || s.run("ls -A") != "long\n" {
			t.Errorf("%s: %v, and left %q", script, command.ProcessState, s.run("ls -A"))
		}
		eventually(t, "the server stops working", func() bool { return !busy() })
	}
	if page, _ := rig.Decode[api.JobPage](server.Get("/v1/jobs?state=cancelled")); len(page.Jobs) != 1 {
		t.Errorf("%+v", page)
	}
}
