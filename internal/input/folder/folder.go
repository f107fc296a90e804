// Package folder says which files of a folder are the user's. Mounted corpora, the commands and archives all go by it.
package folder

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// The reasons to leave a file out.
const (
	Litter   = "desktop litter"
	LockFile = "an editor's lock file"
	Hidden   = "hidden"
	Special  = "a link or a special file"
)

// litter is what desktops leave among people's files, in lower case.
var litter = []string{
	"__macosx", ".ds_store", ".spotlight-v100", ".trashes", ".fseventsd", "icon\r",
	"thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", ".directory",
}

// SkipReason says why a path inside a folder or an archive is left out, or is empty.
func SkipReason(name string) string {
	for part := range strings.FieldsFuncSeq(name, func(c rune) bool { return c == '/' || c == '\\' }) {
		switch {
		case strings.HasPrefix(part, "._") || slices.Contains(litter, strings.ToLower(part)):
			return Litter
		case strings.HasPrefix(part, "~$") || strings.HasPrefix(part, ".~lock."):
			return LockFile
		case part[0] == '.' && part != "." && part != "..":
			return Hidden
		}
	}
	return ""
}

// SkipReasonOfSent is SkipReason for a file that was sent by itself, or with its folder by a browser. What the user
// picked may be hidden: the file, the folder that its path starts with, or any part of an absolute path.
func SkipReasonOfSent(name string) string {
	reason := SkipReason(name)
	if reason != Hidden {
		return reason
	}
	if path.IsAbs(name) {
		return ""
	}
	_, inside, _ := strings.Cut(name, "/")
	return SkipReason(inside)
}

// File is one of a folder's files.
type File struct {
	// Name is its path inside the folder.
	Name string
	Size int64
}

// Skipped is a file or a whole subfolder that is left out.
type Skipped struct{ Name, Reason string }

// List returns a folder's files in name order, and what it leaves out. stat decides where a link may lead: one that it
// follows to a file counts as that file. The error, if a subfolder cannot be read, is an *fs.PathError with its name.
func List(root fs.FS, stat func(name string) (fs.FileInfo, error)) (files []File, skipped []Skipped, err error) {
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if reason := SkipReason(name); reason != "" {
			skipped = append(skipped, Skipped{name, reason})
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		if err != nil {
			return &fs.PathError{Op: "read", Path: name, Err: err}
		}
		if entry.IsDir() {
			return nil
		}
		if info, err := stat(name); err == nil && info.Mode().IsRegular() {
			files = append(files, File{name, info.Size()})
		} else {
			skipped = append(skipped, Skipped{name, Special})
		}
		return nil
	})
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files, skipped, err
}
