package deploy

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

const token, readToken = "full", "read"

// stack is a built server, and a Prometheus that scrapes it with the configuration that ships.
type stack struct{ server, prometheus string }

func startStack(t *testing.T) stack {
	prometheus, folder := testkit.Tool(t, "prometheus"), t.TempDir()
	program, err := rig.Build(folder)
	if err != nil {
		t.Fatal(err)
	}
	s := stack{server: freeAddress(t)}
	start(
		t,
		s.server+"/readyz",
		program,
		"--listen",
		s.server,
		"--data-dir",
		filepath.Join(folder, "data"),
		"--token",
		token,
		"--read-token",
		readToken,
	)

	// The server's address stands in for Compose's name for it.
	config, _, _ := strings.Cut(read(t, "prometheus/prometheus.yml"), "dns_sd_configs:")
	config = strings.NewReplacer("15s", "200ms", "/run/secrets/", "").
		Replace(config) +
		"static_configs: [{targets: ['" + s.server + "']}]\n"
	files := map[string]string{
		"prometheus.yml": config, "read_token": readToken, "alerts.yml": read(t, "prometheus/alerts.yml"),
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s.prometheus = freeAddress(t)
	start(
		t,
		s.prometheus+"/-/ready",
		prometheus,
		"--web.listen-address",
		s.prometheus,
		"--log.level",
		"warn",
		"--config.file",
		filepath.Join(folder, "prometheus.yml"),
		"--storage.tsdb.path",
		filepath.Join(folder, "series"),
	)
	return s
}

func freeAddress(t *testing.T) string {
	address, err := rig.FreeAddress()
	if err != nil {
		t.Fatal(err)
	}
	return address
}

// start runs a program until the test ends, and waits for it to answer at ready.
func start(t *testing.T, ready, program string, args ...string) {
	var log bytes.Buffer
	process := exec.CommandContext(t.Context(), program, args...)
	process.Stderr = &log
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = process.Wait()
		if t.Failed() {
			t.Logf("%s:\n%.3000s", program, &log)
		}
	})
	eventually(t, func() string {
		if response, err := http.Get("http://" + ready); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return ""
			}
		}
		return ready + " does not answer"
	})
}

// eventually waits until nothing is missing.
func eventually(t *testing.T, missing func() string) {
	t.Helper()
	for tries := 0; ; tries++ {
		what := missing()
		if what == "" {
			return
		}
		if tries == 200 {
			t.Fatal(what)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// call sends a request with the token, and returns the answer's body.
func call(t *testing.T, method, url, body string, wantStatus int) []byte {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), method, "http://"+url, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	if wantStatus == http.StatusAccepted {
		request.Header.Set("Prefer", "respond-async")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != wantStatus {
		t.Fatalf("%s: %s %s, %v", url, response.Status, answer, err)
	}
	return answer
}

func run(t *testing.T, input []byte, program string, args ...string) {
	t.Helper()
	command := exec.Command(program, args...)
	command.Stdin = bytes.NewReader(input)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
