package mount

import (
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
	for _, name := range []string{"secret", "corpus/a", "corpus/cats/b", "corpus/.env", "corpus/.git/config"} {
		path := filepath.Join(top, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(name), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"in": "a", "out": "../secret", "absolute": filepath.Join(top, "secret"), "up": ".."} {
		if err := os.Symlink(target, filepath.Join(inside, link)); err != nil {
			t.Fatal(err)
		}
	}
	folders, err := Open(map[string]string{"c": inside})
	if err != nil {
		t.Fatal(err)
	}
	defer folders.Close()
	folder := folders["c"]

	files, err := folder.List()
	if want := []File{{"a", "", 8}, {"cats/b", "cats", 13}, {"in", "", 8}}; err != nil || !slices.Equal(files, want) {
		t.Fatalf("got %v, want %v: %v", files, want, err)
	}
	if data, err := folder.Read(files[1]); err != nil || string(data) != "corpus/cats/b" {
		t.Errorf("got %q: %v", data, err)
	}
	for _, name := range []string{"../secret", "cats/../../secret", "/secret", "out", "absolute", "up/secret", ".env", ".git/config", "cats", ""} {
		if _, err := folder.Stat(name); err == nil || strings.Contains(err.Error(), top) {
			t.Errorf("%q: %v", name, err)
		}
	}
	if _, err := folder.Read(File{Name: "a", Size: 3}); err == nil {
		t.Error("a file that has changed its size was read")
	}
}
