package plan

import (
	"context"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/engine/cache"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// Host is what plans need of the engine that runs them.
type Host struct {
	Limits Limits
	Cache  *cache.Cache[CacheKey]
	// Read passes each of some stored objects to each.
	Read func(ctx context.Context, digests []object.Digest, each func(object.Digest, []byte) error) error
	// Observer may be nil.
	Observer Observer
}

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

// CheckObjectSize refuses an object that is past the limit.
func (l Limits) CheckObjectSize(name string, size int64) error {
	if size <= l.ObjectBytes {
		return nil
	}
	return fault.ObjectSize.Fault(fault.TooLarge, "object_too_large",
		"%.200q is over %s, the limit for one object", name, fault.Bytes(l.ObjectBytes))
}

// Observer is told of the work that is done, from any goroutine.
type Observer interface {
	// Codec returns the function for distance.Measure's Observe.
	Codec(entry codecs.Entry) func(inputBytes int, outputBytes float64, busy time.Duration)
	Result(kind string, result *answer.Common)
}
