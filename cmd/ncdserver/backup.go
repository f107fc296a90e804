package main

import (
	"context"
	"errors"

	"github.com/ncdserver/ncdserver/internal/store"
)

type backupCommand struct {
	Data dataFlags `embed:""`
	File string    `arg:"" help:"The new file. To restore, put it in an empty data folder as ncd.db."`
}

func (c *backupCommand) Run(ctx context.Context) error {
	if c.Data.DatabaseURL != "" {
		return errors.New("this backs up the embedded database; for PostgreSQL, use pg_dump")
	}
	return store.Backup(ctx, c.Data.DataDir, c.File)
}
