package handlers

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
)

func guarded(access Access) setup { return func(_ *engine.Config, c *Config) { c.Access = access } }

func TestTokens(t *testing.T) {
	s := newTestServer(t, guarded(Access{
		Tokens: []string{"old-secret", "full-secret"}, ReadTokens: []string{"read-secret"},
	}))
	for _, path := range []string{"/healthz", "/readyz", "/openapi.yaml"} {
		if r := s.send(http.MethodGet, path, nil); r.status != http.StatusOK {
			t.Errorf("%s: %d", path, r.status)
		}
	}
	for _, path := range []string{"/metrics", "/v1/codecs", "/v1/corpora", "/v1/jobs"} {
		s.send(http.MethodGet, path, nil).refused(401, "missing_token")
	}
	for _, token := range []string{"", "full", "full-secret2"} {
		s.postJSON("/v1/ncd", twoTexts, "Authorization", "Bearer "+token).refused(401, "wrong_token")
	}
	for _, token := range []string{"old-secret", "full-secret", "read-secret"} {
		decoded[api.Distance](s.postJSON("/v1/ncd", twoTexts, "Authorization", "bearer "+token, "Host",
			"ncd.example.org"))
	}
	for path, item := range map[string]string{
		"/v1/objects": http.MethodPost, "/v1/corpora/c": http.MethodDelete, "/v1/corpora/c/import": http.MethodPost,
		"/v1/corpora/c/objects/a": http.MethodPut, "/v1/corpora/c/import/cancel": http.MethodPost,
	} {
		s.send(item, path, nil, "Authorization", "Bearer read-secret").refused(403, "read_only_token")
	}
	if strings.Contains(s.log.String(), "secret") {
		t.Errorf("a token is in the log:\n%s", s.log)
	}
}

func TestAnotherSitesPageCannotReachTheServer(t *testing.T) {
	const friend = "https://app.example.org"
	s := newTestServer(t, guarded(Access{Origins: []string{friend}, Hosts: []string{"NCD.lan"}}))
	s.postJSON("/v1/ncd", twoTexts, "Origin", "https://other.example").refused(403, "foreign_origin")
	s.postJSON("/v1/ncd", twoTexts, "Origin", "http://localhost:3000", "Sec-Fetch-Site", "same-site").refused(403,
		"foreign_origin")
	s.send(http.MethodGet, "/v1/codecs", nil, "Host", "rebound.example:8080", "Sec-Fetch-Site",
		"same-origin").refused(403, "foreign_host", "--allow-host")
	if r := s.send(http.MethodGet, "/v1/codecs", nil, "Origin",
		"https://other.example"); r.header.Get("Access-Control-Allow-Origin") != "" {
		t.Errorf("%v", r.header)
	}

	for _, host := range []string{"localhost:8080", "[::1]:8080", "ncd.lan"} {
		decoded[api.Distance](s.postJSON("/v1/ncd", twoTexts, "Host", host, "Origin", "http://"+host))
	}
	preflight := s.send(http.MethodOptions, "/v1/ncd", nil, "Origin", friend, "Access-Control-Request-Method", "POST")
	call := s.postJSON("/v1/ncd", twoTexts, "Origin", friend, "Sec-Fetch-Site", "cross-site")
	if preflight.status != http.StatusNoContent || call.status != http.StatusOK ||
		call.header.Get("Access-Control-Allow-Origin") != friend {
		t.Errorf("%d, %d, %v", preflight.status, call.status, call.header)
	}
}
