// Package engine runs computations.
//
// A Request is resolved to a plan.Task, whose inputs are fixed by their content. The computation's row in package
// compute cuts the task into a plan of small tiles, which run under the worker pool. A direct call runs all the tiles
// at once; a durable job runs the same tiles in bundles, wherever there is a worker.
package engine

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/cache"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

// Limits bound what one request may ask.
type Limits = plan.Limits

// Config sets up an engine.
type Config struct {
	Pool       pool.Config
	CacheBytes int64
	Limits     Limits
	// Store is nil where nothing is stored, and Observer where nothing is counted.
	Store    ObjectStore
	Observer plan.Observer
}

// ObjectStore is the stored and mounted data. What is missing is a fault of kind NotFound. Inputs come without their
// Data.
type ObjectStore interface {
	// Revision never repeats for different contents of a corpus.
	Revision(ctx context.Context, corpus string) (string, error)
	// Members returns a corpus's revision and its members then, in name order. reserve is told of their memory.
	Members(ctx context.Context, corpus string, reserve func(bytes int64) error) (string, []object.Input, error)
	Member(ctx context.Context, corpus, name string) (object.Input, error)
	Object(ctx context.Context, digest object.Digest) (object.Input, error)
	Read(ctx context.Context, digests []object.Digest, each func(object.Digest, []byte) error) error
}

// Engine is safe for concurrent use.
type Engine struct {
	Pool   *pool.Pool
	Limits Limits

	store ObjectStore
	host  *plan.Host
}

// New returns an idle engine.
func New(config Config) *Engine {
	e := &Engine{Pool: pool.New(config.Pool), Limits: config.Limits, store: config.Store}
	if e.store == nil {
		e.store = emptyStore{}
	}
	e.host = &plan.Host{
		Limits: config.Limits, Cache: cache.New[plan.CacheKey](config.CacheBytes),
		Read: e.store.Read, Observer: config.Observer,
	}
	return e
}

// CacheStats returns the counts of the cache's use so far.
func (e *Engine) CacheStats() cache.Stats { return e.host.Cache.Stats() }

// Compute runs a task to its result, which is of the type that the computation's row gives.
func (e *Engine) Compute(ctx context.Context, ticket *pool.Ticket, task plan.Task) (answer.Result, error) {
	p, err := e.build(ctx, ticket, task, true)
	if err != nil {
		return nil, err
	}
	return p.Compute(ctx)
}

// Plan loads a job's inputs, gives each its digest, and cuts its work into tiles.
func (e *Engine) Plan(ctx context.Context, ticket *pool.Ticket, task plan.Task) (*plan.Plan, error) {
	if err := hashUploads(ctx, ticket, task, func(role.Role) bool { return true }); err != nil {
		return nil, err
	}
	return e.build(ctx, ticket, task, false)
}

func (e *Engine) build(ctx context.Context, ticket *pool.Ticket, task plan.Task, direct bool) (*plan.Plan, error) {
	computation, err := compute.Find(task.Kind)
	if err != nil {
		return nil, err
	}
	return e.host.Build(ctx, ticket, task, computation.Plan, direct)
}
