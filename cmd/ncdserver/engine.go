package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
)

// engineFlags are those of every command that computes.
type engineFlags struct {
	Workers        int           `help:"Cores to use. By default, all that the machine or the container allows." placeholder:"N"`
	Memory         size          `help:"Memory that the process may use. By default, all that the machine or the container allows." placeholder:"SIZE"`
	CacheSize      *size         `help:"Memory for work on stored and mounted objects. By default, an eighth of --memory." placeholder:"SIZE"`
	Queue          int           `default:"256" help:"Requests that may wait in each of the three lanes before the answer is 429."`
	MaxObjectSize  size          `default:"256MiB" help:"The largest object, as sent and after unpacking."`
	MaxRequestSize size          `default:"1GiB" help:"The largest body of a computation, as sent and after unpacking."`
	MaxItems       int           `default:"100000" help:"The most inputs that a computation may send or unpack."`
	MaxDirectWork  time.Duration `default:"30m" help:"The most estimated time on one core for a direct call."`
	MaxJobWork     time.Duration `default:"720h" help:"The most estimated time on one core for a job."`
}

// config sizes an engine to the machine, and sets the Go runtime to match.
func (f engineFlags) config(registry prometheus.Registerer) (engine.Config, error) {
	if f.Workers < 0 || f.Queue < 0 || min(f.MaxObjectSize, f.MaxRequestSize) < 1 || f.MaxItems < 2 {
		return engine.Config{}, errors.New("--workers and --queue must not be negative, and each --max-… limit must admit something")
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
	cacheBytes := memory / cacheParts
	if f.CacheSize != nil {
		cacheBytes = int64(*f.CacheSize)
	}
	if cacheBytes > memory/2 {
		return engine.Config{}, errors.New("--cache-size may be at most half of --memory")
	}
	tuneRuntime(f.Workers, memory)
	return engine.Config{
		Pool:       pool.Config{Workers: f.Workers, Queue: f.Queue, MemoryBytes: int64(float64(memory)*liveShare) - cacheBytes},
		CacheBytes: cacheBytes,
		Limits: engine.Limits{
			ObjectBytes: int64(f.MaxObjectSize), RequestBytes: int64(f.MaxRequestSize), Items: f.MaxItems,
			DirectWork: f.MaxDirectWork, JobWork: f.MaxJobWork,
		},
		Metrics: registry,
	}, nil
}

type logFlags struct {
	LogLevel  slog.Level `default:"info" help:"debug, info, warn or error."`
	LogFormat string     `default:"text" enum:"text,json" help:"text or json."`
}

func (f logFlags) logger() *slog.Logger {
	settings := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, settings))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, settings))
}

// newRegistry returns a registry with the metrics of the process itself.
func newRegistry() *prometheus.Registry {
	build := prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "ncd_build_info", Help: "Always 1, labelled with the version.",
		ConstLabels: prometheus.Labels{"version": version(), "goversion": runtime.Version()},
	})
	build.Set(1)
	registry := prometheus.NewRegistry()
	registry.MustRegister(build, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return registry
}
