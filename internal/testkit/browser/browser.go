// Package browser drives a headless Chromium or Firefox for tests, with one protocol for both.
//
// Every step waits for a condition, never for a time, so that a slow machine only makes a test slow.
package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// patience is how long a step may take before it counts as never happening.
const patience = 3 * time.Minute

// The browsers, by the names of their programs in Debian.
const (
	Chromium = "chromium"
	Firefox  = "firefox-esr"
)

// Browser is one process for many tests, which use it one at a time. It starts with its first tab.
type Browser struct {
	// Name is Chromium or Firefox.
	Name string

	folder  string
	process *exec.Cmd
	*connection
}

var capabilities = object{"unhandledPromptBehavior": "accept", "webSocketUrl": true}

func (b *Browser) start(t testing.TB) (err error) {
	t.Helper()
	program := testkit.Tool(t, b.Name)
	if b.folder, err = os.MkdirTemp("", "browser"); err != nil {
		return err
	}
	if b.Name == Firefox {
		err = b.startFirefox(program)
	} else {
		err = b.startChromium(program, testkit.Tool(t, "chromedriver"))
	}
	if err != nil {
		return err
	}
	events := []string{"log.entryAdded", "browsingContext.downloadEnd", "browsingContext.load"}
	return b.call("session.subscribe", object{"events": events}, nil)
}

// firefoxPreferences ask for the dark scheme, which Firefox cannot change later, and spare the machine some work.
const firefoxPreferences = `user_pref("layout.css.prefers-color-scheme.content-override", 0);
user_pref("ui.prefersReducedMotion", 1);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("browser.download.viewableInternally.enabledTypes", "");
`

func (b *Browser) startFirefox(program string) error {
	if err := os.WriteFile(filepath.Join(b.folder, "user.js"), []byte(firefoxPreferences), 0o600); err != nil {
		return err
	}
	url, err := b.launch(`WebDriver BiDi listening on (\S+)\n`,
		program, "--headless", "--no-remote", "--profile", b.folder, "--remote-debugging-port=0")
	if err != nil {
		return err
	}
	if b.connection, err = dial(context.Background(), url+"/session"); err != nil {
		return err
	}
	return b.call("session.new", object{"capabilities": object{"alwaysMatch": capabilities}}, nil)
}

func (b *Browser) startChromium(program, driver string) error {
	port, err := b.launch(`started successfully on port (\d+)\.`, driver, "--port=0")
	if err != nil {
		return err
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-dev-shm-usage", "--disable-component-update",
		"--force-prefers-reduced-motion", "--user-data-dir=" + filepath.Join(b.folder, "profile"),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root with it
	}
	request, err := json.Marshal(object{"capabilities": object{
		"alwaysMatch": capabilities,
		"firstMatch":  []object{{"goog:chromeOptions": object{"binary": program, "args": args}}},
	}})
	if err != nil {
		return err
	}
	type session struct {
		Value struct{ Capabilities struct{ WebSocketURL string } }
	}
	client := rig.Client{URL: "http://127.0.0.1:" + port}
	started, err := rig.Decode[session](client.Post("/session", rig.Body{Type: "application/json", Data: request}))
	if err != nil {
		return err
	}
	b.connection, err = dial(context.Background(), started.Value.Capabilities.WebSocketURL)
	return err
}

// launch starts a program, and returns what the pattern's group matches in its output.
func (b *Browser) launch(pattern, program string, args ...string) (string, error) {
	log, err := os.Create(filepath.Join(b.folder, "log"))
	if err != nil {
		return "", err
	}
	defer log.Close()
	command := exec.Command(program, args...)
	command.Stdout, command.Stderr = log, log
	command.Env = append(os.Environ(), "HOME="+b.folder)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // so that Close reaches its children
	if err := command.Start(); err != nil {
		return "", err
	}
	b.process = command

	var output []byte
	ready := regexp.MustCompile(pattern)
	if !poll(func() bool {
		output, _ = os.ReadFile(log.Name())
		return ready.Match(output)
	}) {
		return "", fmt.Errorf("%s did not start: %s", program, output)
	}
	return string(ready.FindSubmatch(output)[1]), nil
}

// Close ends the browser, if it was started.
func (b *Browser) Close() {
	if b.process != nil {
		_ = syscall.Kill(-b.process.Process.Pid, syscall.SIGKILL) // it may have ended already
		_ = b.process.Wait()
	}
	_ = os.RemoveAll(b.folder)
	*b = Browser{Name: b.Name}
}

// poll reports whether a condition came to hold.
func poll(holds func() bool) bool {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
