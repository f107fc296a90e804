package main

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// startNginx serves a location block that passes /ncd/ to a server, and returns the proxy's own URL.
func startNginx(t *testing.T, location string, server *rig.Process) string {
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	nginx, folder := testkit.Tool(t, "nginx"), t.TempDir()
	listen, err := rig.FreeAddress()
	must(t, err)
	settings := fmt.Sprintf(`daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
		http { access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
			scgi_temp_path .; server { listen %s; location / { return 404; } %s } }`,
		listen, strings.ReplaceAll(location, "http://127.0.0.1:8080", server.URL))
	file := filepath.Join(folder, "nginx.conf")
	must(t, os.WriteFile(file, []byte(settings), 0o600))
	process := exec.CommandContext(t.Context(), nginx, "-p", folder, "-c", file, "-e", "stderr")
	process.Stderr = t.Output()
	must(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() })
	eventually(t, "nginx passes requests on", func() bool {
		_, err := rig.Client{URL: "http://" + listen}.Get("/ncd/healthz")
		return err == nil
	})
	return "http://" + listen
}

// follow posts a body, and returns the URL that the answer's Location stands for.
func follow(t *testing.T, address, body string) rig.Client {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(body))
	must(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Prefer": {"respond-async"}}
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	location, err := response.Location()
	must(t, err)
	return rig.Client{URL: location.String()}
}

func TestBehindNginxWithAPathPrefix(t *testing.T) {
	shipped, err := os.ReadFile("../../deploy/nginx/ncdserver.conf")
	must(t, err)
	names := []string{"plain", "cats/a b.txt", "deep/er/50%/日本?#"}
	for name, c := range map[string]struct {
		location     string
		flags, names []string
	}{
		"as shipped": {location: string(shipped), names: append([]string{"a//b", "a/../b", "end/"}, names...)},
		"the usual proxy_pass": {
			location: "location /ncd/ { proxy_pass http://127.0.0.1:8080/; }",
			flags:    []string{"--path-prefix", "/ncd/"}, names: names,
		},
	} {
		t.Run(name, func(t *testing.T) {
			proxy := startNginx(t, c.location, start(t, t.TempDir(), c.flags...))
			client := rig.Client{URL: proxy + "/ncd"}
			for _, name := range c.names {
				path := "c/objects/" + url.PathEscape(name)
				stored, err := rig.Decode[api.Member](
					client.Send(http.MethodPut, "/v1/corpora/"+path, rig.Body{Data: []byte(name)}),
				)
				if got, _ := client.Get(
					"/v1/corpora/" + path,
				); err != nil || stored.Name != name ||
					string(got) != name {
					t.Errorf("%q was stored as %q, and came back as %q: %v", name, stored.Name, got, err)
				}
				remove(t, client, "/v1/corpora/"+path)
			}
			if got, err := follow(t, client.URL+"/v1/objects", "{}").Get(""); string(got) != "{}" {
				t.Errorf("%s: %v", got, err)
			}
			_, err := follow(t, client.URL+"/v1/explain", `{"x": {"text": "abab"}}`).Await("")
			must(t, err)

			// The reference sends its calls to the spec's server, which is relative to the spec.
			spec, err := client.Get("/openapi.yaml")
			must(t, err)
			base, _ := url.Parse(client.URL + "/openapi.yaml")
			server, err := base.Parse(string(regexp.MustCompile(`servers:\s+- url: (\S+)`).FindSubmatch(spec)[1]))
			must(t, err)
			_, err = rig.Client{URL: strings.TrimSuffix(server.String(), "/")}.Get("/v1/codecs")
			must(t, err)
		})
	}
}

func TestAPathPrefixHidesNothingFromTheGuard(t *testing.T) {
	server := start(t, t.TempDir(), "--token", "one,1", "--token", "two")
	prefixes := map[string]string{"/ncd/v1/jobs": "/ncd", "/v1/jobs": "//x.org", "/healthz/v1/jobs": "/healthz"}
	for path, prefix := range prefixes {
		_, err := server.Send(http.MethodGet, path, rig.Body{}, "X-Forwarded-Prefix", prefix)
		wantRefusal(t, err, 401, "missing_token")
		for _, token := range []string{"one,1", "two"} {
			_, err := server.Send(
				http.MethodGet,
				path,
				rig.Body{},
				"X-Forwarded-Prefix",
				prefix,
				"Authorization",
				"Bearer "+token,
			)
			must(t, err)
		}
	}
	newShell(t, nil).fails("ncdserver --listen 127.0.0.1:0 --path-prefix //example.org", 1, "--path-prefix")
}
