package store_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

func TestADeletionThatWasCutShortIsHiddenAndThenFinished(t *testing.T) {
	testdb.Each(t, func(t *testing.T, config store.Config) {
		s, inputs := testdb.Open(t, config), numbered(50, func(i int) []byte { return fmt.Append(nil, i) })
		testkit.Must(t, put(t, s, "c", inputs...))
		testkit.Must(t, s.Transact(t.Context(), func(tx store.Tx) error {
			_, err := tx.SQL.Exec(`INSERT INTO garbage SELECT id FROM corpora; DELETE FROM corpora`)
			return err
		}))
		_, err := s.Object(t.Context(), inputs[0].Digest)
		testkit.WantFault(t, err, "unknown_object")
		testkit.WantFault(t, s.DeleteObject(t.Context(), inputs[0].Digest), "unknown_object")
		testkit.Must(t, put(t, s, "c", inputs[7]))
		testkit.Must(t, s.Sweep(t.Context()))
		if got := contents(t, s, "c"); len(got) != 1 || got["7"] != " 7" || usage(t, s) != 202 {
			t.Errorf("%v in %d bytes", got, usage(t, s))
		}
	})
}

func TestAReaderHoldsUpNoWriteAndTheLogShrinksAfterIt(t *testing.T) {
	folder := t.TempDir()
	s, file := testdb.Open(t, store.Config{Folder: folder}), filepath.Join(folder, store.FileName)
	backup, err := sql.Open("sqlite", "file:"+file+"?mode=ro")
	testkit.Must(t, err)
	defer backup.Close()
	snapshot, err := backup.Begin()
	testkit.Must(t, err)
	testkit.Must(t, snapshot.QueryRow(`SELECT count(*) FROM objects`).Scan(new(int)))
	// A write that waited for the reader would now wait for longer than any test may take.
	testkit.Must(t, s.Transact(t.Context(), func(tx store.Tx) error {
		_, err := tx.SQL.Exec(`PRAGMA busy_timeout = 2000000000`)
		return err
	}))
	testkit.Must(t, put(t, s, "c", object.New("large", "", testkit.Noise(1, 12<<20))))
	testkit.Must(t, s.DeleteCorpus(t.Context(), "c"))
	testkit.Must(t, snapshot.Rollback())
	for range 2 {
		testkit.Must(t, put(t, s, "c", object.New("small", "", nil)))
	}
	if log, err := os.Stat(file + "-wal"); err != nil || log.Size() > 6<<20 {
		t.Errorf("the log has %d bytes: %v", log.Size(), err)
	}
}

func TestAnImportIsCancelledOrStoredButNeverBoth(t *testing.T) {
	testdb.Each(t, func(t *testing.T, config store.Config) {
		s, ctx, entries := testdb.Open(t, config), t.Context(), store.Only(object.New("a", "", nil))
		for range 2 {
			testkit.Must(t, s.CancelImport(ctx, "early"))
		}
		_, err := s.Import(ctx, "c", "early", entries)
		testkit.WantFault(t, err, "import_cancelled")
		if contents(t, s, "c") != nil {
			t.Error("a cancelled import was stored")
		}
		_, err = s.Import(ctx, "c", "late", store.Only(object.New("a", "", nil), object.New("a", "", nil)))
		testkit.WantFault(t, err, "doubled_name")
		_, err = s.Import(ctx, "c", "late", entries)
		testkit.Must(t, err)
		testkit.WantFault(t, s.CancelImport(ctx, "late"), "already_stored")
	})
}
