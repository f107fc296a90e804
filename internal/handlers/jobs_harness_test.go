package handlers

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func (s *testServer) submit(path, body string, headers ...string) string {
	s.t.Helper()
	return s.postJSON(path, body,
		append(headers, "Prefer", "wait=1, respond-async")...).is(http.StatusAccepted).header.Get("Location")
}

func (s *testServer) job(location string) api.Job {
	s.t.Helper()
	return decoded[api.Job](s.get(location))
}

// events follows a job to its end.
func (s *testServer) events(location string) (events []api.Job) {
	s.t.Helper()
	for event := range strings.SplitSeq(strings.TrimSpace(string(s.get(location+"/events").is(http.StatusOK).body)),
		"\n\n") {
		events = append(events, api.Job{})
		event = strings.TrimSuffix(event, "\nid: ended")
		must(s.t, json.Unmarshal([]byte(strings.TrimPrefix(event, "data: ")), &events[len(events)-1]))
	}
	return events
}

func (s *testServer) result(location string) []byte {
	s.t.Helper()
	s.events(location)
	return s.get(location + "/result").is(http.StatusOK).body
}

func (s *testServer) importTexts(corpus string, count, size int) {
	s.t.Helper()
	var parts []part
	for i := range count {
		parts = append(parts, part{"files", strconv.Itoa(i%2) + "/t" + strconv.Itoa(i), testkit.Text(i, size+i)})
	}
	s.upload("/v1/corpora/"+corpus+"/import?labels=folder", parts...).is(http.StatusOK)
}

func (s *testServer) storedBytes() int64 {
	bytes, err := s.Store.Usage(s.t.Context())
	must(s.t, err)
	return bytes
}

// rigged is s2 with a high estimate of its cost, which cuts small inputs into many bundles, and with a hook on each
// row.
type rigged struct {
	codec.Codec
	onRow func(context.Context) error
}

const riggedMatrix = "/v1/matrix?corpus=c&codec=s2:1"

func rig(t *testing.T, onRow func(context.Context) error) *codecs.Entry {
	entry := &codecs.All()[slices.IndexFunc(codecs.All(), func(e codecs.Entry) bool { return e.Name == "s2:1" })]
	original := *entry
	entry.Codec = rigged{entry.Codec, onRow}
	t.Cleanup(func() { *entry = original })
	return entry
}

func (r rigged) Cost(x, y int) codec.Cost {
	cost := r.Codec.Cost(x, y)
	cost.Time = 50 * time.Millisecond
	return cost
}

func (r rigged) Prime(ctx context.Context, x codec.Object) (codec.Row, error) {
	if err := r.onRow(ctx); err != nil {
		return nil, err
	}
	return r.Codec.Prime(ctx, x)
}

// gate lets so many rows through, and holds the rest until it has more or they are cancelled.
type gate struct{ rows, held atomic.Int64 }

func (g *gate) pass(ctx context.Context) error {
	g.held.Add(1)
	defer g.held.Add(-1)
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		if left := g.rows.Load(); left > 0 && g.rows.CompareAndSwap(left, left-1) {
			break
		}
	}
	return ctx.Err()
}
