package handlers

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

func onEachDatabase(t *testing.T, test func(*testing.T, *testServer), setups ...setup) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, where store.Config) { test(t, newServerOn(t, where, 2, setups...)) })
}

func (s *testServer) get(path string, headers ...string) reply {
	s.t.Helper()
	return s.send(http.MethodGet, path, nil, headers...)
}

func (s *testServer) put(corpus, name, text string) reply {
	s.t.Helper()
	return s.send(http.MethodPut, "/v1/corpora/"+corpus+"/objects/"+name, strings.NewReader(text))
}

func (s *testServer) delete(path string) reply {
	s.t.Helper()
	return s.send(http.MethodDelete, path, nil)
}

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("want %d, got %d %.300s", status, r.status, r.body)
	}
	return r
}

func TestAStoredObjectIsAReferenceAndNeverAPage(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		page := append([]byte("<script>alert(1)</script>\r\n"), testkit.Text(1, 2000)...)
		stored := decoded[api.StoredObject](s.send(http.MethodPost, "/v1/objects", bytes.NewReader(page),
			"Content-Type", "text/html"))
		path := fmt.Sprintf("/v1/objects/%x", sha256.Sum256(page))
		got := s.get(path)
		if !bytes.Equal(got.body, page) || got.header.Get("Content-Type") != "application/octet-stream" ||
			got.header.Get("Content-Disposition") != "attachment" ||
			!strings.Contains(got.header.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("%v %.40q", got.header, got.body)
		}
		s.put("c", "other", string(testkit.Text(2, 2000))).is(http.StatusCreated)
		byRef := decoded[api.Distance](s.postJSON("/v1/ncd",
			`{"x": {"ref": "`+stored.Ref+`"}, "y": {"ref": "c/other"}}`))
		if sent := s.pair(page, testkit.Text(2, 2000), ""); byRef.Compressed != sent.Compressed {
			t.Errorf("%v by reference, %v as sent", byRef.Compressed, sent.Compressed)
		}
		s.delete(path).is(http.StatusNoContent)
		s.get(path).refused(404, "unknown_object")
		s.delete(path).refused(404, "unknown_object")
		s.upload("/v1/objects", part{"file", "f", page}).refused(415, "unsupported_type", "--data-binary")
		s.get("/v1/objects/zz").refused(400, "bad_ref")
	})
}

func TestListsComeInPages(t *testing.T) {
	mount, _ := mounting(t, "b-mounted", map[string][]byte{"x/1": {1}, "x/2": {2}, "y/3": {3}})
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		names := []string{"100%", "A b", "a/b", "q?x=1", "ü"}
		for _, name := range names {
			s.put("a", url.PathEscape(name)+"?label=l", name).is(http.StatusCreated)
			if got := s.get("/v1/corpora/a/objects/" + url.PathEscape(name)); string(got.body) != name {
				t.Errorf("%q came back as %q", name, got.body)
			}
		}
		s.put("a", "%C3%BC", "new").is(http.StatusOK)
		s.put("c", "only", "").is(http.StatusCreated)
		for corpus, want := range map[string][]string{"a": names, "b-mounted": {"x/1", "x/2", "y/3"}} {
			var listed []string
			for page := (api.MemberPage{}); len(listed) == 0 || page.Next != ""; {
				page = decoded[api.MemberPage](s.get("/v1/corpora/" + corpus + "/objects?limit=2&after=" +
					url.QueryEscape(page.Next)))
				for _, member := range page.Objects {
					listed = append(listed, member.Name)
				}
			}
			if !slices.Equal(listed, want) {
				t.Errorf("%q, want %q", listed, want)
			}
		}
		first := decoded[api.CorpusPage](s.get("/v1/corpora?limit=2"))
		rest := decoded[api.CorpusPage](s.get("/v1/corpora?after=" + first.Next))
		if got := fmt.Sprint(first.Corpora,
			rest.Corpora); got != "[{18 map[] false a 5} {3 map[] true b-mounted 3}] [{0 map[] false c 1}]" {
			t.Error(got)
		}
		if got := fmt.Sprint(decoded[api.Corpus](s.get("/v1/corpora/a")).Labels,
			decoded[api.Corpus](s.get("/v1/corpora/b-mounted")).Labels); got != "map[l:4] map[x:2 y:1]" {
			t.Error(got)
		}
		s.put("b-mounted", "new", "").refused(409, "mounted_corpus")
		s.put("a:b", "new", "").refused(400, "bad_name")
		s.put("a", "%FF", "").refused(422, "bad_name")
		s.put("a", "new?lable=x", "").refused(400, "unknown_option", "lable")
		s.get("/v1/corpora?limit=0").refused(400, "bad_option", "limit")
		s.get("/v1/corpora/%00%FF/objects").refused(404, "unknown_corpus")
	}, mount)
}

func TestAnImportSaysWhatItDid(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		s.put("c", "plain.txt", "old")
		done := decoded[api.Import](s.upload("/v1/corpora/c/import?replace=true",
			part{"files", "t.csv", []byte("\uFEFFName;Text;Label\r\none;first;a\r\n\r\ntwo;second;\r\n")},
			part{"files", "s.fa", []byte(">s1\nACGT\n>s2\nGGCC\n")},
			part{"files", "plain.txt", []byte("new")},
			part{"files", ".DS_Store", []byte("litter")},
			part{"label", "", []byte("rest")},
		))
		if done.Stored != 5 || done.Replaced != 1 || done.SkippedCount != 1 || done.Skipped[0].Name != ".DS_Store" {
			t.Errorf("%+v", done)
		}
		if corpus := decoded[api.Corpus](s.get("/v1/corpora/c")); fmt.Sprint(corpus.Objects,
			corpus.Labels) != "5 map[a:1 rest:4]" || corpus.Bytes != done.Bytes {
			t.Errorf("%+v", corpus)
		}
	})
}

func TestABadImportStoresNothing(t *testing.T) {
	small := func(_ *engine.Config, c *Config) { c.Imports = ImportLimits{Bytes: 100_000, Entries: 300} }
	onEachDatabase(t, func(_ *testing.T, s *testServer) {
		good, rows := part{"files", "good.txt", []byte("fine")}, "name,text\n"
		for i := range 200 {
			rows += fmt.Sprintf("n%d,text\n", i)
		}
		const path = "/v1/corpora/c/import"
		s.upload(path, good, part{"files", "t.csv", []byte(rows + "n3,again\n")}).refused(422, "doubled_name", "t.csv",
			"202", "n3")
		s.upload(path, part{"files", "t.csv", []byte(rows)}, part{"files", "u.csv", []byte(rows)}).refused(413,
			"too_many_entries", "--max-import-items")
		s.upload(path, good, part{"files", "large", make([]byte, 100_001)}).refused(413, "request_too_large",
			"--max-import-size")
		s.upload(path, good, part{"file", "other", nil}).refused(400, "unknown_part")
		s.upload(path, good, part{"colour", "", []byte("red")}).refused(400, "unknown_option", "colour")
		s.upload(path, part{"files", ".DS_Store", nil}).refused(422, "no_items")
		s.upload(path).refused(400, "missing_input")
		s.postJSON(path, "{}").refused(415, "unsupported_type")
		s.get("/v1/corpora/c").refused(404, "unknown_corpus")
	}, small)
}

func TestAChangeToACorpusShowsInTheNextSearch(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		query := testkit.DNA(1, 2000)
		nearest := func() string {
			return decoded[api.Search](s.upload("/v1/search?corpus=c",
				part{"files", "q", query})).Results[0].Neighbors[0].Name
		}
		s.put("c", "far", string(testkit.DNA(2, 2000)))
		s.put("c", "near", string(testkit.Edited(1, query, 50)))
		before := nearest()
		s.put("c", "far", string(query))
		replaced := nearest()
		s.delete("/v1/corpora/c/objects/far")
		if got := []string{before, replaced, nearest()}; !slices.Equal(got, []string{"near", "far", "near"}) {
			t.Error(got)
		}
		if strings.Contains(string(s.get("/metrics").body), "\nncd_cache_hits_total 0\n") {
			t.Error("no work was reused")
		}
	})
}

func TestAMountThatIsGoneHidesNoOtherCorpus(t *testing.T) {
	mount, folder := mounting(t, "gone", map[string][]byte{"a": {1}})
	s := newTestServer(t, mount)
	s.put("kept", "a", "")
	must(t, os.RemoveAll(folder))
	if list := decoded[api.CorpusPage](s.get("/v1/corpora")); len(list.Corpora) != 2 {
		t.Errorf("%+v", list)
	}
}

func TestARequestsLimitHoldsAfterUnpacking(t *testing.T) {
	s := newTestServer(t, func(c *engine.Config, _ *Config) { c.Limits.RequestBytes = 100_000 })
	packed := zstd.EncodeTo(nil, make([]byte, 60_000))
	s.upload("/v1/ncd", part{"x", "x", packed}, part{"y", "y", packed}).refused(413, "unpacks_too_large",
		"--max-request-size")
}
