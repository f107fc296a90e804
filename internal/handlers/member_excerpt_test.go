package handlers

import (
	"net/http"
	"strings"
	"testing"
)

func TestAMemberCanBeReadAsItIsCompared(t *testing.T) {
	s := newTestServer(t)
	const path = "/v1/corpora/c/excerpts/a%2Fpage.html"
	s.send(http.MethodPut, "/v1/corpora/c/objects/a%2Fpage.html",
		strings.NewReader("<!doctype html><p>Oil <b>rose</b> on Monday."))
	if got := s.send(http.MethodGet, path, nil); string(got.body) != "Oil rose on Monday." {
		t.Errorf("got %d %q", got.status, got.body)
	}
	if got := s.send(http.MethodGet, path+"x", nil); got.status != http.StatusNotFound {
		t.Errorf("a missing member gives %d %s", got.status, got.body)
	}
}
