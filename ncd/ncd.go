// Package ncd computes the normalized compression distance in the caller's process.
//
// It runs the engine that ncdserver serves, so a result is the server's to the bit, and its JSON is the API's. A
// distance is near 0 for inputs that are alike and near 1 for unrelated ones. Read a result's Reliable and Warnings
// before its numbers.
//
// Inputs are prepared as the server prepares them: packed files are unpacked, and texts and sequences get one
// spelling. A list of one item that is an archive, a FASTA file or a table stands for the items in it. With("prepare",
// "none") and With("split", "none") turn these off.
//
// Every function is safe for concurrent use, changes none of its arguments, and stops soon after its context ends.
package ncd

import (
	"context"
	"math"
	"runtime"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Item is one of many inputs. Its Name is by default its index, and its Label may be empty.
type Item struct {
	Name, Label string
	Data        []byte
}

// Warning is something to know about a result. Code is stable, Message says what happened and what to do instead, and
// Items are the first of the Count items that are concerned.
type Warning = answer.Warning

// Error is a refusal of the inputs or the options. Code is stable, and Detail names the cause and the cure.
type Error = fault.Error

// call is a computation in the making.
type call struct {
	request engine.Request
	config  engine.Config
}

// inputs are a call's items, by the part that they play.
type inputs map[role.Role][]Item

func (c *call) add(r role.Role, items []Item) {
	for _, item := range items {
		source := engine.Source{Name: item.Name, Label: item.Label, Data: item.Data}
		c.request.Sources[r] = append(c.request.Sources[r], source)
	}
}

// run makes a computation, whose row gives results of type R.
func run[R answer.Result](ctx context.Context, row *compute.Computation, given inputs, opts []Option) (R, error) {
	c := newCall(row)
	for r, items := range given {
		c.add(r, items)
	}
	for _, option := range opts {
		option(c)
	}
	var none R
	e := engine.New(c.config)
	ticket := e.Pool.Ticket()
	defer ticket.Close()
	task, err := e.Resolve(ctx, ticket, c.request)
	if err != nil {
		return none, err
	}
	result, err := e.Compute(ctx, ticket, task)
	if err != nil {
		return none, err
	}
	return result.(R), nil
}

func newCall(row *compute.Computation) *call {
	const unlimited = math.MaxInt64 / 4 // with room for sums
	return &call{
		request: engine.Request{Kind: row.Name, Options: options.Values{}, Sources: map[role.Role][]engine.Source{}},
		config: engine.Config{
			Pool: pool.Config{Workers: runtime.GOMAXPROCS(0), MemoryBytes: unlimited},
			Limits: engine.Limits{
				ObjectBytes: defaultObjectBytes, RequestBytes: unlimited, Items: math.MaxInt32,
				DirectWork: unlimited, JobWork: unlimited,
			},
		},
	}
}
