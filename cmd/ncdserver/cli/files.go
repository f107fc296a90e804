package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/input/folder"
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

// addFolder adds the user's files in a folder. A link to a file counts as that file.
func (f *form) addFolder(part, prefix, root string) {
	f.hasFolder = true
	stat := func(name string) (fs.FileInfo, error) { return os.Stat(filepath.Join(root, name)) }
	files, skipped, err := folder.List(os.DirFS(root), stat)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		f.fail(unreadable(filepath.Join(root, failed.Path), failed.Err))
	}
	if len(files) == 0 {
		f.fail(Usage("the folder %s has no files", root))
	}
	for _, file := range files {
		f.addContent(part, path.Join(prefix, file.Name), &lazyFile{path: filepath.Join(root, file.Name)}, file.Size)
	}
	for _, left := range skipped {
		f.skipped = append(f.skipped, api.Skipped{Name: path.Join(prefix, left.Name), Reason: left.Reason})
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
