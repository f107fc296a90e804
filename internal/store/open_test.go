package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

func refusesToOpen(t *testing.T, config store.Config, words string) string {
	t.Helper()
	_, err := store.Open(t.Context(), config)
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("want an error with %q, got %v", words, err)
	}
	return err.Error()
}

func TestASecondServerOnAFolderIsRefused(t *testing.T) {
	config := store.Config{Folder: filepath.Join(t.TempDir(), "odd ?#% name")}
	first := testdb.Open(t, config)
	refusesToOpen(t, config, "another server is using")
	testkit.Must(t, errors.Join(put(t, first, "c", object.New("a", "", nil)), first.Close()))
	if len(contents(t, testdb.Open(t, config), "c")) != 1 {
		t.Error("the corpus is gone")
	}
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	testdb.Each(t, func(t *testing.T, config store.Config) {
		s := testdb.Open(t, config)
		testkit.Must(t, s.Transact(t.Context(), func(tx store.Tx) error {
			_, err := tx.SQL.Exec(`INSERT INTO ncd_formats (version_id, is_applied) VALUES (999, true)`)
			return err
		}))
		testkit.Must(t, s.Close())
		file := filepath.Join(config.Folder, store.FileName)
		before, _ := os.ReadFile(file)
		refusesToOpen(t, config, "format 999")
		if after, _ := os.ReadFile(file); !bytes.Equal(before, after) {
			t.Error("the file was changed")
		}
	})
}

func TestAFileThatIsNoDatabaseIsLeftAlone(t *testing.T) {
	folder, text := t.TempDir(), testkit.Text(1, 5000)
	testkit.Must(t, os.WriteFile(filepath.Join(folder, store.FileName), text, 0o600))
	refusesToOpen(t, store.Config{Folder: folder}, "not a database")
	if after, _ := os.ReadFile(filepath.Join(folder, store.FileName)); !bytes.Equal(after, text) {
		t.Error("the file was changed")
	}
}

func TestABadURLDoesNotShowItsPassword(t *testing.T) {
	if said := refusesToOpen(
		t,
		store.Config{DatabaseURL: "postgres://me:hunter2@127.0.0.1:port/x"},
		"--database-url",
	); strings.Contains(
		said,
		"hunter2",
	) {
		t.Error(said)
	}
}

func TestSeveralFirstBootsAtOnce(t *testing.T) {
	config := store.Config{DatabaseURL: testdb.Postgres(t)}
	var boots errgroup.Group
	for range 4 {
		boots.Go(func() error {
			s, err := store.Open(t.Context(), config)
			if err != nil {
				return err
			}
			return errors.Join(put(t, s, "c", object.New("a", "", nil)), s.Close())
		})
	}
	testkit.Must(t, boots.Wait())
}

func TestAFullDiskDamagesNothing(t *testing.T) {
	s := testdb.Open(t, store.Config{Folder: t.TempDir()})
	testkit.Must(t, put(t, s, "c", object.New("small", "", []byte("kept"))))
	testkit.Must(t, s.Transact(t.Context(), func(tx store.Tx) error {
		return tx.SQL.QueryRow(`PRAGMA max_page_count = 300`).Scan(new(sql.NullInt64))
	}))
	testkit.WantFault(t, put(t, s, "c", object.New("large", "", testkit.Noise(1, 3<<20))), "disk_full")
	testkit.Must(t, put(t, s, "c", object.New("next", "", []byte("fits"))))
	if got := contents(t, s, "c"); !maps.Equal(got, map[string]string{"small": " kept", "next": " fits"}) {
		t.Errorf("%.100q", got)
	}
}

func TestNothingIsAcknowledgedOnceTheFileIsGone(t *testing.T) {
	folder := t.TempDir()
	s := testdb.Open(t, store.Config{Folder: folder})
	if os.Remove(filepath.Join(folder, store.FileName)) != nil {
		t.Skip("this system keeps open files")
	}
	testkit.WantFault(t, put(t, s, "c", object.New("a", "", nil)), "database_unavailable")
}

func TestDeletingGivesTheDiskBack(t *testing.T) {
	folder := t.TempDir()
	s := testdb.Open(t, store.Config{Folder: folder})
	testkit.Must(t, put(t, s, "c", object.New("a", "", testkit.Noise(1, 8<<20))))
	testkit.Must(t, s.DeleteCorpus(t.Context(), "c"))
	files, err := os.ReadDir(folder)
	testkit.Must(t, err)
	for _, file := range files {
		if info, _ := file.Info(); info.Size() > 1<<20 && file.Name() != store.ReserveName {
			t.Errorf("%s has %d bytes", file.Name(), info.Size())
		}
	}
}

func TestABackupOfARunningStoreRestores(t *testing.T) {
	testdb.Each(t, func(t *testing.T, config store.Config) {
		s := testdb.Open(t, config)
		testkit.Must(t, put(t, s, "c", numbered(3, func(i int) []byte { return testkit.Noise(i, i<<20) })...))
		restored := store.Config{Folder: t.TempDir()}
		if config.DatabaseURL == "" {
			file := filepath.Join(restored.Folder, store.FileName)
			testkit.Must(t, store.Backup(t.Context(), config.Folder, file))
			if store.Backup(t.Context(), config.Folder, file) == nil {
				t.Error("a backup was overwritten")
			}
		} else {
			dump := filepath.Join(t.TempDir(), "ncd.dump")
			restored.DatabaseURL = testdb.Postgres(t)
			testkit.Must(
				t,
				exec.Command(testkit.Tool(t, "pg_dump"), "--format=custom", "--file="+dump, config.DatabaseURL).Run(),
			)
			testkit.Must(
				t,
				exec.Command(testkit.Tool(t, "pg_restore"), "--no-owner", "--dbname="+restored.DatabaseURL, dump).Run(),
			)
		}
		copied := testdb.Open(t, restored)
		if !maps.Equal(contents(t, copied, "c"), contents(t, s, "c")) || usage(t, copied) != usage(t, s) {
			t.Error("the restored data differs")
		}
		testkit.Must(t, put(t, copied, "c", object.New("later", "", nil)))
	})
}
