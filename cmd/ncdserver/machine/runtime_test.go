//go:build unix

package machine

import (
	"bytes"
	"context"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/ncd"
)

// These benchmarks run with and without each of the ways in which runtime.go overrides the Go runtime.

func withAndWithout(b *testing.B, measure func(b *testing.B, with bool)) {
	b.Run("with", func(b *testing.B) { measure(b, true) })
	b.Run("without", func(b *testing.B) { measure(b, false) })
}

// serve measures a pair as a request does, which first reads its inputs into new memory.
func serve(b *testing.B, x, y []byte) {
	if _, err := ncd.Distance(b.Context(), bytes.Clone(x), bytes.Clone(y)); err != nil {
		b.Fatal(err)
	}
}

// cpuTime counts the collector's threads too.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func readMetric(name string) float64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64())
}

func BenchmarkBallast(b *testing.B) {
	x, y := testkit.Text(1, 500_000), testkit.Text(2, 500_000)
	withAndWithout(b, func(b *testing.B, with bool) {
		if !with {
			ballast = nil
			defer func() { ballast = make([]byte, minHeapBytes) }()
		}
		runtime.GC()
		const cycles = "/gc/cycles/total:gc-cycles"
		cpuBefore, cyclesBefore := cpuTime(b), readMetric(cycles)
		for b.Loop() {
			serve(b, x, y)
		}
		b.ReportMetric(float64(cpuTime(b)-cpuBefore)/float64(b.N), "cpu-ns/op")
		b.ReportMetric((readMetric(cycles)-cyclesBefore)/float64(b.N), "collections/op")
	})
}

// BenchmarkCalmMonitor measures short requests with a pause after each, in which the monitor goes to sleep. It needs
// CGO_ENABLED=0.
func BenchmarkCalmMonitor(b *testing.B) {
	x, y := testkit.Text(1, 100_000), testkit.Text(2, 100_000)
	withAndWithout(b, func(b *testing.B, with bool) {
		if with {
			CalmMonitor()
			defer setTimerSlack(50 * time.Microsecond) // Linux's default
		}
		before := cpuTime(b)
		for b.Loop() {
			serve(b, x, y)
			time.Sleep(time.Millisecond)
		}
		b.ReportMetric(float64(cpuTime(b)-before)/float64(b.N), "cpu-ns/op")
	})
}

// BenchmarkSpareThread times an empty request while every worker computes.
func BenchmarkSpareThread(b *testing.B) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	workers := runtime.GOMAXPROCS(0)
	withAndWithout(b, func(b *testing.B, with bool) {
		if with {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(workers + 1))
		}
		defer keepBusy(b.Context(), workers)()
		var times []time.Duration
		for b.Loop() {
			start := time.Now()
			response, err := server.Client().Get(server.URL)
			if err != nil {
				b.Fatal(err)
			}
			response.Body.Close()
			times = append(times, time.Since(start))
		}
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)/2]), "median-ns/op")
	})
}

func keepBusy(ctx context.Context, workers int) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	text := testkit.Text(1, 100_000)
	var busy sync.WaitGroup
	for range workers {
		busy.Go(func() {
			for ctx.Err() == nil {
				crc32.ChecksumIEEE(text)
			}
		})
	}
	return func() {
		cancel()
		busy.Wait()
	}
}

// BenchmarkTrim reports what the process holds after a large pair and a pause, less the ballast and the input.
func BenchmarkTrim(b *testing.B) {
	text := testkit.Text(1, 20_000_000)
	withAndWithout(b, func(b *testing.B, with bool) {
		for b.Loop() {
			serve(b, text, text[1:])
		}
		time.Sleep(5 * time.Second)
		if with {
			trim()
		}
		held := readMetric("/memory/classes/total:bytes") - readMetric("/memory/classes/heap/released:bytes")
		b.ReportMetric((held-float64(len(ballast)+len(text)))/1e6, "held-MB")
	})
}

// BenchmarkCollectAfterLarge counts the memory that four large pairs touch, in a process that has given its own back.
func BenchmarkCollectAfterLarge(b *testing.B) {
	x := testkit.Text(1, 30e6)
	y := testkit.Edited(1, x, 1000)
	withAndWithout(b, func(b *testing.B, with bool) {
		for b.Loop() {
			trim()
			for range 4 {
				serve(b, x, y)
				if with {
					collectAfterLarge(4 * int64(len(x)+len(y)))
				}
				time.Sleep(20 * time.Millisecond) // until the next request
			}
		}
		held := readMetric("/memory/classes/total:bytes") - readMetric("/memory/classes/heap/released:bytes")
		b.ReportMetric(held/1e6, "MB-touched")
	})
}
