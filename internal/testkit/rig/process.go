// Package rig builds the real program and runs it on loopback, for tests and benchmarks.
package rig

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// Build compiles the program into a folder, as a release does. The working folder must be inside the module.
func Build(folder string) (program string, err error) {
	program = filepath.Join(folder, "ncdserver")
	build := exec.Command("go", "build", "-o", program, "github.com/ncdserver/ncdserver/cmd/ncdserver")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return program, nil
}

// Environment returns this process's variables, less those that would set the program's flags.
func Environment() (variables []string) {
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "NCD_") {
			variables = append(variables, variable)
		}
	}
	return variables
}

// Process is a running server or worker.
type Process struct {
	Client
	command *exec.Cmd
	log     string
	ended   chan struct{}
	err     error
}

var listening = regexp.MustCompile(`msg=listening url=(\S+)\n`)

// Start runs the program in a folder, on a free port, and returns when it listens.
func Start(program, folder string, args ...string) (*Process, error) {
	log, err := os.CreateTemp(folder, "log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p := &Process{command: exec.Command(program, args...), log: log.Name(), ended: make(chan struct{})}
	p.command.Dir, p.command.Stderr, p.command.Env = folder, log, append(Environment(), "NCD_LISTEN=127.0.0.1:0")
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		p.err = p.command.Wait()
		close(p.ended)
	}()
	for deadline := time.After(time.Minute); ; {
		if found := listening.FindStringSubmatch(p.Log()); found != nil {
			p.URL = found[1]
			return p, nil
		}
		select {
		case <-p.ended:
			return nil, errors.New(p.Log())
		case <-deadline:
			p.Kill()
			return nil, fmt.Errorf("the program did not listen: %s", p.Log())
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// Log returns what the process has written to standard error.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

// Kill ends the process without warning.
func (p *Process) Kill() {
	_ = p.command.Process.Kill() // it may have ended already
	<-p.ended
}

// Stop sends SIGTERM, and returns how the process ended.
func (p *Process) Stop() error {
	if err := p.command.Process.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	<-p.ended
	return p.err
}

// CPU returns the time that the process's threads have run, on Linux.
func (p *Process) CPU() (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.command.Process.Pid))
	for _, thread := range threads {
		var ran time.Duration
		statistics, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(statistics), &ran) // a thread that has just ended counts nothing
		total += ran
	}
	return total
}

// PeakBytes returns the most memory that the process has held, on Linux.
func (p *Process) PeakBytes() int64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.command.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	kibibytes, _ := strconv.ParseInt(number, 10, 64)
	return kibibytes << 10
}
