// Package metrics counts an engine's work for Prometheus.
package metrics

import (
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
)

// metrics has no label that holds users' text.
type metrics struct {
	inputBytes, outputBytes, busySeconds *prometheus.CounterVec
	results, unreliable, warnings        *prometheus.CounterVec
	queueWait                            prometheus.Histogram
	observers                            sync.Map // by codec name
}

type observer = func(inputBytes int, outputBytes float64, busy time.Duration)

// NewEngine returns an engine whose metrics are in the registry.
func NewEngine(config engine.Config, registry prometheus.Registerer) *engine.Engine {
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		inputBytes: counter("ncd_codec_input_bytes_total", "Length of the strings whose compressed size was found.",
			"codec", "level"),
		outputBytes: counter("ncd_codec_output_bytes_total", "Compressed size of those strings.", "codec", "level"),
		busySeconds: counter("ncd_codec_busy_seconds_total", "Time spent in codecs.", "codec", "level"),
		results:     counter("ncd_results_total", "Finished computations.", "kind"),
		unreliable:  counter("ncd_unreliable_results_total", "Finished computations that were not reliable.", "kind"),
		warnings:    counter("ncd_warnings_total", "Warnings on finished computations.", "code"),
		queueWait: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "ncd_queue_wait_seconds", Help: "Time from a batch of tasks being ready to its start.",
			Buckets: prometheus.ExponentialBuckets(0.0001, 4, 10),
		}),
	}
	for _, computation := range compute.All {
		m.results.WithLabelValues(computation.Name)
		m.unreliable.WithLabelValues(computation.Name)
	}
	for _, code := range answer.Codes() {
		m.warnings.WithLabelValues(string(code))
	}
	config.Observer = m
	config.Pool.ObserveWait = func(wait time.Duration) { m.queueWait.Observe(wait.Seconds()) }
	e := engine.New(config)
	watch(factory, config, e)
	return e
}

// watch adds the metrics that are read from the engine at each scrape.
func watch(factory promauto.Factory, config engine.Config, e *engine.Engine) {
	gauge := func(name, help string, value func() int64) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	total := func(name, help string, value func() int64) {
		factory.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help},
			func() float64 { return float64(value()) })
	}
	gauge("ncd_workers", "Cores that one request may use.", func() int64 { return int64(config.Pool.Workers) })
	gauge("ncd_workers_busy", "Tasks that are running.", func() int64 { return e.Pool.Busy() })
	gauge("ncd_queue_depth", "Tasks that wait for a core or for memory.", func() int64 { return e.Pool.Waiting() })
	gauge("ncd_memory_budget_bytes", "Memory that requests may hold.", func() int64 { return config.Pool.MemoryBytes })
	gauge("ncd_memory_admitted_bytes", "Memory that requests hold.", func() int64 { return e.Pool.AdmittedBytes() })
	gauge("ncd_cache_capacity_bytes", "Memory that the cache may hold.", func() int64 { return config.CacheBytes })
	gauge("ncd_cache_bytes", "Memory that the cache holds.", func() int64 { return e.CacheStats().Bytes })
	total("ncd_cache_hits_total", "Look-ups of per-object work that was cached.",
		func() int64 { return e.CacheStats().Hits })
	total("ncd_cache_misses_total", "Look-ups of per-object work that was not cached.", func() int64 {
		return e.CacheStats().Misses
	})
}

func (m *metrics) Codec(entry codecs.Entry) observer {
	if known, ok := m.observers.Load(entry.Name); ok {
		return known.(observer)
	}
	labels := []string{entry.Family.Name, strconv.Itoa(entry.Level)}
	input := m.inputBytes.WithLabelValues(labels...)
	output := m.outputBytes.WithLabelValues(labels...)
	seconds := m.busySeconds.WithLabelValues(labels...)
	observe := func(inputBytes int, outputBytes float64, busy time.Duration) {
		input.Add(float64(inputBytes))
		output.Add(outputBytes)
		seconds.Add(busy.Seconds())
	}
	m.observers.Store(entry.Name, observe)
	return observe
}

func (m *metrics) Result(kind string, result *answer.Common) {
	m.results.WithLabelValues(kind).Inc()
	if !result.Reliable {
		m.unreliable.WithLabelValues(kind).Inc()
	}
	for _, warning := range result.Warnings {
		m.warnings.WithLabelValues(string(warning.Code)).Inc()
	}
}
