package handlers

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
)

var threeTokens = guarded(Access{Tokens: []string{"one", "two"}, ReadTokens: []string{"read"}})

func TestACallerIsToldWhoItIs(t *testing.T) {
	if got := decoded[api.Access](newTestServer(t).get("/v1/access")); got != (api.Access{Role: "open"}) {
		t.Error(got)
	}
	s := newTestServer(t, threeTokens)
	s.get("/v1/access").refused(401, "missing_token")
	// The ids are as sha256sum gives them.
	for token, want := range map[string]api.Access{
		"one": {Role: "full", TokenID: "7692c3ad"}, "read": {Role: "read", TokenID: "3316348d"},
	} {
		if got := decoded[api.Access](s.get("/v1/access", "Authorization", "Bearer "+token)); got != want {
			t.Errorf("%s: %+v", token, got)
		}
	}
}

func TestEachTokenHasItsOwnIdempotencyKeys(t *testing.T) {
	s, jobs := newTestServer(t, threeTokens), map[string]bool{}
	for range 2 {
		for token, text := range map[string]string{"one": "a", "two": "a", "read": "b"} {
			body := `{"x": {"text": "` + text + `"}}`
			jobs[s.submit("/v1/explain", body, "Authorization", "Bearer "+token, "Idempotency-Key", "k")] = true
		}
	}
	if len(jobs) != 3 {
		t.Errorf("three tokens made the jobs %v", jobs)
	}
}

func TestWhatABrowserGetsOfAJob(t *testing.T) {
	s := newTestServer(t)
	s.importTexts("c", 3, 200)
	job := s.submit("/v1/matrix?corpus=c&format=csv", "{}")
	if stream := string(s.get(job + "/events").body); !strings.HasSuffix(stream, "}\nid: ended\n\n") {
		t.Errorf("%q", stream)
	}
	s.get(job+"/events", "Last-Event-ID", "ended").is(http.StatusNoContent)
	result := s.get(job+"/result", "Accept", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8")
	if mediaType := result.header.Get("Content-Type"); !strings.HasPrefix(mediaType, "text/csv") {
		t.Errorf("a job that was sent for CSV came as %s", mediaType)
	}
	if subject := s.job(job).Subject; subject != "corpus c (3 items)" {
		t.Error(subject)
	}
}

func TestACancelledImportStoresNothing(t *testing.T) {
	s := newTestServer(t)
	send := func(corpus, key string) reply {
		body, mediaType := form(part{"files", "a.txt", []byte("text")})
		path := "/v1/corpora/" + corpus + "/import"
		return s.send(http.MethodPost, path, body, "Content-Type", mediaType, "Idempotency-Key", key)
	}
	cancel := func(key string) reply {
		return s.send(http.MethodPost, "/v1/corpora/c/import/cancel", nil, "Idempotency-Key", key)
	}
	cancel("").refused(400, "bad_parameter", "Idempotency-Key")
	cancel("early").is(http.StatusNoContent)
	send("c", "early").refused(409, "import_cancelled")
	s.get("/v1/corpora/c").refused(404, "unknown_corpus")
	send("other", "early").is(http.StatusOK)
	send("c", "late").is(http.StatusOK)
	cancel("late").refused(409, "already_stored")
}

func TestMembersAreFilteredAndShowTheirPreparedText(t *testing.T) {
	files := map[string][]byte{
		"cats/Tom.txt": []byte("\xff\xfeT\x00o\x00m\x00c\x00a\x00t\x00"), "cats/photo": {0, 1, 2, 0xff},
		"dogs/tom.txt.gz": []byte("\x1f\x8b\x08 is cut off"), "dogs/rex": []byte("Rex"),
	}
	mounted, _ := mounting(t, "m", files)
	s := newTestServer(t, mounted)
	for name, data := range files {
		s.put("s", name+"?label="+name[:4], string(data)).is(http.StatusCreated)
	}
	for _, corpus := range []string{"m", "s"} {
		for query, want := range map[string]string{
			"name=TOM&excerpt=3":    "cats/Tom.txt:Tom… dogs/tom.txt.gz: ",
			"label=cats&excerpt=99": "cats/Tom.txt:Tomcat cats/photo: ",
			"label=dogs&limit=1":    "dogs/rex: dogs/rex",
		} {
			page, got := decoded[api.MemberPage](s.get("/v1/corpora/"+corpus+"/objects?"+query)), ""
			for _, member := range page.Objects {
				got += member.Name + ":" + member.Excerpt + " "
			}
			if got+page.Next != want {
				t.Errorf("%s, %s: %q", corpus, query, got+page.Next)
			}
		}
	}
}

func TestMetricsExistBeforeTheirFirstEventAndHaveNoGaps(t *testing.T) {
	s := newTestServer(t)
	s.get("/v1/codecs")
	families, err := s.Registry.Gather()
	must(t, err)
	found := 0
	for _, family := range families {
		switch family.GetName() {
		case "ncd_warnings_total":
			found++
		case "ncd_http_request_duration_seconds":
			found++
			buckets := family.Metric[0].Histogram.Bucket
			for i, bucket := range buckets[1:] {
				if bucket.GetUpperBound() > 2.51*buckets[i].GetUpperBound() {
					t.Errorf("the buckets jump to %v s", bucket.GetUpperBound())
				}
			}
		}
	}
	if found != 2 {
		t.Error("a metric is missing")
	}
}
