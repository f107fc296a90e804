// These tests run on one goroutine, and the race detector would change what the pools hold.
//go:build !race

package codecs

import (
	"crypto/sha256"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

// pins are digests of each version's sizes. Caches and jobs trust the version, so a line here is never edited: other
// sizes need a new version, and with it a new line.
var pins = map[string]string{
	"bzip2 dsnet/compress v0.0.1":         "6a9dc0eabe1b",
	"bzlib 1":                             "727d578bc315",
	"gzip klauspost/compress v1.20.5":     "6b25720aaaac",
	"mix 2":                               "e781da8e3137",
	"ppmz 2":                              "627bc518ed00",
	"s2 klauspost/compress v1.20.5 amd64": "fadade0034bb",
	"zlib 1":                              "aaca94583ed8",
	"zstd klauspost/compress v1.20.5":     "99306b55afe7",
}

func TestSizesChangeOnlyWithTheVersion(t *testing.T) {
	x := medley()
	y := testkit.Edited(6, x, 200)
	sizes := map[string][]any{}
	for _, e := range distinctEntries() {
		version := e.Family.Name + " " + e.Family.Version
		sizes[version] = append(sizes[version], e.Level, alone(t, e.Codec, x, y), alone(t, e.Codec, x[:40], x[20:300]))
	}
	for version, all := range sizes {
		digest := fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, all)))
		switch pin, pinned := pins[version]; {
		case !pinned && strings.HasSuffix(version, runtime.GOARCH):
			t.Logf("%s has no pin for this architecture", version)
		case !pinned:
			t.Errorf("a new version needs a pin: %q: %q,", version, digest)
		case digest != pin:
			t.Errorf("the sizes of %s have changed; give the codec a new Version", version)
		}
	}
}

// liveBytes collects garbage. A sync.Pool keeps its items through one collection, and drops them in the second.
func liveBytes() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func liveBytesWithoutPools() int64 {
	runtime.GC()
	return liveBytes()
}

func TestCostAndFootprintCoverTheMemoryHeld(t *testing.T) {
	// No collection but the test's own may empty a pool, and one processor keeps each pool in one piece.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const runtimeBytes = 32 << 10
	data := slices.Concat(medley(), testkit.Text(6, 40_000))
	eachEntry(t, func(t *testing.T, e Entry) {
		// Tables that are built once belong to no call.
		alone(t, e.Codec, data[:100], data[100:200])
		for _, n := range []int{500, len(data) / 2} {
			cost, before := e.Codec.Cost(n, n), liveBytesWithoutPools()
			objects := analyze(t, e.Codec, data[:n], data[n:2*n])
			for name, call := range calls(e.Codec, objects[0], objects[1:]) {
				_, err := call(t.Context())
				must(t, err)
				if held := liveBytes() - before; held > cost.ObjectBytes+cost.ScratchBytes+runtimeBytes {
					t.Errorf("%s on %d bytes holds %d, past its cost of %+v", name, n, held, cost)
				}
				runtime.GC()
			}
			footprints := objects[0].Footprint() + objects[1].Footprint()
			if held := liveBytesWithoutPools() - before; held > footprints+runtimeBytes ||
				footprints > cost.ObjectBytes || cost.Time <= 0 {
				t.Errorf("two objects of %d bytes hold %d and claim %d, at a cost of %+v", n, held, footprints, cost)
			}
			runtime.KeepAlive(objects)
		}
	})
}
