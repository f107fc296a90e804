package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/store/mount"
)

// addPaths adds files, and the files in folders. Each is named by as little of its path as tells it from the others.
func (f *form) addPaths(part string, paths []string) {
	bases := map[string]bool{}
	for _, given := range paths {
		bases[filepath.Base(given)] = true
	}
	for _, given := range paths {
		name := filepath.Base(given)
		if len(bases) < len(paths) {
			name = filepath.Clean(given)
		}
		if info, err := os.Stat(given); given == standardInput || err != nil || !info.IsDir() {
			f.addFile(part, name, given)
		} else if len(paths) == 1 {
			f.addFolder(part, "", given)
		} else {
			f.addFolder(part, filepath.ToSlash(name), given)
		}
	}
}

// addFolder adds what is not hidden. A link to a file counts as that file.
func (f *form) addFolder(part, prefix, folder string) {
	f.hasFolder = true
	sizes := map[string]int64{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(filepath.Join(folder, name), err)
		case name != "." && mount.Hidden(name) && entry.IsDir():
			return fs.SkipDir
		case !mount.Hidden(name) && !unpack.IsLitter(name):
			info, err := os.Stat(filepath.Join(folder, name))
			if err != nil {
				return unreadable(filepath.Join(folder, name), err)
			}
			if info.Mode().IsRegular() {
				sizes[name] = info.Size()
			}
		}
		return nil
	})
	if f.fail(err); len(sizes) == 0 {
		f.fail(Usage("the folder %s has no files", folder))
	}
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		f.addContent(part, path.Join(prefix, name), &lazyFile{path: filepath.Join(folder, name)}, sizes[name])
	}
}

// readError is a failure to read one of the user's files.
type readError struct{ error }

func unreadable(file string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return readError{fmt.Errorf("cannot read %s: %w", file, err)}
}

// lazyFile is open only between its first read and its last.
type lazyFile struct {
	path string
	file *os.File
}

func (l *lazyFile) Read(p []byte) (n int, err error) {
	if l.file == nil {
		if l.file, err = os.Open(l.path); err != nil {
			return 0, unreadable(l.path, err)
		}
	}
	if n, err = l.file.Read(p); err != nil {
		l.file.Close()
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = unreadable(l.path, err)
	}
	return n, err
}
