package handlers

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
)

func TestAnImportReplacesOtherContentOnlyWhenAsked(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		january := part{"files", "news.csv", []byte("text\njanuary one\njanuary two\n")}
		february := part{"files", "news.csv", []byte("text\njanuary one\nfebruary two\nfebruary three\n")}
		const path, second = "/v1/corpora/news/import", "/v1/corpora/news/objects/news.csv%230000002"
		s.upload(path, january).is(http.StatusOK)
		s.upload(path, january).is(http.StatusOK)
		s.upload(path, february).refused(409, "would_replace", "line 3", "news.csv#0000002", "send replace=true")
		if text, corpus := s.get(second).body,
			decoded[api.Corpus](s.get("/v1/corpora/news")); string(text) != "january two" || corpus.Objects != 2 {
			t.Errorf("after the refusal: %q in %+v", text, corpus)
		}
		report := decoded[api.Import](s.upload(path+"?replace=true", february))
		if text := s.get(second).body; report.Replaced != 2 || string(text) != "february two" {
			t.Errorf("%+v, %q", report, text)
		}
	})
}

func TestAnImportWithoutLabelsErasesThemOnlyWhenAsked(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		for _, step := range []struct{ query, table, want string }{
			{"", "text,label\none,a\ntwo,b\n", "a,b"},
			{"", "text\none\ntwo\n", "a,b"},
			{"", "text,label\none,\ntwo,c\n", "a,c"},
			{"?replace=true", "text,label\none,\ntwo,c\n", ",c"},
		} {
			s.upload("/v1/corpora/c/import"+step.query, textPart("files", "t.csv", step.table)).is(http.StatusOK)
			matrix := decoded[api.Matrix](s.postJSON("/v1/matrix?corpus=c", "{}"))
			if got := strings.Join(matrix.Labels, ","); got != step.want {
				t.Errorf("%+v: the labels are %q", step, got)
			}
		}
	})
}

func TestALabelChangesWithoutTheContent(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		const path = "/v1/corpora/c/objects/a"
		s.put("c", "a?label=old", "words").is(http.StatusCreated)
		s.put("c", "b", "more words").is(http.StatusCreated)
		s.put("c", "a?label=new", "").refused(400, "empty_body", "PATCH")
		s.put("c", "a", "").refused(400, "empty_body")
		s.put("c", "empty", "").is(http.StatusCreated)
		for _, c := range [][3]string{
			{"?label=new", "", "new"}, {"", `{"label": "newer"}`, "newer"}, {"?label=", "", ""},
		} {
			member := decoded[api.Member](s.send(http.MethodPatch, path+c[0], strings.NewReader(c[1]), "Content-Type",
				"application/json"))
			matrix := decoded[api.Matrix](s.postJSON("/v1/matrix?corpus=c", "{}"))
			if member.Label != c[2] || string(s.get(path).body) != "words" || strings.Join(matrix.Labels, "") != c[2] {
				t.Errorf("%q: %+v, labels %q", c, member, matrix.Labels)
			}
		}
		s.send(http.MethodPatch, path, nil).refused(400, "missing_input")
		s.send(http.MethodPatch, path, strings.NewReader(`{"text": "x"}`)).refused(400, "bad_json")
		s.send(http.MethodPatch, path+"x?label=l", nil).refused(404, "unknown_object")
	})
}

func TestSpacesAroundACorpusNameDoNotCount(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		s.put("news%20", "a", "one").is(http.StatusCreated)
		s.put("news", "b", "two").is(http.StatusCreated)
		if corpus := decoded[api.Corpus](s.get("/v1/corpora/%20news")); corpus.Name != "news" || corpus.Objects != 2 {
			t.Errorf("%+v", corpus)
		}
		s.put("%20", "a", "one").refused(400, "bad_name")
	})
}
