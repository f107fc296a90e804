package handlers

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestCachedContentFollowsTheOptionsAndTheName(t *testing.T) {
	source := []byte("a = '\xe2\xee\xe4\xe0' // b + c + d\n")
	mounted, _ := mounting(t, "c", map[string][]byte{"a.py": source, "a.java": source})
	s := newTestServer(t, mounted)
	for range 2 {
		for _, c := range []struct {
			query, warnings string
			x, y            int64
		}{
			{"prepare=code", "not_utf8", 15, 8},
			{"prepare=code&encoding=windows-1251", "", 19, 12},
			{"prepare=code&encoding=cp1251&language=Java", "", 12, 12},
			{"", "not_utf8", 23, 23},
		} {
			got := decoded[api.Distance](s.postJSON("/v1/ncd?"+c.query,
				`{"x": {"ref": "c/a.py"}, "y": {"ref": "c/a.java"}}`))
			if got.X.Bytes != c.x || got.Y.Bytes != c.y || (got.NCD == 0) != (c.x == c.y) ||
				warningCodes(got.Warnings) != c.warnings || got.Reliable != (c.warnings == "") {
				t.Errorf("%s: %+v", c.query, got)
			}
		}
	}
	for query, words := range map[string]string{
		"language=go": "prepare=code", "prepare=code&language=latin": "python", "encoding=x": "WHATWG",
	} {
		s.postJSON("/v1/ncd?"+query, `{"x": {"text": "a"}, "y": {"text": "b"}}`).refused(http.StatusBadRequest,
			"bad_option", words)
	}
}

func TestEveryComputationWarnsOfWhatItCannotRead(t *testing.T) {
	s := newTestServer(t)
	files := append(asParts("files", relatives(4)), part{"files", "old.rtf", []byte(`{\rtf1 some text}`)})
	for _, kind := range []string{"matrix", "tree", "audit", "groups"} {
		if got := decoded[api.Matrix](s.upload("/v1/"+kind, files...)); !strings.Contains(warningCodes(got.Warnings),
			"unread_format") {
			t.Errorf("%s: %+v", kind, got.Warnings)
		}
	}
}

func TestReadsAreComparedWithAGenomeByContainment(t *testing.T) {
	s, genome := newTestServer(t), testkit.DNA(1, 20_000)
	var reads []byte
	for at := 0; at+150 <= len(genome); at += 25 {
		reads = fmt.Appendf(reads, "@r\n%s\n+\n%s\n", genome[at:at+150], strings.Repeat("I", 150))
	}
	if got := s.pair(genome, reads, ""); got.Reliable || warningCodes(got.Warnings) != "unassembled_reads" {
		t.Errorf("%+v", got)
	}
	if got := s.pair(genome, reads, "formula=contained"); !got.Reliable || got.NCD > 0.3 {
		t.Errorf("%+v", got)
	}
	if got := s.pair(reads, reads, "formula=contained"); got.Reliable {
		t.Errorf("%+v", got)
	}
}

func TestRecordsAreToldApartAndDescribed(t *testing.T) {
	s, file := newTestServer(t), ""
	for i, header := range []string{"Pan troglodytes", "X1.1 Homo sapiens", "Pan paniscus"} {
		file += ">" + header + "\n" + string(testkit.DNA(i/2, 300)) + "\n"
	}
	apes := part{"files", "apes.fa", []byte(file)}
	got := decoded[api.Matrix](s.upload("/v1/matrix", apes))
	if !slices.Equal(got.Names, []string{"Pan troglodytes", "X1.1", "Pan paniscus"}) ||
		got.Descriptions[1] != "Homo sapiens" {
		t.Errorf("%+v", got)
	}
	if found := decoded[api.Search](s.upload("/v1/search",
		part{"corpus_files", apes.name, apes.data})).Results[0].Neighbors[0]; found.Description != "Homo sapiens" {
		t.Errorf("%+v", found)
	}
}

func TestAnExplanationTakesItsStringAsTyped(t *testing.T) {
	for _, typed := range []string{" a  b\n", strings.Repeat("acgu", 20), "“ﬁ”", "<p>a</p>"} {
		got := decoded[api.Explanation](newTestServer(t).upload("/v1/explain", part{"x", "x", []byte(typed)}))
		if got.Steps[0].Text != typed {
			t.Errorf("%q became %q", typed, got.Steps[0].Text)
		}
	}
}
