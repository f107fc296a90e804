package handlers

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
)

func TestTheHeaderSaysWhatBecameOfAName(t *testing.T) {
	s, parts := newTestServer(t), asParts("files", relatives(3)[:3])
	parts[0].name, parts[1].name, parts[2].name = "Pan paniscus", "=A1", "=a1"
	for path, want := range map[string][]string{
		"matrix?format=phylip":    {"Pan paniscus"},
		"matrix?format=complearn": {"Pan paniscus", "=A1", "=a1"},
		"matrix?format=nexus":     {"=a1"},
		"matrix?format=csv":       {"=A1", "=a1"},
		"sweep?format=csv":        {"=A1", "=a1"},
		"matrix?format=svg":       nil,
		"tree?format=newick":      nil,
	} {
		r := s.upload("/v1/"+path, parts...)
		var warnings []api.Warning
		must(t, json.Unmarshal([]byte(r.header.Get("NCD-Warnings")), &warnings))
		if r.status != http.StatusOK || r.header.Get("NCD-Reliable") != "true" || len(warnings) != min(len(want), 1) {
			t.Fatalf("%s: %d %v", path, r.status, r.header)
		}
		for _, warning := range warnings {
			_, example, _ := strings.Cut(warning.Message, `is written "`)
			written, _, _ := strings.Cut(example, `"`)
			if warning.Code != api.WarningCodeRenamed || !slices.Equal(warning.Items, want) || written == "" ||
				!strings.Contains(string(r.body), written) {
				t.Errorf("%s: %+v about\n%s", path, warning, r.body)
			}
		}
	}
}
