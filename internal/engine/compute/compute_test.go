package compute

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/engine/cache"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// These tests hold every row of the table to what the engine and the jobs rely on.

// samples are labelled texts, with names that JSON must escape.
var samples = sync.OnceValue(func() (items []object.Input) {
	text := testkit.Text(1, 800)
	for i := range 40 {
		name, family := strconv.Itoa(i)+strings.Repeat("\x01\"'é", 100), i%4
		label := name[len(name)-200-5*family:]
		items = append(items, object.New(name, label, testkit.Edited(i, text[200*family:][:200], 4)))
	}
	return items
})

// sampleInputs puts the samples in the roles that a computation needs.
func sampleInputs(c *Computation) map[role.Role][]object.Input {
	items := samples()
	switch {
	case c.Takes(role.Corpus):
		return map[role.Role][]object.Input{role.Corpus: items[:30], role.Items: items[30:]}
	case c.Takes(role.Items):
		return map[role.Role][]object.Input{role.Items: items}
	}
	return map[role.Role][]object.Input{role.X: items[:1], role.Y: items[4:5]}
}

func build(t *testing.T, c *Computation, values options.Values, direct bool) (*plan.Plan, error) {
	set, err := c.ParseOptions(values)
	if err != nil {
		return nil, err
	}
	host := &plan.Host{
		Limits: plan.Limits{ObjectBytes: 1 << 30, RequestBytes: 1 << 30, DirectWork: time.Hour, JobWork: time.Hour},
		Cache:  cache.New[plan.CacheKey](0),
	}
	ticket := pool.New(pool.Config{Workers: 2, MemoryBytes: 4 << 30}).Ticket()
	t.Cleanup(ticket.Close)
	task := plan.Task{Kind: c.Name, Options: set, Inputs: sampleInputs(c)}
	planning, cancel := context.WithCancel(t.Context())
	defer cancel() // a job's plan outlives the request that made it
	return host.Build(planning, ticket, task, c.Plan, direct)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func jsonOf(t *testing.T, result answer.Result) string {
	var text strings.Builder
	if err := answer.WriteJSON(&text, result); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// eachRow runs a test for each computation, with its defaults and with each option that enlarges a result at its most.
func eachRow(t *testing.T, test func(*testing.T, *Computation, options.Values)) {
	for _, c := range All {
		largest := options.Values{}
		for _, option := range c.Options {
			if spec := option.Spec(); spec.Max != nil && *spec.Max > 1 && *spec.Max <= 1<<21 {
				largest[spec.Name] = strconv.Itoa(int(*spec.Max))
			}
		}
		t.Run(c.Name, func(t *testing.T) { test(t, c, nil) })
		if len(largest) > 0 {
			t.Run(c.Name+" at its largest", func(t *testing.T) { test(t, c, largest) })
		}
	}
}

func TestEachResultHasItsTypeAndFitsItsEstimate(t *testing.T) {
	eachRow(t, func(t *testing.T, c *Computation, values options.Values) {
		p := must(build(t, c, values, true))
		result := must(p.Compute(t.Context()))
		if got, want := reflect.TypeOf(result), reflect.TypeOf(c.NewResult()); got != want {
			t.Errorf("the plan makes a %v, and the row declares a %v", got, want)
		}
		var rows [][]float64
		if numeric, ok := result.(answer.Numeric); ok {
			result, rows = numeric.SplitRows()
		}
		size := int64(len(jsonOf(t, result)) + 8*(len(rows)+len(slices.Concat(rows...))))
		if size > p.ResultBytes() {
			t.Errorf("the result has %d bytes, and its estimate is %d", size, p.ResultBytes())
		}
	})
}

// A job's tiles may each run in another process, which has only the outputs that the tile asks for.
func TestTilesOnSeparateWorkersGiveTheSameResult(t *testing.T) {
	eachRow(t, func(t *testing.T, c *Computation, values options.Values) {
		want := jsonOf(t, must(must(build(t, c, values, true)).Compute(t.Context())))
		last := must(build(t, c, values, false))
		outputs := make(plan.Outputs, last.Tiles())
		for _, stage := range last.Stages() {
			for tile := stage.To - 1; tile >= stage.From; tile-- {
				worker, span := must(build(t, c, values, false)), plan.Span{From: tile, To: tile + 1}
				known := make(plan.Outputs, len(outputs))
				if worker.ReadsEarlier(span) {
					copy(known, outputs[:stage.From])
				}
				if err := worker.Run(t.Context(), span, known); err != nil || worker.Version() != last.Version() {
					t.Fatalf("tile %d of %s, in %s: %v", tile, last.Version(), worker.Version(), err)
				}
				outputs[tile] = known[tile]
			}
		}
		if got := jsonOf(t, must(last.Finish(t.Context(), outputs))); got != want {
			t.Errorf("got  %.300s\nwant %.300s", got, want)
		}
	})
}

func TestTheStatedOptionsMakeTheSameResultAgain(t *testing.T) {
	eachRow(t, func(t *testing.T, c *Computation, values options.Values) {
		first := must(must(build(t, c, values, true)).Compute(t.Context()))
		stated := first.Shared().Options
		if slices.ContainsFunc(c.Options, func(o options.Option) bool {
			return o.Spec().Name == "overhead"
		}) && stated["overhead"] != "include" {
			t.Errorf("overhead is not among %v", stated)
		}
		if again := must(must(build(t, c, stated, true)).Compute(t.Context())); jsonOf(t, again) != jsonOf(t, first) {
			t.Errorf("%v gave another result", stated)
		}
	})
}

func TestEachRowHasDistinctOptionsAndTheirBoundsHold(t *testing.T) {
	for _, c := range All {
		seen := map[string]bool{}
		for _, option := range c.AllOptions() {
			spec := option.Spec()
			if _, isInput := role.OfKey(spec.Name); seen[spec.Name] || isInput {
				t.Errorf("%s: the name %s is taken", c.Name, spec.Name)
			}
			seen[spec.Name] = true
			for outward, bound := range map[float64]*float64{-1: spec.Min, +1: spec.Max} {
				if bound == nil {
					continue
				}
				_, within := c.ParseOptions(options.Values{spec.Name: strconv.FormatFloat(*bound, 'f', -1, 64)})
				_, past := c.ParseOptions(options.Values{spec.Name: strconv.FormatFloat(*bound+outward, 'f', -1, 64)})
				if within != nil || past == nil || !strings.Contains(past.Error(), spec.Name) {
					t.Errorf("%s: %s at %v: %v; past it: %v", c.Name, spec.Name, *bound, within, past)
				}
			}
		}
	}
}

func TestStepAndLengthsStandBesideTheDefaultOfPoints(t *testing.T) {
	for _, c := range []struct {
		values options.Values
		points int // 0 where the options conflict
	}{
		{options.Values{"points": "64"}, 64},
		{options.Values{"points": "64", "lengths": "10,20"}, 2},
		{options.Values{"points": "64", "step": "1000"}, 1},
		{options.Values{"points": "63", "step": "1000"}, 0},
		{options.Values{"lengths": "10", "step": "1000"}, 0},
	} {
		points := 0
		if p, err := build(t, Sweep, c.values, true); err == nil {
			points = len(must(p.Compute(t.Context())).(*sweep.Result).Series[0].Points)
		}
		if points != c.points {
			t.Errorf("%v gave %d points, want %d", c.values, points, c.points)
		}
	}
}
