// Package engine runs computations.
//
// A Request is resolved to a Task, whose inputs are fixed by their content. A Task is cut into a Plan of small tiles,
// which run under the worker pool. A direct call runs all the tiles at once; a durable job runs the same tiles in
// bundles, wherever there is a worker.
package engine

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ncdserver/ncdserver/internal/engine/cache"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/store/mount"
)

// Limits bound what one request may ask.
type Limits struct {
	// ObjectBytes bounds an object as it is sent, and after unpacking.
	ObjectBytes int64
	// RequestBytes bounds a computation's body, and all that it unpacks to.
	RequestBytes int64
	// Items bounds the inputs that a computation sends or unpacks. Corpora are bounded by memory alone.
	Items int
	// DirectWork and JobWork bound the estimated time on one core.
	DirectWork, JobWork time.Duration
}

// Config sets up an engine.
type Config struct {
	Pool       pool.Config
	CacheBytes int64
	Limits     Limits
	Mounts     mount.Folders
	// Library is nil where nothing is stored.
	Library Library
	Metrics prometheus.Registerer
}

// Library is the stored data. What is missing is a fault of kind NotFound. Inputs come without their Data.
type Library interface {
	// Revision never repeats for different contents of a corpus.
	Revision(ctx context.Context, corpus string) (string, error)
	// Members returns one snapshot of a corpus, in name order. admit is first told how many members it has.
	Members(ctx context.Context, corpus string, admit func(count int64) error) (revision string, members []object.Input, err error)
	Member(ctx context.Context, corpus, name string) (object.Input, error)
	Object(ctx context.Context, digest object.Digest) (object.Input, error)
	Read(ctx context.Context, digests []object.Digest, each func(object.Digest, []byte) error) error
}

// Engine is safe for concurrent use.
type Engine struct {
	Pool   *pool.Pool
	Limits Limits
	Mounts mount.Folders

	library Library
	cache   *cache.Cache[cacheKey]
	metrics *metrics
}

// cacheKey names cached work. Preparation and codecs change only with the process, but a codec's version is part of
// the key all the same.
type cacheKey struct {
	digest   object.Digest
	prepared bool
	// work is empty for an object's content, a codec's name and version for its analysis, and a corpus's name and
	// revision for its members.
	work string
}

// New returns an idle engine.
func New(config Config) *Engine {
	e := &Engine{Limits: config.Limits, Mounts: config.Mounts, library: config.Library, cache: cache.New[cacheKey](config.CacheBytes)}
	if e.library == nil {
		e.library = noLibrary{}
	}
	e.metrics = newMetrics(config, e)
	config.Pool.ObserveWait = func(wait time.Duration) { e.metrics.queueWait.Observe(wait.Seconds()) }
	e.Pool = pool.New(config.Pool)
	return e
}

// Compute runs a task to its result, which is a pointer to the computation's type in package api.
func (e *Engine) Compute(ctx context.Context, ticket *pool.Ticket, task Task) (any, error) {
	plan, err := e.plan(ctx, ticket, task, true)
	if err != nil {
		return nil, err
	}
	outputs := make(Outputs, plan.Tiles())
	for _, stage := range plan.Stages() {
		if err := plan.Run(ctx, stage, outputs); err != nil {
			return nil, err
		}
	}
	return plan.Finish(ctx, outputs)
}
