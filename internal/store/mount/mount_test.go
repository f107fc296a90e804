package mount

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOnlyWhatIsInsideAndNotHiddenIsSeen(t *testing.T) {
	top := t.TempDir()
	inside := filepath.Join(top, "corpus")
	for _, name := range []string{
		"secret", "corpus/a", "corpus/cats/b", "corpus/.env", "corpus/.git/config", "corpus/cats/Thumbs.db",
		"corpus/..2027_01_04.1/mapped", "corpus/..2027_01_04.1/.key",
	} {
		path := filepath.Join(top, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(name), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{
		"in": "a", "out": "../secret", "absolute": filepath.Join(top, "secret"), "up": "..",
		"env": ".env", "twice": "env", "cats/env": "../.env", "git": ".git", "config": ".git/config",
		"..data": "..2027_01_04.1", "mapped": "..data/mapped", "key": "..data/.key",
	} {
		if err := os.Symlink(target, filepath.Join(inside, link)); err != nil {
			t.Fatal(err)
		}
	}
	folders, err := New(map[string]string{"c": inside})
	if err != nil {
		t.Fatal(err)
	}
	view, err := folders["c"].Open()
	if err != nil {
		t.Fatal(err)
	}
	defer view.Close()

	files, err := view.List()
	var found []string
	for _, file := range files {
		found = append(found, file.Name+":"+file.Label)
	}
	if want := []string{"a:", "cats/b:cats", "in:", "mapped:"}; err != nil || !slices.Equal(found, want) {
		t.Fatalf("got %v, want %v: %v", found, want, err)
	}
	var content bytes.Buffer
	if err := view.Copy(&content, files[1], nil); err != nil || content.String() != "corpus/cats/b" {
		t.Errorf("got %q: %v", &content, err)
	}
	for _, name := range []string{
		"../secret", "cats/../../secret", "/secret", "out", "absolute", "up/secret", ".env", ".git/config", "cats", "",
		"env", "twice", "cats/env", "git/config", "config", "key", "cats/Thumbs.db",
	} {
		if _, err := view.Stat(name); err == nil || strings.Contains(err.Error(), top) {
			t.Errorf("%q: %v", name, err)
		}
	}
	if view.Copy(&content, File{Name: "a", Stamp: Stamp{Size: 3}}, nil) == nil {
		t.Error("a file that has changed its size was read")
	}
}
