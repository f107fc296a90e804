package plan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/engine/cache"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

var codeOption = options.Int{Name: "code", Default: 7, Help: "Only for tests."}

// testHost is a host with a store in memory.
type testHost struct {
	*Host
	t      *testing.T
	pool   *pool.Pool
	stored map[object.Digest][]byte
	reads  int
}

func newTestHost(t *testing.T, memoryBytes int64) *testHost {
	b := &testHost{
		t: t, pool: pool.New(pool.Config{Workers: 2, MemoryBytes: memoryBytes, Queue: 8}),
		stored: map[object.Digest][]byte{},
	}
	b.Host = &Host{
		Limits: Limits{ObjectBytes: 1 << 30, RequestBytes: 1 << 30, DirectWork: time.Minute, JobWork: time.Hour},
		Cache:  cache.New[CacheKey](64 << 20),
		Read: func(_ context.Context, digests []object.Digest, each func(object.Digest, []byte) error) error {
			for _, digest := range digests {
				b.reads++
				if err := each(digest, b.stored[digest]); err != nil {
					return err
				}
			}
			return nil
		},
	}
	return b
}

func (b *testHost) store(name, label string, data []byte) object.Input {
	input := object.New(name, label, data)
	b.stored[input.Digest], input.Data = data, nil
	return input
}

func (b *testHost) build(direct bool, items []object.Input, planner Planner) (*Plan, error) {
	set, err := options.Parse(nil, append(options.List{codeOption}, PreparationOptions...)...)
	if err != nil {
		b.t.Fatal(err)
	}
	ticket := b.pool.Ticket()
	b.t.Cleanup(ticket.Close)
	task := Task{Kind: "test", Options: set, Inputs: map[role.Role][]object.Input{role.Items: items}}
	return b.Build(b.t.Context(), ticket, task, planner, direct)
}

func (b *testHost) compute(items []object.Input, planner Planner) answer.Result {
	b.t.Helper()
	p, err := b.build(true, items, planner)
	if err != nil {
		b.t.Fatal(err)
	}
	result, err := p.Compute(b.t.Context())
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

func finishing(check func(Outputs), warnings ...answer.Warning) Finisher {
	return Finisher{Make: func(_ context.Context, outputs Outputs) (answer.Result, error) {
		check(outputs)
		return &answer.Common{Warnings: warnings}, nil
	}}
}

func codeOf(err error) string {
	if found, ok := errors.AsType[*fault.Error](err); ok {
		return found.Code
	}
	return fmt.Sprint(err)
}

func TestALaterStageSharesOutWorkThatAnEarlierOneFound(t *testing.T) {
	const pieces = 7
	var builds atomic.Int64
	var got []float64
	result := newTestHost(t, 1<<30).compute(nil, func(b *Builder) (Finisher, error) {
		first := b.Add(Tile{Work: time.Second, Run: func(context.Context, Outputs) ([]float64, error) {
			return []float64{3, 1, 4, 1, 5}, nil
		}})
		b.EndStage()
		found := Once(func(_ context.Context, earlier Outputs) ([]float64, error) {
			builds.Add(1)
			return slices.Sorted(slices.Values(earlier[first])), nil
		})
		for piece := range pieces {
			b.Add(Tile{ReadsEarlier: true, Run: func(ctx context.Context, earlier Outputs) ([]float64, error) {
				list, err := found(ctx, earlier)
				span := Span{To: len(list)}.Piece(piece, pieces)
				return list[span.From:span.To], err
			}})
		}
		b.Unused(prepareOption)
		keep := func(outputs Outputs) { got = slices.Concat(outputs[1:]...) }
		return finishing(keep, answer.Warning{Code: answer.CodecBlind}), nil
	}).Shared()
	if !slices.Equal(got, []float64{1, 1, 3, 4, 5}) || builds.Load() != 1 {
		t.Errorf("got %v from %d builds", got, builds.Load())
	}
	if result.Reliable || result.Options["code"] != "7" || result.Options["prepare"] != "" {
		t.Errorf("%+v", result)
	}
}

func TestOnceTriesAgainAfterAnError(t *testing.T) {
	get := Once(func(ctx context.Context, _ Outputs) (int, error) { return 1, ctx.Err() })
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for i, ctx := range []context.Context{ended, t.Context(), ended} {
		if _, err := get(ctx, nil); (err != nil) != (i == 0) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func TestWhatCannotBeDoneIsRefusedBeforeTheWork(t *testing.T) {
	for _, c := range []struct {
		tile          Tile
		resultBytes   int64
		asCall, asJob string
	}{
		{Tile{Work: time.Second}, 0, "<nil>", "<nil>"},
		{Tile{Work: 2 * time.Minute}, 0, "too_much_work", "<nil>"},
		{Tile{Work: 2 * time.Hour}, 0, "too_much_work", "too_much_work"},
		{Tile{ScratchBytes: 1 << 30}, 0, "memory_limit", "memory_limit"},
		{Tile{}, 1 << 30, "<nil>", "memory_limit"}, // a direct call streams its result
	} {
		for direct, want := range map[bool]string{true: c.asCall, false: c.asJob} {
			_, err := newTestHost(t, 1<<28).build(direct, nil, func(b *Builder) (Finisher, error) {
				b.Add(c.tile)
				return Finisher{ResultBytes: c.resultBytes}, nil
			})
			if codeOf(err) != want {
				t.Errorf("%+v, direct %v: %v", c, direct, err)
			}
		}
	}
}

func TestLongNamesAreCounted(t *testing.T) {
	for nameBytes, want := range map[int]string{10: "<nil>", 4000: "memory_limit"} {
		items := slices.Repeat([]object.Input{object.New(strings.Repeat("n", nameBytes), "", nil)}, 1000)
		_, err := newTestHost(t, 3<<20).build(true, items, func(b *Builder) (Finisher, error) {
			_, err := b.Load(items)
			return Finisher{}, err
		})
		if codeOf(err) != want {
			t.Errorf("names of %d bytes: %v", nameBytes, err)
		}
	}
}

func TestPairTilesGiveTheSizesThatTheCodecDoes(t *testing.T) {
	var items []object.Input
	for i := range 9 {
		items = append(items, object.New(strconv.Itoa(i), "", testkit.Edited(i, testkit.Text(i%3, 100+500*i), 1+5*i)))
	}
	for _, name := range []string{"mix", "gzip"} {
		entry, err := codecs.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		m := &distance.Measure{Entry: entry, Formula: distance.Max}
		newTestHost(t, 1<<30).compute(items, func(b *Builder) (Finisher, error) {
			loaded, err := b.Load(items)
			if err != nil {
				return Finisher{}, err
			}
			pairs, err := b.AddAnalysisAndPairTiles(m, loaded, SquareInReach)
			return finishing(func(outputs Outputs) {
				grid, _ := pairs.Gather(outputs)
				for cell := range len(items) * len(items) {
					x, y := cell/len(items), cell%len(items)
					if want := jointSize(t, m, loaded[x], loaded[y]); grid.Joint(x, y) != want {
						t.Errorf("%s: C(%d %d) = %v, want %v", name, x, y, grid.Joint(x, y), want)
					}
				}
			}), err
		})
	}
}

func jointSize(t *testing.T, m *distance.Measure, x, y Item) float64 {
	first, firstErr := m.Analyze(t.Context(), x.Data())
	second, secondErr := m.Analyze(t.Context(), y.Data())
	size, err := m.Joint(t.Context(), first, second)
	if err := errors.Join(firstErr, secondErr, err); err != nil {
		t.Error(err)
	}
	return size
}

func TestCachedWorkFollowsACorpusAndUploadsLeaveNoTrace(t *testing.T) {
	host := newTestHost(t, 1<<30)
	wasCached := func(items ...object.Input) (found bool) {
		host.compute(items, func(b *Builder) (Finisher, error) {
			cached := CacheFor[string](b, role.Items, "test")
			_, found = cached.Get()
			cached.Put("work", 4)
			_, err := b.Load(items)
			return finishing(func(Outputs) {}), err
		})
		return found
	}
	upload := object.New("a", "", []byte("text"))
	wasCached(upload)
	if wasCached(upload) || host.Cache.Stats().Bytes != 0 {
		t.Error("an upload was cached")
	}
	a, b := host.store("a", "one", []byte("first")), host.store("b", "one", []byte("second"))
	relabelled := b
	relabelled.Label = "two"
	got := []bool{wasCached(a, b), wasCached(a, b), wasCached(a, relabelled), wasCached(a)}
	if !slices.Equal(got, []bool{false, true, false, false}) || host.reads != 2 {
		t.Errorf("found %v after %d reads", got, host.reads)
	}
}

func TestTextBytesBoundsTheJSON(t *testing.T) {
	for _, text := range []string{"", "plain", `"\`, "\x00\n\x1f", "\xff\xfe", "語😀\u2028<&>\uFFFD"} {
		var with, without bytes.Buffer
		err := errors.Join(
			answer.WriteJSON(&with, &answer.Common{Warnings: []answer.Warning{{Items: []string{"a", text}}}}),
			answer.WriteJSON(&without, &answer.Common{Warnings: []answer.Warning{{Items: []string{"a"}}}}))
		if size := int64(with.Len() - without.Len()); err != nil || size > TextBytes(text) {
			t.Errorf("%q takes %d bytes, over %d: %v", text, size, TextBytes(text), err)
		}
	}
}
