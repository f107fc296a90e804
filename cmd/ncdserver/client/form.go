package client

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/textproto"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/engine/mount"
	"github.com/ncdserver/ncdserver/internal/engine/unpack"
)

const standardInput = "-"

// form is a multipart body that opens each file only when it is reached. Adding to it notes the first error for finish.
type form struct {
	writer  *multipart.Writer
	written bytes.Buffer // since the last piece
	pieces  []io.Reader
	// length is -1 after finish where a pipe makes it unknown.
	length                       int64
	hasPipe, hasInput, hasFolder bool
	err                          error
}

func (f *form) parts() *multipart.Writer {
	if f.writer == nil {
		f.writer = multipart.NewWriter(&f.written)
	}
	return f.writer
}

func (f *form) mediaType() string { return f.parts().FormDataContentType() }

func (f *form) fail(err error) { f.err = cmp.Or(f.err, err) }

func (f *form) cutPiece() {
	f.length += int64(f.written.Len())
	f.pieces = append(f.pieces, strings.NewReader(f.written.String()))
	f.written.Reset()
}

func (f *form) addText(part, text string) { f.fail(f.parts().WriteField(part, text)) }

func (f *form) addContent(part, name string, content io.Reader, size int64) {
	// CreateFormFile would put a name's control characters in the header as they are.
	disposition := mime.FormatMediaType("form-data", map[string]string{"name": part, "filename": filepath.ToSlash(name)})
	_, err := f.parts().CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}})
	f.fail(err)
	f.cutPiece()
	f.pieces, f.length = append(f.pieces, content), f.length+size
}

func (f *form) addFile(part, name, file string) {
	if file == standardInput {
		if f.hasInput {
			f.fail(Usage("only one input can be standard input"))
		}
		f.hasInput, f.hasPipe = true, true
		f.addContent(part, "stdin", os.Stdin, 0)
		return
	}
	info, err := os.Stat(file)
	switch {
	case err != nil:
		f.fail(unreadable(file, err))
	case info.IsDir():
		f.fail(Usage("%s is a folder, and a file is needed here", file))
	default:
		f.hasPipe = f.hasPipe || !info.Mode().IsRegular() || info.Size() == 0
		f.addContent(part, name, &lazyFile{path: file}, info.Size())
	}
}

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
	var names []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(filepath.Join(folder, name), err)
		case name != "." && mount.Hidden(name) && entry.IsDir():
			return fs.SkipDir
		case !mount.Hidden(name) && !unpack.IsLitter(name):
			if info, err := os.Stat(filepath.Join(folder, name)); err != nil || info.Mode().IsRegular() {
				names = append(names, name)
			}
		}
		return nil
	})
	if f.fail(err); len(names) == 0 {
		f.fail(Usage("the folder %s has no files", folder))
	}
	slices.Sort(names)
	for _, name := range names {
		f.addFile(part, path.Join(prefix, name), filepath.Join(folder, name))
	}
}

func (f *form) finish() (io.Reader, error) {
	f.fail(f.parts().Close())
	if f.cutPiece(); f.hasPipe {
		f.length = -1
	}
	return io.MultiReader(f.pieces...), f.err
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
