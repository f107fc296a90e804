// Package machine sizes an engine, and the Go runtime, to the machine or the container and to the flags.
package machine

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
)

// Flags are those of every command that computes.
type Flags struct {
	Workers        int           `help:"Cores to use. By default, all that are allowed." placeholder:"N"`
	Memory         Size          `help:"Memory for the process. By default, all that is allowed." placeholder:"SIZE"`
	MaxObjectSize  Size          `default:"256MiB" help:"The largest object, as sent and after unpacking."`
	MaxRequestSize Size          `default:"1GiB" help:"The largest body of a computation, as sent and after unpacking."`
	MaxItems       int           `default:"100000" help:"The most inputs that a computation may send or unpack."`
	MaxJobWork     time.Duration `default:"720h" help:"The most estimated CPU time of a job or a local command."`
}

// SharedFlags add those of a process that many requests share.
type SharedFlags struct {
	Flags         `embed:""`
	CacheSize     *Size         `help:"Memory for cached work. By default, an eighth of --memory." placeholder:"SIZE"`
	Queue         int           `default:"256" help:"Requests that may wait in each lane before the answer is 429."`
	MaxDirectWork time.Duration `default:"30m" help:"The most estimated time on one core for a direct call."`
}

// Alone returns the flags of a process that makes one computation.
func (f Flags) Alone() SharedFlags {
	return SharedFlags{Flags: f, CacheSize: new(Size), MaxDirectWork: f.MaxJobWork}
}

// Config sizes an engine, and sets the Go runtime to match.
func (f SharedFlags) Config() (engine.Config, error) {
	if f.Workers < 0 || f.Queue < 0 || min(f.MaxObjectSize, f.MaxRequestSize) < 1 || f.MaxItems < 2 {
		return engine.Config{}, errors.New(
			"--workers and --queue must not be negative, and each --max-… limit must admit something")
	}
	if f.Workers == 0 {
		f.Workers = runtime.GOMAXPROCS(0) // which follows a container's limit
	}
	memory := int64(f.Memory)
	if memory == 0 {
		var err error
		if memory, err = machineMemory(); err != nil {
			return engine.Config{}, fmt.Errorf("cannot tell how much memory there is, so give --memory: %w", err)
		}
	}
	liveBytes := float64(heapBytes(memory)) * liveShare
	cacheBytes := int64(liveBytes * cacheShare)
	if f.CacheSize != nil {
		cacheBytes = int64(*f.CacheSize)
	}
	if cacheBytes > int64(math.Ceil(liveBytes*maxCacheShare)) {
		return engine.Config{}, errors.New("--cache-size may be at most half of --memory, and less under 500MiB")
	}
	tuneRuntime(f.Workers, memory)
	return engine.Config{
		Pool: pool.Config{
			Workers: f.Workers, Queue: f.Queue, MemoryBytes: int64(liveBytes) - cacheBytes,
			ObserveClose: collectAfterLarge,
		},
		CacheBytes: cacheBytes,
		Limits: engine.Limits{
			ObjectBytes: int64(f.MaxObjectSize), RequestBytes: int64(f.MaxRequestSize), Items: f.MaxItems,
			DirectWork: f.MaxDirectWork, JobWork: f.MaxJobWork,
		},
	}, nil
}
