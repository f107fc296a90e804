// Package mount reads corpora from folders. No name and no link leads outside a folder, or to a file that is hidden.
package mount

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/folder"
)

// Folders are the mounted corpora, by name.
type Folders map[string]*Folder

// Folder is one mounted corpus. It is known by its path, so another folder may take its place at any time.
type Folder struct{ name, path string }

// File is a member of a mounted corpus.
type File struct {
	// Name is the path inside the folder, and Label the name of the subfolder that holds the file.
	Name, Label string
	Stamp
}

// Stamp changes when a file does, but for changes within one tick of the file system's clock.
type Stamp struct {
	Size int64
	// In nanoseconds. Programs can set the time of modification back, but not the time of the inode's change.
	modified, changed int64
	inode             uint64
}

// Settled reports whether the file was last changed so long ago that any later change will show in its stamp.
func (s Stamp) Settled() bool {
	const coarsestTick = 2 * time.Second // FAT's
	return time.Since(time.Unix(0, s.changed)) > coarsestTick
}

// New mounts folders, given by corpus name.
func New(paths map[string]string) (Folders, error) {
	folders := Folders{}
	for name, given := range paths {
		if name == "" || strings.ContainsAny(name, "/:") {
			return nil, fmt.Errorf("the corpus name %q must not be empty or hold a slash or a colon", name)
		}
		root, err := os.OpenRoot(given)
		if err != nil {
			return nil, fmt.Errorf("corpus %s: %w", name, err)
		}
		root.Close()
		absolute, err := filepath.Abs(given)
		if err != nil {
			return nil, fmt.Errorf("corpus %s: %w", name, err)
		}
		folders[name] = &Folder{name: name, path: absolute}
	}
	return folders, nil
}

// View is the folder that was at a mount's path when it was opened.
type View struct {
	corpus string
	root   *os.Root
}

// Open returns a view, which must be closed.
func (f *Folder) Open() (*View, error) {
	view := &View{corpus: f.name}
	resolved, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		return nil, view.unreadable(".")
	}
	if view.root, err = os.OpenRoot(resolved); err != nil {
		return nil, view.unreadable(".")
	}
	return view, nil
}

// Close ends the view.
func (v *View) Close() { v.root.Close() }

// List returns the files as they are now, in name order.
func (v *View) List() ([]File, error) {
	stamps := map[string]Stamp{}
	found, _, err := folder.List(v.root.FS(), func(name string) (fs.FileInfo, error) {
		// The walk enters no link, so only the last part of a name can be one.
		info, err := v.root.Lstat(name)
		if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			info, err = v.follow(name)
		}
		if err == nil {
			stamps[name] = stampOf(info)
		}
		return info, err
	})
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, v.unreadable(failed.Path)
	}
	files := make([]File, len(found))
	for i, file := range found {
		files[i] = newFile(file.Name, stamps[file.Name])
	}
	return files, err
}

func newFile(name string, stamp Stamp) File {
	return File{Name: name, Label: strings.TrimPrefix(path.Base(path.Dir(name)), "."), Stamp: stamp}
}

// follow describes what a name leads to, unless that is outside the folder or left out of it.
func (v *View) follow(name string) (fs.FileInfo, error) {
	info, err := v.root.Stat(name)
	if err != nil {
		return nil, err
	}
	target, err := filepath.EvalSymlinks(filepath.Join(v.root.Name(), name))
	if err != nil {
		return nil, err
	}
	inside, err := filepath.Rel(v.root.Name(), target)
	if err != nil {
		return nil, err
	}
	inside = filepath.ToSlash(inside)
	// In a volume of Kubernetes, every file is a link into a folder with a name like ..2027_01_04_15_00_00.123.
	if first, rest, nested := strings.Cut(inside, "/"); nested && strings.HasPrefix(first, "..2") {
		inside = rest
	}
	if folder.SkipReason(inside) != "" {
		return nil, fs.ErrNotExist
	}
	return info, nil
}

// Stat finds one file.
func (v *View) Stat(name string) (File, error) {
	if fs.ValidPath(name) && folder.SkipReason(name) == "" {
		info, err := v.follow(name)
		if err == nil && info.Mode().IsRegular() {
			return newFile(name, stampOf(info)), nil
		}
	}
	return File{}, fault.New(fault.NotFound, "unknown_object",
		"corpus %q has no file %.200q; list its objects to see their names", v.corpus, name)
}

// Copy writes out the content of a file that List or Stat found, which must still have the same size.
func (v *View) Copy(to io.Writer, file File, buffer []byte) error {
	opened, err := v.root.Open(file.Name)
	if err != nil {
		return v.unreadable(file.Name)
	}
	defer opened.Close()
	copied, err := io.CopyBuffer(to, io.LimitReader(opened, file.Size+1), buffer)
	if err != nil {
		return v.unreadable(file.Name)
	}
	if copied != file.Size {
		return fault.New(fault.Conflict, "file_changed",
			"%q in corpus %q changed while it was read; send this again", file.Name, v.corpus)
	}
	return nil
}

// Read fills data from the start of a file that List or Stat found, and returns the stamp that the file then has.
func (v *View) Read(file File, data []byte) (Stamp, error) {
	opened, err := v.root.Open(file.Name)
	if err != nil {
		return Stamp{}, v.unreadable(file.Name)
	}
	defer opened.Close()
	_, readErr := io.ReadFull(opened, data)
	info, err := opened.Stat()
	if readErr != nil || err != nil {
		return Stamp{}, v.unreadable(file.Name)
	}
	return stampOf(info), nil
}

func (v *View) unreadable(name string) error {
	return fault.New(fault.Unprocessable, "unreadable_file",
		"the server cannot read %q in corpus %q; check that it is still there, and its permissions", name, v.corpus)
}
