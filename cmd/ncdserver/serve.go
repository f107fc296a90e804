package main

import (
	"context"
	"fmt"
	"net"
	"strings"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/mount"
	"github.com/ncdserver/ncdserver/internal/handlers"
)

type serveCommand struct {
	Listen string   `default:"127.0.0.1:8080" help:"The address to listen on."`
	Corpus []string `sep:";" help:"Mount a folder as a read-only corpus; may repeat." placeholder:"NAME=DIR"`

	Access accessFlags `embed:"" group:"Access"`
	HTTP   httpFlags   `embed:"" group:"HTTP"`
	Engine engineFlags `embed:"" group:"Limits"`
	Log    logFlags    `embed:"" group:"Logging"`
}

func (c *serveCommand) Run(ctx context.Context) error {
	logger, registry := c.Log.logger(), newRegistry()
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	access, err := c.Access.access(address)
	if err != nil {
		return err
	}
	config, err := c.Engine.config(registry)
	if err != nil {
		return err
	}
	if config.Mounts, err = mountCorpora(c.Corpus); err != nil {
		return err
	}
	defer config.Mounts.Close()

	computer := engine.New(config)
	go trimWhenIdle(ctx, computer.Pool)
	handler, err := handlers.New(handlers.Config{
		Engine: computer, Access: access, Logger: logger, Registry: registry, Version: version(), StallTimeout: c.HTTP.StallTimeout,
	})
	if err != nil {
		return err
	}
	logger.Info("starting", "version", version(), "workers", config.Pool.Workers, "memory_budget", config.Pool.MemoryBytes)
	return c.HTTP.serve(ctx, address, handler, handler.Drain, logger)
}

func mountCorpora(flags []string) (mount.Folders, error) {
	paths := map[string]string{}
	for _, flag := range flags {
		name, folder, _ := strings.Cut(flag, "=")
		if folder == "" {
			return nil, fmt.Errorf("--corpus takes NAME=DIR, not %q", flag)
		}
		if paths[name] != "" {
			return nil, fmt.Errorf("--corpus names %q twice", name)
		}
		paths[name] = folder
	}
	return mount.Open(paths)
}
