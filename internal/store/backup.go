package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup writes one moment of a folder's database to a new file. A server may be using the folder.
func Backup(ctx context.Context, folder, target string) error {
	source := filepath.Join(folder, FileName)
	if _, err := os.Stat(source); err != nil {
		return fmt.Errorf("there is no database to back up (--data-dir): %w", err)
	}
	if _, err := os.Stat(target); err == nil {
		return fmt.Errorf("%s exists; name a new file", target)
	}
	db, err := openFile(source, forReading, 1)
	if err != nil {
		return err
	}
	defer db.Close()
	partial, err := os.CreateTemp(filepath.Dir(target), ".backup-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = db.ExecContext(ctx, `VACUUM INTO ?`, partial.Name())
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), target)
}
