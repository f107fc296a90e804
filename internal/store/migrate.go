package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"log/slog"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

// Format is the version of the stored data that this release writes. Each version has a file in migrations. A River
// upgrade that migrates River's own tables needs a new one too, so that older releases refuse them.
const Format = 2

const versionTable = "ncd_formats"

//go:embed migrations/*.sql
var migrationFiles embed.FS

// storedFormat returns the format of the data, or 0 where there is none, and refuses one that is too new. hasTable is
// a query that has a row if the table it is given exists.
func (s *Store) storedFormat(ctx context.Context, hasTable string) (int, error) {
	var found int
	err := s.snapshot(ctx, func(tx session) error {
		versioned, err := tx.row(hasTable, []any{versionTable}, new(int))
		if err != nil || !versioned {
			return err
		}
		_, err = tx.row(`SELECT coalesce(max(version_id), 0) FROM `+versionTable, nil, &found)
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("cannot read the database: %w", err)
	}
	if found > Format {
		return 0, fmt.Errorf(
			"the data is in format %d, and this release reads up to format %d; run a newer release", found, Format)
	}
	return found, nil
}

// migrate brings the data to Format. No other process may do so at the same time.
func (s *Store) migrate(ctx context.Context) error {
	// River's tables come first, so that a recorded format means that all is there.
	queueMigrator, err := rivermigrate.New(s.queue, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := queueMigrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return fmt.Errorf("cannot set up the job queue's tables: %w", err)
	}
	var migrations []*goose.Migration
	for version := range int64(Format) {
		up := &goose.GoFunc{RunTx: s.migration(version + 1)}
		migrations = append(migrations, goose.NewGoMigration(version+1, up, nil))
	}
	migrator, err := goose.NewProvider(s.dialect, s.writer, nil,
		goose.WithGoMigrations(migrations...), goose.WithTableName(versionTable))
	if err != nil {
		return err
	}
	if _, err := migrator.Up(ctx); err != nil {
		return fmt.Errorf("cannot bring the data to format %d: %w", Format, err)
	}
	return nil
}

func (s *Store) migration(version int64) func(context.Context, *sql.Tx) error {
	return func(ctx context.Context, tx *sql.Tx) error {
		text, err := migrationFiles.ReadFile(fmt.Sprintf("migrations/%d.sql", version))
		if err == nil {
			_, err = tx.ExecContext(ctx, strings.NewReplacer(s.columnTypes...).Replace(string(text)))
		}
		return err
	}
}
