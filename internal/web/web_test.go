package web_test

import (
	"net/http"
	"strings"
	"testing"
)

func TestPagesNeedNoTokenAndAllowNothingInline(t *testing.T) {
	s := newSite(t, "--token=secret")
	for path, mediaType := range map[string]string{
		"/":                              "text/html",
		"/docs":                          "text/html",
		"/assets/main.js":                "/javascript",
		"/assets/swagger/swagger-ui.css": "text/css",
	} {
		response, err := http.Get(s.url + path)
		must(t, err)
		response.Body.Close()
		if response.StatusCode != http.StatusOK || !strings.Contains(response.Header.Get("Content-Type"), mediaType) {
			t.Errorf("%s: %s %v", path, response.Status, response.Header)
		}
		policy := response.Header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "script-src 'self';") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %s", path, policy)
		}
	}
}
