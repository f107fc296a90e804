package handlers

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/handlers/problem"
	"github.com/ncdserver/ncdserver/internal/render"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestEachExampleOfTheSpecComesInEachFormat(t *testing.T) {
	s := newTestServer(t)
	for _, computation := range compute.All {
		kind, offered := computation.Name, render.Served(computation.Name)
		operation := operationOf(t, computation)
		example, err := json.Marshal(operation.RequestBody.Value.Content.Get("application/json").Example)
		must(t, err)
		names := operation.Parameters.GetByInAndName("query", "format").Schema.Value.Enum
		if len(names) != len(offered) {
			t.Errorf("%s: the spec has the formats %v, and the server %d", kind, names, len(offered))
		}
		// Of formats with one media type, Accept gives the first.
		firstOfType := map[string][]byte{}
		for _, name := range names[:len(names)-1] { // the last holds them all, with a boundary of its own each time
			byName := s.postJSON(fmt.Sprintf("/v1/%s?format=%s", kind, name), string(example))
			mediaType := byName.header.Get("Content-Type")
			if firstOfType[mediaType] == nil {
				firstOfType[mediaType] = byName.body
			}
			accepted := s.postJSON("/v1/"+kind, string(example), "Accept", "*/*, image/png, "+mediaType)
			if byName.status != http.StatusOK || len(byName.body) == 0 ||
				!slices.Equal(firstOfType[mediaType], accepted.body) {
				t.Errorf("%s as %s: %d %.200s", kind, name, byName.status, byName.body)
			}
		}
	}
}

func TestOtherFormatsCarryWarningsInAHeader(t *testing.T) {
	parts := asParts("files", make([][]byte, 30))
	for i := range parts {
		parts[i].name += strings.Repeat("語😀", 40)
	}
	r := newTestServer(t).upload("/v1/matrix?format=csv&codec=gzip", parts...)
	var warnings []api.Warning
	must(t, json.Unmarshal([]byte(r.header.Get("NCD-Warnings")), &warnings))
	if r.header.Get("NCD-Reliable") != "false" || warningCodes(warnings) != "overhead_dominates empty_input" ||
		!strings.Contains(warnings[1].Message, "語😀") {
		t.Errorf("%v", r.header)
	}
}

func TestTheGeneratedClient(t *testing.T) {
	s := newTestServer(t)
	client, err := api.NewClientWithResponses(s.url, api.WithHTTPClient(s.client))
	must(t, err)
	got, err := client.NCDWithResponse(t.Context(), &api.NCDParams{Codec: new("s2")},
		api.PairInputs{X: api.Input{Text: new("hello")}, Y: &api.Input{Base64: new([]byte("world"))}})
	must(t, err)
	if want := s.pair([]byte("hello"), []byte("world"), "codec=s2"); got.JSON200 == nil ||
		got.JSON200.Compressed != want.Compressed {
		t.Errorf("%s", got.Body)
	}
}

func TestMetricsCountWorkAndHoldNoUsersText(t *testing.T) {
	mounted, _ := mounting(t, "private", map[string][]byte{"a": testkit.Text(1, 20_000)})
	s := newTestServer(t, mounted)
	for range 2 {
		s.postJSON("/v1/ncd?codec=gzip:3&prepare=none",
			`{"x": {"ref": "private/a"}, "y": {"text": "`+strings.Repeat("private ", 2500)+`"}}`)
	}
	s.send("PRIVATE", "/private", nil)
	text := string(s.send(http.MethodGet, "/metrics", nil).body)
	for _, line := range []string{
		`ncd_codec_input_bytes_total{codec="gzip",level="3"} 220000`, // x once, as it is cached; y, xy and yx twice
		`ncd_codec_busy_seconds_total{codec="gzip",level="3"} 0.`,
		`ncd_http_requests_total{code="200",method="POST",route="/v1/ncd"} 2`,
		`ncd_unreliable_results_total{kind="ncd"} 2`,
		"ncd_cache_hits_total 2", "ncd_cache_misses_total 2", "ncd_workers_busy 0",
	} {
		if !strings.Contains(text, line) {
			t.Errorf("no %s in:\n%s", line, text)
		}
	}
	if strings.Contains(strings.ToLower(text+s.log.String()), "private") {
		t.Errorf("a user's text is in:\n%s%s", text, s.log)
	}
}

func TestAFullQueueAndAHangUp(t *testing.T) {
	s := newTestServer(t, func(c *engine.Config, _ *Config) { c.Pool.Workers, c.Pool.Queue = 1, 0 })
	long := part{"x", "x", testkit.Text(1, 2_000_000)}
	const path = "/v1/sweep?codec=bzip2&points=500"
	body, mediaType := form(long)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url+path, body)
	must(t, err)
	request.Header.Set("Content-Type", mediaType)
	go func() {
		if response, err := s.client.Do(request); err == nil {
			response.Body.Close()
		}
	}()
	eventually(t, "the sweep runs", func() bool {
		return strings.Contains(string(s.send(http.MethodGet, "/metrics", nil).body),
			`ncd_codec_input_bytes_total{codec="bzip2",level="9"}`) && s.Engine.Pool.Busy() == 1
	})

	refusal := s.upload(path, long)
	refusal.refused(429, "queue_full")
	if refusal.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.pair([]byte("a small request"), []byte("is still answered"), "")
	hangUp()
	eventually(t, "the work stops", func() bool {
		return s.Engine.Pool.Busy() == 0 && s.Engine.Pool.AdmittedBytes() == 0
	})
}

func TestAStalledClientHoldsLittleAndNotForLong(t *testing.T) {
	s := newTestServer(t, func(_ *engine.Config, c *Config) { c.StallTimeout = 300 * time.Millisecond })
	connection, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	must(t, err)
	defer connection.Close()
	_, err = fmt.Fprint(connection,
		"POST /v1/ncd HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"+
			"Content-Length: 900000000\r\n\r\n{")
	must(t, err)
	for range 8 { // a dribble earns no more time
		time.Sleep(50 * time.Millisecond)
		_, _ = connection.Write([]byte(" "))
		if s.Engine.Pool.AdmittedBytes() > 1<<20 {
			t.Errorf("%d bytes are held", s.Engine.Pool.AdmittedBytes())
		}
	}
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	must(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusRequestTimeout || s.Engine.Pool.AdmittedBytes() != 0 {
		t.Errorf("%s, with %d bytes held", response.Status, s.Engine.Pool.AdmittedBytes())
	}
}

func TestAPanicIsLoggedAndNotShown(t *testing.T) {
	s := newTestServer(t)
	s.router.Get("/broken", func(http.ResponseWriter, *http.Request) { panic("the inner cause") })
	r := s.send(http.MethodGet, "/broken", nil, problem.RequestIDHeader, "trace-1")
	r.refused(500, "internal_error")
	if strings.Contains(string(r.body), "inner") ||
		!strings.Contains(s.log.String(), `request_id=trace-1 error="panic: the inner cause`) {
		t.Errorf("%s\n%s", r.body, s.log)
	}
	if id := s.send(http.MethodGet, "/healthz", nil, problem.RequestIDHeader,
		"a <b> c").header.Get(problem.RequestIDHeader); id == "" || strings.Contains(id, "<") {
		t.Errorf("request id %q", id)
	}
}

func TestDrainingFailsReadinessOnly(t *testing.T) {
	s := newTestServer(t)
	decoded[api.Status](s.send(http.MethodGet, "/readyz", nil))
	s.Drain()
	s.send(http.MethodGet, "/readyz", nil).refused(503, "shutting_down")
	decoded[api.Status](s.send(http.MethodGet, "/healthz", nil))
	s.pair(nil, nil, "")
}

func TestAPanicInACodecFailsOneRequest(t *testing.T) {
	rig(t, func(context.Context) error { panic("in the codec") })
	s := newTestServer(t)
	s.upload("/v1/ncd?codec=s2:1", part{"x", "x", []byte("a")}, part{"y", "y", []byte("b")}).refused(500,
		"internal_error")
	if s.pair([]byte("a"), []byte("a"), "").NCD != 0 || s.Engine.Pool.Busy() != 0 {
		t.Error("the server did not go on")
	}
}
