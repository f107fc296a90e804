package main

import (
	"context"
	"errors"

	"github.com/ncdserver/ncdserver/internal/store"
)

type workerCommand struct {
	DatabaseURL string    `help:"The PostgreSQL database that the servers use." placeholder:"URL"`
	Listen      string    `default:"127.0.0.1:8081" help:"Serves /metrics, /healthz and /readyz, without a token."`
	Node        nodeFlags `embed:""`
}

func (c *workerCommand) Run(ctx context.Context) error {
	if c.DatabaseURL == "" {
		return errors.New("a worker needs --database-url, the PostgreSQL database that the servers use")
	}
	address, err := resolveListen(c.Listen)
	if err != nil {
		return err
	}
	data := store.Config{DatabaseURL: c.DatabaseURL, FewConnections: true}
	return c.Node.run(ctx, node{address: address, store: data, worksOnJobs: true})
}
