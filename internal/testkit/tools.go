// Package testkit holds what the tests of several packages share: seeded sample data and outside oracles.
package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// Missing skips a test for want of an outside program. In CI, where all of them are installed, it fails the test.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("CI must provide %s", what)
	}
	t.Skipf("needs %s", what)
}

// Tool returns the path of a program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// Python returns the path of an interpreter that has the given modules.
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	script := ""
	for _, module := range modules {
		script += "import " + module + "\n"
	}
	// A distribution's packages belong to its own interpreter, which need not be first on PATH.
	for _, python := range []string{"/usr/bin/python3", "python3"} {
		if exec.Command(python, "-c", script).Run() == nil {
			return python
		}
	}
	Missing(t, "python3 with:\n"+script)
	return ""
}
