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
	// The collector keeps the heap under heapShare of the process's memory. The rest, and at least programBytes, is for
	// the program's code and the embedded database's cache.
	heapShare    = 0.8
	programBytes = 100 << 20
	// Requests and the cache together may hold liveShare of the heap. The gap is room for garbage.
	liveShare = 0.625 / heapShare
	// The cache has cacheShare of that by default, and at most maxCacheShare.
	cacheShare, maxCacheShare = 0.2, 0.8
	minHeapBytes              = 24 << 20
)

// ballast makes the collector take the heap for at least minHeapBytes. An idle heap is a few MB, so without it each
// request of a few more would start a collection (BenchmarkBallast). Its pages are never touched, and so take no
// memory.
var ballast = make([]byte, minHeapBytes)

// heapBytes returns what the heap may have of a process's memory.
func heapBytes(memoryBytes int64) int64 {
	return max(min(int64(float64(memoryBytes)*heapShare), memoryBytes-programBytes), memoryBytes/4)
}

func machineMemory() (int64, error) {
	total, err := memlimit.FromSystem()
	if allowed, noLimit := memlimit.FromCgroup(); noLimit == nil {
		total = min(total, allowed)
	}
	return int64(total), err
}

func tuneRuntime(workers int, memoryBytes int64) {
	// With a thread to spare, a small request wakes at once, and does not wait for a busy worker to be preempted
	// (BenchmarkSpareThread).
	if workers >= runtime.GOMAXPROCS(0) && os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(workers + 1)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(heapBytes(memoryBytes) + int64(len(ballast)))
	}
}

// CalmMonitor makes the runtime's monitor thread wake less often. While any request runs, it would do so every 70 µs,
// which is a twentieth of the CPU time of a short one (BenchmarkCalmMonitor).
func CalmMonitor() { setTimerSlack(500 * time.Microsecond) }

// collectAfterLarge lets the next request reuse a large one's pages. Left to itself, the collector would first let the
// heap double into new pages, which cost far more to touch than this collection does (BenchmarkCollectAfterLarge).
func collectAfterLarge(freedBytes int64) {
	const minBytes, perScannedByte = 64 << 20, 8
	if freedBytes < minBytes {
		return
	}
	toScan := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
	metrics.Read(toScan)
	if uint64(freedBytes) > perScannedByte*toScan[0].Value.Uint64() {
		go runtime.GC()
	}
}

// TrimWhenIdle gives memory back to the system once work has stopped, which the runtime would take minutes to do
// (BenchmarkTrim).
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
		if now-atLastTick < idleBytes && now-atLastTrim > minHeapBytes && workers.Busy() == 0 {
			trim()
			atLastTrim = now
		}
		atLastTick = now
	}
}

func trim() {
	runtime.GC() // pooled scratch space outlives one collection
	debug.FreeOSMemory()
}
