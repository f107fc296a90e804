// Package middleware has what stands between every request and its handler: ids, deadlines, logs, metrics and access.
package middleware

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/ncdserver/ncdserver/internal/handlers/problem"
)

// Methods are those that the server answers.
var Methods = []string{
	http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete,
	http.MethodOptions,
}

// latencyBuckets are in seconds, up to the default limit on a direct call. None is over 2.5 times the one before.
var latencyBuckets = []float64{
	0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1,
	2.5, 5, 10, 20, 30, 60, 120, 300, 600, 900,
	1800,
}

// requestMetrics are labelled by route pattern, so no label holds users' text.
type requestMetrics struct {
	total    *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	inFlight prometheus.Gauge
}

func newRequestMetrics(registry prometheus.Registerer) *requestMetrics {
	factory := promauto.With(registry)
	return &requestMetrics{
		total: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "ncd_http_requests_total", Help: "Answered requests.",
		}, []string{"route", "method", "code"}),
		seconds: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "ncd_http_request_duration_seconds", Help: "Time from a request's headers to the end of its answer.",
			Buckets: latencyBuckets,
		}, []string{"route"}),
		inFlight: factory.NewGauge(prometheus.GaugeOpts{
			Name: "ncd_http_requests_in_flight", Help: "Requests that are being answered.",
		}),
	}
}

// Observe gives a request its id and its deadlines, turns a panic into a problem, and logs and counts the outcome.
func Observe(logger *slog.Logger, registry prometheus.Registerer, stall time.Duration) func(http.Handler) http.Handler {
	return observer{logger: logger, requests: newRequestMetrics(registry), stallTimeout: stall}.observe
}

type observer struct {
	logger       *slog.Logger
	requests     *requestMetrics
	stallTimeout time.Duration
}

func (o observer) observe(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, paced := time.Now(), newDeadlineWriter(w, r, o.stallTimeout)
		w.Header().Set(problem.RequestIDHeader, requestID(r))
		o.requests.inFlight.Inc()
		defer func() {
			cause := recover()
			cutShort := cause != nil && paced.status != 0
			if cause != nil && cause != http.ErrAbortHandler { //nolint:errorlint // the sentinel is panicked as it is
				problem.Fail(o.logger, paced, r, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
			}
			o.requests.inFlight.Dec()
			o.record(paced, r, time.Since(start))
			if cutShort {
				panic(http.ErrAbortHandler) // so that the client cannot take half an answer for a whole one
			}
			paced.finish()
		}()
		next.ServeHTTP(paced, r)
	})
}

func requestID(r *http.Request) string {
	const longest, plain = 64, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	if id := r.Header.Get(problem.RequestIDHeader); id != "" && len(id) <= longest && strings.Trim(id, plain) == "" {
		return id
	}
	return rand.Text()
}

func (o observer) record(w *deadlineWriter, r *http.Request, took time.Duration) {
	method, route, status := r.Method, chi.RouteContext(r.Context()).RoutePattern(), max(w.status, http.StatusOK)
	if !slices.Contains(Methods, method) {
		method = "other"
	}
	if route == "" {
		route = "other"
	}
	o.requests.total.WithLabelValues(route, method, strconv.Itoa(status)).Inc()
	o.requests.seconds.WithLabelValues(route).Observe(took.Seconds())
	level := slog.LevelInfo
	if status == http.StatusOK && !strings.HasPrefix(route, "/v1/") {
		level = slog.LevelDebug
	}
	o.logger.LogAttrs(r.Context(), level, "request",
		slog.String("request_id", w.Header().Get(problem.RequestIDHeader)), slog.String("method", method),
		slog.String("route", route),
		slog.Int("status", status), slog.Duration("took", took), slog.String("client", r.RemoteAddr))
}
