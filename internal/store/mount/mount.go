// Package mount reads corpora from folders. No name and no link leads outside a folder, and hidden files stay hidden.
package mount

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/huge"
)

// Folders are the mounted corpora, by name.
type Folders map[string]*Folder

// Folder is one mounted corpus.
type Folder struct {
	name string
	root *os.Root
}

// File is a member of a mounted corpus.
type File struct {
	// Name is the path inside the folder, and Label the name of the subfolder that holds the file.
	Name, Label string
	Size        int64
}

// Open mounts folders, given by corpus name.
func Open(paths map[string]string) (Folders, error) {
	folders := Folders{}
	for name, folder := range paths {
		if name == "" || strings.ContainsAny(name, "/:") {
			return nil, errors.Join(fmt.Errorf("the corpus name %q must not be empty or hold a slash or a colon", name), folders.Close())
		}
		root, err := os.OpenRoot(folder)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("corpus %s: %w", name, err), folders.Close())
		}
		folders[name] = &Folder{name: name, root: root}
	}
	return folders, nil
}

// Names returns the corpora's names, sorted.
func (f Folders) Names() []string { return slices.Sorted(maps.Keys(f)) }

// Close unmounts the folders.
func (f Folders) Close() error {
	var err error
	for _, folder := range f {
		err = errors.Join(err, folder.root.Close())
	}
	return err
}

// List returns the files as they are now, in name order.
func (f *Folder) List() ([]File, error) {
	var files []File
	err := fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name != "." && Hidden(name) && entry.IsDir():
			return fs.SkipDir
		case err != nil:
			return f.unreadable(name)
		}
		if file, err := f.Stat(name); err == nil {
			files = append(files, file)
		}
		return nil
	})
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files, err
}

// Stat finds one file.
func (f *Folder) Stat(name string) (File, error) {
	if fs.ValidPath(name) && !Hidden(name) {
		if info, err := f.root.Stat(name); err == nil && info.Mode().IsRegular() {
			return File{Name: name, Label: strings.TrimPrefix(path.Base(path.Dir(name)), "."), Size: info.Size()}, nil
		}
	}
	return File{}, fault.New(fault.NotFound, "unknown_object", "corpus %q has no file %.200q; list its objects to see their names", f.name, name)
}

// Read returns a file's content, which must still have the size that was found.
func (f *Folder) Read(file File) ([]byte, error) {
	opened, err := f.root.Open(file.Name)
	if err != nil {
		return nil, f.unreadable(file.Name)
	}
	defer opened.Close()
	data := huge.Make[byte](int(file.Size + 1))
	if n, _ := io.ReadFull(opened, data); int64(n) != file.Size {
		return nil, fault.New(fault.Conflict, "file_changed", "%q in corpus %q changed while it was read; send this again", file.Name, f.name)
	}
	return data[:file.Size], nil
}

func (f *Folder) unreadable(name string) error {
	return fault.New(fault.Unprocessable, "unreadable_file", "the server cannot read %q in corpus %q; check that it is still there, and its permissions", name, f.name)
}

// Hidden reports whether any part of a path starts with a dot.
func Hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.Contains(name, "/.") || strings.Contains(name, `\.`)
}
