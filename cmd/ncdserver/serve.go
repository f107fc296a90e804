package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/cmd/ncdserver/machine"
	"github.com/ncdserver/ncdserver/internal/engine/jobs"
	"github.com/ncdserver/ncdserver/internal/handlers"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/store/mount"
)

type serveCommand struct {
	Listen     string   `default:"127.0.0.1:8080" help:"The address to listen on."`
	Corpus     []string `sep:";" help:"Mount a folder as a read-only corpus; may repeat." placeholder:"NAME=DIR"`
	PathPrefix string   `help:"The path under which a proxy serves this, as in /ncd." placeholder:"PATH"`

	Data    dataFlags    `embed:"" group:"Stored data and jobs"`
	Storage storageFlags `embed:"" group:"Stored data and jobs"`
	Access  accessFlags  `embed:"" group:"Access"`
	Node    nodeFlags    `embed:""`
}

type dataFlags struct {
	DataDir     string `default:"./ncd-data" help:"The folder of the embedded database."`
	DatabaseURL string `help:"Use PostgreSQL instead, which several servers and workers can share." placeholder:"URL"`
}

type storageFlags struct {
	StorageQuota   machine.Size  `default:"100GiB" help:"The most that stored data and jobs may take. 0 is no quota."`
	MaxImportSize  machine.Size  `default:"4GiB" help:"The largest import, as sent and after unpacking."`
	MaxImportItems int           `default:"10000000" help:"The most files, records or rows in one import."`
	MaxJobs        int           `default:"1000" help:"Unfinished jobs before the answer is 429."`
	KeepJobs       time.Duration `default:"168h" help:"How long an ended job and its result are kept."`
	LeaveJobs      bool          `help:"Accept jobs, but leave their work to workers. Needs --database-url."`
}

func (c *serveCommand) Run(ctx context.Context) (err error) {
	s := c.Storage
	if s.LeaveJobs && c.Data.DatabaseURL == "" {
		return errors.New("--leave-jobs needs --database-url, since no worker can share the embedded database")
	}
	if s.KeepJobs < time.Second {
		return errors.New("--keep-jobs must be at least 1s, or no result could be fetched")
	}
	n := node{
		store: store.Config{Folder: c.Data.DataDir, DatabaseURL: c.Data.DatabaseURL, QuotaBytes: int64(s.StorageQuota)},
		jobs:  jobs.Config{KeepFor: s.KeepJobs, MaxUnfinished: s.MaxJobs},
		handlers: handlers.Config{
			Imports:    handlers.ImportLimits{Bytes: int64(s.MaxImportSize), Entries: s.MaxImportItems},
			PathPrefix: c.PathPrefix,
		},
		worksOnJobs: !s.LeaveJobs, takesRequests: true,
	}
	if n.address, err = resolveListen(c.Listen); err != nil {
		return err
	}
	if n.handlers.Access, err = c.Access.access(n.address); err != nil {
		return err
	}
	if n.mounts, err = mountCorpora(c.Corpus); err != nil {
		return err
	}
	return c.Node.run(ctx, n)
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
	return mount.New(paths)
}
