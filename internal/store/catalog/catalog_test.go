package catalog

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/store/mount"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

// write gives every file the same time of modification, as a build system or cp -p may.
func write(t *testing.T, folder string, files map[string]string) {
	for name, text := range files {
		path, fixed := filepath.Join(folder, name), time.Unix(1, 0)
		testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		testkit.Must(t, errors.Join(os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, fixed, fixed)))
	}
}

// open mounts a folder as "m", and counts the times that a file is hashed.
func open(t *testing.T, config store.Config, folder string) (c *Catalog, hashed *int) {
	folders, err := mount.New(map[string]string{"m": folder})
	testkit.Must(t, err)
	hashed = new(int)
	return New(testdb.Open(t, config), folders, func(string, int64) error { *hashed++; return nil }), hashed
}

func snapshot(t *testing.T, c *Catalog, corpus string) (revision string, texts map[string]string) {
	t.Helper()
	revision, members, err := c.Members(t.Context(), corpus, func(int64) error { return nil })
	testkit.Must(t, err)
	texts = map[string]string{}
	for _, member := range members {
		testkit.Must(t, c.Read(t.Context(), []object.Digest{member.Digest}, func(_ object.Digest, data []byte) error {
			texts[member.Name] = string(data)
			return nil
		}))
	}
	return revision, texts
}

func TestAMountIsAsItsFolderIsNow(t *testing.T) {
	top := t.TempDir()
	folder, files := filepath.Join(top, "live"), map[string]string{"a": "one", "b": "one", "cats/c": ""}
	write(t, folder, files)
	c, _ := open(t, store.Config{Folder: t.TempDir()}, folder)
	seen := map[string]bool{}
	check := func(what string) {
		t.Helper()
		revision, got := snapshot(t, c, "m")
		if again, _ := c.Revision(t.Context(), "m"); !maps.Equal(got, files) || seen[revision] || again != revision {
			t.Errorf("%s: got %v, want %v, at revisions %s and %s", what, got, files, revision, again)
		}
		seen[revision] = true
	}
	check("at first")
	files["b"] = "two"
	write(t, folder, files)
	check("after an edit that keeps size and time")
	testkit.Must(t, os.Rename(filepath.Join(folder, "a"), filepath.Join(folder, "z")))
	files = map[string]string{"z": "one", "b": "two", "cats/c": ""}
	check("after a rename")

	files["z"] = "new"
	write(t, filepath.Join(top, "next"), files)
	testkit.Must(t, os.Rename(folder, filepath.Join(top, "old")))
	if _, err := c.Revision(t.Context(), "m"); fault.KindOf(err) != fault.Unprocessable {
		t.Errorf("without its folder: %v", err)
	}
	testkit.Must(t, os.Rename(filepath.Join(top, "next"), folder))
	check("after the folder was swapped")
}

func TestOnlyAChangedFileIsHashedAgain(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, map[string]string{"a": "one", "b": "two"})
	c, hashed := open(t, store.Config{Folder: t.TempDir()}, folder)
	time.Sleep(2100 * time.Millisecond) // until the files are settled
	before, _ := snapshot(t, c, "m")
	old, err := c.Member(t.Context(), "m", "a")
	testkit.Must(t, err)
	write(t, folder, map[string]string{"a": "ONE"})
	if _, err := c.ReadMounted(t.Context(), old.Digest); fault.KindOf(err) != fault.Conflict {
		t.Errorf("other content was read under the old digest: %v", err)
	}
	if after, texts := snapshot(t, c, "m"); *hashed != 3 || after == before || texts["a"] != "ONE" {
		t.Errorf("%d files were hashed, for %v", *hashed, texts)
	}
}

func TestStoredAndMountedCorporaAnswerAlike(t *testing.T) {
	files := map[string]string{"cats/E\u0301mile": "a", "dogs/émile_%": "b", "dogs/Rex": "c", "zebra": "d"}
	for i := range 2100 { // more than one batch of a filtered page
		files[fmt.Sprintf("ants/%04d", i)] = ""
	}
	folder := t.TempDir()
	write(t, folder, files)
	testdb.Each(t, func(t *testing.T, config store.Config) {
		c, _ := open(t, config, folder)
		_, members, err := c.Members(t.Context(), "m", func(int64) error { return nil })
		testkit.Must(t, err)
		for i, member := range members {
			members[i].Data = []byte(files[member.Name])
		}
		_, err = c.store.Put(t.Context(), "s", store.Only(members...))
		testkit.Must(t, err)
		for _, corpus := range []string{"m", "s"} {
			for selection, want := range map[store.Selection]string{
				{Limit: 9, Name: "ÉMILE"}:                    "cats/E\u0301mile dogs/émile_%",
				{Limit: 1, Name: "mile"}:                     "cats/E\u0301mile",
				{Limit: 9, Name: "%"}:                        "dogs/émile_%",
				{Limit: 9, Label: "dogs"}:                    "dogs/Rex dogs/émile_%",
				{Limit: 9, Label: "dog"}:                     "",
				{Limit: 9, Label: "dogs", Name: "rex"}:       "dogs/Rex",
				{Limit: 2, After: "ants/2098"}:               "ants/2099 cats/E\u0301mile",
				{Limit: 9, After: "dogs/Rex", Label: "dogs"}: "dogs/émile_%",
			} {
				page, err := c.Page(t.Context(), corpus, selection)
				var names []string
				for _, member := range page {
					names = append(names, member.Name)
				}
				if got := strings.Join(names, " "); got != want || err != nil {
					t.Errorf("%s %+v: %s: %v", corpus, selection, got, err)
				}
			}
			described, err := c.Corpus(t.Context(), corpus, 2)
			labels := slices.Sorted(maps.Keys(described.Labels))
			if err != nil || described.Objects != 2104 || described.Bytes != 4 || fmt.Sprint(labels) != "[ants dogs]" {
				t.Errorf("%+v: %v", described, err)
			}
		}
	})
}
