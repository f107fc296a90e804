package plan

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/ncdserver/ncdserver/internal/engine/cache"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
)

// CacheKey names cached work.
type CacheKey struct {
	// Digest is that of the object that the work is on, and Corpus identifies the contents of the corpus. One is set.
	Digest      object.Digest
	Corpus      string
	Preparation prepare.Options
	// Work says what was made of it, with all else that this depends on, such as a codec's name and version.
	Work string
}

// CorpusCache holds one kind of work on a whole corpus, such as an index or a model, between requests. It follows the
// corpus's changes, since other contents have another key. The work may be gone at any time, and may be there on one
// worker and not on another, so only a direct call's tiles may be cut by whether it is.
type CorpusCache[T any] struct {
	// cache is nil for uploads, which leave no trace.
	cache *cache.Cache[CacheKey]
	key   CacheKey
}

// CacheFor returns the cache for some work on a role's inputs.
func CacheFor[T any](b *Builder, r role.Role, work string) CorpusCache[T] {
	key := CacheKey{Corpus: b.task.Revisions[r], Preparation: b.Preparation, Work: work}
	if key.Corpus == "" {
		sum := sha256.New()
		for _, input := range b.Inputs(r) {
			if !input.Lasting() {
				return CorpusCache[T]{}
			}
			fmt.Fprintf(sum, "%q %q %s", input.Name, input.Label, input.Digest[:])
		}
		key.Corpus = string(sum.Sum(nil))
	}
	return CorpusCache[T]{cache: b.host.Cache, key: key}
}

// CacheForObject is CacheFor for work on the content of one input.
func CacheForObject[T any](b *Builder, input *object.Input, work string) CorpusCache[T] {
	if !input.Lasting() {
		return CorpusCache[T]{}
	}
	key := b.contentKey(input)
	key.Work = work
	return CorpusCache[T]{cache: b.host.Cache, key: key}
}

// Get returns the work, which is shared and must not be changed. The cache may drop it while it is in use, so the
// caller reserves its memory.
func (c CorpusCache[T]) Get() (work T, found bool) {
	if c.cache != nil {
		work, found = c.cache.Get(c.key).(T)
	}
	return work, found
}

// Put offers work that keeps so many bytes alive.
func (c CorpusCache[T]) Put(work T, bytes int64) {
	if c.cache != nil {
		c.cache.Put(c.key, work, bytes)
	}
}

// Once returns a function that gives the tiles of a plan one shared value, made by the first that asks. After an error
// the next one tries again, since a job's bundles are cancelled one by one.
//
// It serves a stage whose work depends on earlier outputs. The number of tiles is fixed when the plan is made; so let
// the shared value be the list of work, and let each tile take its Span.Piece of it.
func Once[T any](
	build func(ctx context.Context, earlier Outputs) (T, error),
) func(context.Context, Outputs) (T, error) {
	var mutex sync.Mutex
	var value T
	var built bool
	return func(ctx context.Context, earlier Outputs) (T, error) {
		mutex.Lock()
		defer mutex.Unlock()
		var err error
		if !built {
			value, err = build(ctx, earlier)
			built = err == nil
		}
		return value, err
	}
}
