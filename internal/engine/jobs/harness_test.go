package jobs

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net/url"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/store/catalog"
	"github.com/ncdserver/ncdserver/internal/store/mount"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

// node is a manager with an engine and a store of its own.
type node struct {
	*Manager
	t *testing.T
}

type nodeConfig struct {
	store      store.Config
	workers    int
	mounts     mount.Folders
	retryDelay time.Duration
}

func newNode(t *testing.T, config nodeConfig) node {
	const plenty = 1 << 30
	limits := engine.Limits{
		ObjectBytes: plenty, RequestBytes: plenty, Items: plenty, DirectWork: time.Hour, JobWork: time.Hour,
	}
	data := testdb.Open(t, config.store)
	corpora := catalog.New(data, config.mounts, limits.CheckObjectSize)
	manager, err := Start(Config{
		Engine: engine.New(engine.Config{
			Pool: pool.Config{Workers: 2, MemoryBytes: plenty, Queue: 64}, Limits: limits, Store: corpora,
		}),
		Store: data, Catalog: corpora, Logger: slog.New(slog.DiscardHandler), Metrics: prometheus.NewRegistry(),
		Workers: config.workers, KeepFor: time.Hour, MaxUnfinished: 100,
		RetryDelay: max(config.retryDelay, 20*time.Millisecond),
	})
	testkit.Must(t, err)
	n := node{manager, t}
	t.Cleanup(n.close)
	return n
}

func (n node) close() { testkit.Must(n.t, errors.Join(n.Stop(), n.store.Close())) }

func texts(count, size int) (sources []engine.Source) {
	for i := range count {
		sources = append(sources, engine.Source{Name: "t" + strconv.Itoa(i), Data: testkit.Text(i, size+i%7)})
	}
	return sources
}

func newRequest(kind, query string, items []engine.Source) engine.Request {
	request := engine.Request{Kind: kind, Options: options.Values{}, Sources: map[role.Role][]engine.Source{}}
	values, _ := url.ParseQuery(query)
	for name := range values {
		request.Options[name] = values.Get(name)
	}
	if items != nil {
		request.Sources[role.Items] = items
	}
	return request
}

func (n node) trySubmit(s Submission) (api.Job, error) {
	ticket := n.config.Engine.Pool.Ticket()
	defer ticket.Close()
	s.Resolve = func() (plan.Task, error) { return n.config.Engine.Resolve(n.t.Context(), ticket, s.Request) }
	return n.Submit(n.t.Context(), ticket, s)
}

func (n node) submit(request engine.Request) api.Job {
	n.t.Helper()
	job, err := n.trySubmit(Submission{Request: request})
	testkit.Must(n.t, err)
	return job
}

// await returns a job once it has ended.
func (n node) await(id string) (ended api.Job) {
	n.t.Helper()
	testkit.Must(n.t, n.Watch(n.t.Context(), id, func(job api.Job) error {
		ended = job
		return nil
	}))
	return ended
}

func (n node) asJSON(result answer.Result, err error) string {
	n.t.Helper()
	testkit.Must(n.t, err)
	var text bytes.Buffer
	testkit.Must(n.t, answer.WriteJSON(&text, result))
	return text.String()
}

func (n node) result(id string) string {
	n.t.Helper()
	n.await(id)
	ticket := n.config.Engine.Pool.Ticket()
	defer ticket.Close()
	result, err := n.Result(n.t.Context(), ticket, id)
	return n.asJSON(result.Value, err)
}

func (n node) direct(request engine.Request) string {
	n.t.Helper()
	ticket := n.config.Engine.Pool.Ticket()
	defer ticket.Close()
	task, err := n.config.Engine.Resolve(n.t.Context(), ticket, request)
	testkit.Must(n.t, err)
	return n.asJSON(n.config.Engine.Compute(n.t.Context(), ticket, task))
}

func (n node) usage() int64 {
	n.t.Helper()
	bytes, err := n.store.Usage(n.t.Context())
	testkit.Must(n.t, err)
	return bytes
}

func (n node) exec(statement string) {
	n.t.Helper()
	testkit.Must(n.t, n.store.Transact(n.t.Context(), func(tx store.Tx) error {
		_, err := tx.SQL.Exec(statement)
		return err
	}))
}

// rigged is s2:1 with another estimate of its cost, which decides the bundles, and with a hook on each row.
type rigged struct {
	codec.Codec
	cellTime time.Duration
	onRow    func(ctx context.Context, x []byte) error
}

const riggedCodec = "codec=s2:1"

func rig(t *testing.T, cellTime time.Duration, onRow func(ctx context.Context, x []byte) error) {
	entry := &codecs.All()[slices.IndexFunc(codecs.All(), func(e codecs.Entry) bool { return e.Name == "s2:1" })]
	original := entry.Codec
	entry.Codec = rigged{original, cellTime, onRow}
	t.Cleanup(func() { entry.Codec = original })
}

func (r rigged) Cost(x, y int) codec.Cost {
	cost := r.Codec.Cost(x, y)
	cost.Time = r.cellTime
	return cost
}

func (r rigged) Prime(ctx context.Context, x codec.Object) (codec.Row, error) {
	if r.onRow != nil {
		if err := r.onRow(ctx, x.Data()); err != nil {
			return nil, err
		}
	}
	return r.Codec.Prime(ctx, x)
}
