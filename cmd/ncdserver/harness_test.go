package main

import (
	"bytes"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

var program string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "ncdserver")
	if err == nil {
		defer os.RemoveAll(folder)
		program, err = rig.Build(folder)
	}
	if err != nil {
		log.Panic(err)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shell runs commands as a user types them, in a folder of their own.
type shell struct {
	t      *testing.T
	folder string
}

func newShell(t *testing.T, files map[string][]byte) shell {
	s := shell{t, t.TempDir()}
	for name, data := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(s.folder, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(s.folder, name), data, 0o600))
	}
	return s
}

type outcome struct {
	stdout, stderr string
	status         int
}

func (s shell) command(script string) *exec.Cmd {
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = s.folder, append(rig.Environment(), "PATH="+filepath.Dir(program)+":"+os.Getenv("PATH"))
	return command
}

func (s shell) try(script string) outcome {
	var stdout, stderr bytes.Buffer
	command := s.command(script)
	command.Stdout, command.Stderr = &stdout, &stderr
	_ = command.Run()
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func (s shell) run(script string) string {
	s.t.Helper()
	got := s.try(script)
	if got.status != 0 {
		s.t.Fatalf("%s: status %d: %s", script, got.status, got.stderr)
	}
	return got.stdout
}

// fails checks for one line with the given words.
func (s shell) fails(script string, status int, words string) {
	s.t.Helper()
	if got := s.try(
		script,
	); got.status != status || strings.Count(got.stderr, "\n") != 1 ||
		!strings.Contains(got.stderr, words) {
		s.t.Errorf("%s: want status %d and %q, got %+v", script, status, words, got)
	}
}

func start(t *testing.T, folder string, args ...string) *rig.Process {
	t.Helper()
	process, err := rig.Start(program, folder, args...)
	must(t, err)
	t.Cleanup(process.Kill)
	return process
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never: %s", what)
		}
	}
}

func wantAll(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			t.Errorf("no %q in:\n%.2000s", piece, text)
		}
	}
}
