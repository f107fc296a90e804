package machine

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/ncdserver/ncdserver/internal/engine/pool"
)

const (
	// Of the process's memory, requests and the cache together may hold liveShare, and the collector keeps the heap
	// under heapShare. The gap is room for garbage, and the rest is for the database and the program itself.
	liveShare  = 0.625
	heapShare  = 0.8
	cacheParts = 8
	// An idle heap is a few MB, and a request of a few more would start a collection every time.
	leastHeapBytes = 24 << 20
)

// ballast paces the collector without taking memory. Made before the first collection, it has new pages, which nothing
// touches even to clear them.
var ballast = make([]byte, leastHeapBytes)

func machineMemory() (int64, error) {
	total, err := memlimit.FromSystem()
	if allowed, noLimit := memlimit.FromCgroup(); noLimit == nil {
		total = min(total, allowed)
	}
	return int64(total), err
}

func tuneRuntime(workers int, memoryBytes int64) {
	// With a thread to spare, a small request wakes at once, and does not wait for a busy worker to be preempted.
	if workers >= runtime.GOMAXPROCS(0) && os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(workers + 1)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(float64(memoryBytes)*heapShare) + int64(len(ballast)))
	}
}

// collectAfterLarge lets the next request reuse a large one's pages. Left to itself, the collector would first let the heap
// double into new pages, which cost far more to touch than this collection does.
func collectAfterLarge(freedBytes int64) {
	const leastBytes, perScannedByte = 64 << 20, 8
	if freedBytes < leastBytes {
		return
	}
	toScan := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
	if metrics.Read(toScan); uint64(freedBytes) > perScannedByte*toScan[0].Value.Uint64() {
		go runtime.GC()
	}
}

// TrimWhenIdle gives memory back to the system once work has stopped, which the runtime would take minutes to do.
func TrimWhenIdle(ctx context.Context, workers *pool.Pool) {
	const every, idleBytes = 5 * time.Second, 1 << 20
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var atLastTick, atLastTrim uint64
	for ticks := time.Tick(every); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(allocated)
		now := allocated[0].Value.Uint64()
		if now-atLastTick < idleBytes && now-atLastTrim > leastHeapBytes && workers.Busy() == 0 {
			runtime.GC() // pooled scratch space outlives one collection
			debug.FreeOSMemory()
			atLastTrim = now
		}
		atLastTick = now
	}
}
