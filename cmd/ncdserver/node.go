package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"github.com/ncdserver/ncdserver/cmd/ncdserver/machine"
	"github.com/ncdserver/ncdserver/internal/engine/jobs"
	"github.com/ncdserver/ncdserver/internal/engine/metrics"
	"github.com/ncdserver/ncdserver/internal/handlers"
	"github.com/ncdserver/ncdserver/internal/handlers/problem"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/store/catalog"
	"github.com/ncdserver/ncdserver/internal/store/mount"
)

// nodeFlags are those that a server and a worker share.
type nodeFlags struct {
	HTTP   httpFlags           `embed:"" group:"HTTP"`
	Engine machine.SharedFlags `embed:"" group:"Limits"`
	Log    logFlags            `embed:"" group:"Logging"`
}

// node says how a server or a worker differs. run fills in the rest of each config.
type node struct {
	address  *net.TCPAddr
	mounts   mount.Folders
	store    store.Config
	jobs     jobs.Config
	handlers handlers.Config
	// worksOnJobs is false for a server that leaves them to workers, and takesRequests for a worker.
	worksOnJobs, takesRequests bool
}

// run serves until ctx ends.
func (f nodeFlags) run(ctx context.Context, n node) (err error) {
	logger, registry := f.Log.logger(), newRegistry()
	config, err := f.Engine.Config()
	if err != nil {
		return err
	}
	listener, err := f.HTTP.listen(n.address)
	if err != nil {
		return err
	}
	defer listener.Close()
	n.store.Logger = logger
	data, err := store.Open(ctx, n.store)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, data.Close()) }()
	corpora := catalog.New(data, n.mounts, config.Limits.CheckObjectSize)
	config.Store, n.jobs.Catalog, n.handlers.Catalog = corpora, corpora, corpora
	computer := metrics.NewEngine(config, registry)
	machine.CalmMonitor()
	go machine.TrimWhenIdle(ctx, computer.Pool)

	n.jobs.Engine, n.jobs.Store, n.jobs.Logger, n.jobs.Metrics = computer, data, logger, registry
	if n.worksOnJobs {
		n.jobs.Workers = config.Pool.Workers
	}
	n.jobs.Detail = problem.Detail
	manager, err := jobs.Start(n.jobs)
	if err != nil {
		return fmt.Errorf("cannot start the job queue: %w", err)
	}
	// Jobs stop first, which leaves the cores to the requests that are still to be answered.
	stopJobs := sync.OnceValue(manager.Stop)
	context.AfterFunc(ctx, func() { _ = stopJobs() })
	defer func() { err = errors.Join(err, stopJobs()) }()

	h := &n.handlers
	h.Engine, h.Store, h.Jobs, h.Logger, h.Registry = computer, data, manager, logger, registry
	h.Version, h.StallTimeout = version(), f.HTTP.StallTimeout
	server, err := handlers.New(*h)
	if err != nil {
		return err
	}
	handler := server.Probes()
	if n.takesRequests {
		handler = server
		registry.MustRegister(jobs.StoreCollector{Store: data})
	}
	logger.Info("starting", "version", version(),
		"workers", config.Pool.Workers, "memory_budget", config.Pool.MemoryBytes)
	return f.HTTP.serve(ctx, listener, handler, server.Drain, logger)
}

func resolveListen(flag string) (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", flag)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	return address, nil
}
