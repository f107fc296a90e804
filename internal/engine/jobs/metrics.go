package jobs

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/store"
)

var endStates = []api.JobState{api.JobStateSucceeded, api.JobStateFailed, api.JobStateCancelled}

// metrics count what this process has done.
type metrics struct{ finished, tiles *prometheus.CounterVec }

func newMetrics(registry prometheus.Registerer) metrics {
	factory := promauto.With(registry)
	m := metrics{
		finished: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "ncd_jobs_finished_total", Help: "Jobs that this process ended.",
		}, []string{"state"}),
		tiles: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "ncd_job_tiles_total", Help: "Tiles of jobs that this process took.",
		}, []string{"outcome"}),
	}
	for _, state := range endStates {
		m.finished.WithLabelValues(string(state))
	}
	for _, outcome := range []string{"done", "failed", "postponed"} {
		m.countTiles(outcome, 0)
	}
	return m
}

func (m metrics) countTiles(outcome string, tiles int) {
	m.tiles.WithLabelValues(outcome).Add(float64(tiles))
}

// StoreCollector reports what is in the database, which is the same for every process that shares it.
type StoreCollector struct{ Store *store.Store }

var (
	upMetric    = prometheus.NewDesc("ncd_store_up", "Whether the database answers, and takes writes.", nil, nil)
	bytesMetric = prometheus.NewDesc("ncd_store_bytes", "Stored bytes that count against the quota.", nil, nil)
	quotaMetric = prometheus.NewDesc("ncd_store_quota_bytes", "The storage quota, or 0 where there is none.", nil, nil)
	jobsMetric  = prometheus.NewDesc("ncd_jobs", "Jobs in the database.", []string{"state"}, nil)
)

// Describe implements prometheus.Collector.
func (StoreCollector) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{upMetric, bytesMetric, quotaMetric, jobsMetric} {
		descriptions <- description
	}
}

// Collect implements prometheus.Collector. A database that is away must not fail the scrape.
func (c StoreCollector) Collect(metrics chan<- prometheus.Metric) {
	gauge := func(description *prometheus.Desc, value int64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(description, prometheus.GaugeValue, float64(value), labels...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	gauge(quotaMetric, c.Store.QuotaBytes())
	bytes, err := c.Store.Usage(ctx)
	counts, countErr := c.Store.CountJobs(ctx)
	if err != nil || countErr != nil {
		gauge(upMetric, 0)
		return
	}
	gauge(upMetric, 1)
	gauge(bytesMetric, bytes)
	for _, state := range append([]api.JobState{api.JobStateQueued, api.JobStateRunning}, endStates...) {
		gauge(jobsMetric, int64(counts[state]), string(state))
	}
}
