package cli

import (
	"bytes"
	"context"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"os"
	"path/filepath"
	"strings"

	"github.com/ncdserver/ncdserver/api"
)

const standardInput = "-"

// form is a multipart body that opens each file only when it is reached. Adding to it notes the first error for finish.
type form struct {
	writer  *multipart.Writer
	written bytes.Buffer // since the last piece
	pieces  []io.Reader
	// pipes are the pieces of unknown length. After finish, length is -1 if one still is.
	pipes               []int
	length              int64
	hasInput, hasFolder bool
	// skipped is what the folders hold and the form does not.
	skipped []api.Skipped
	err     error
}

func (f *form) parts() *multipart.Writer {
	if f.writer == nil {
		f.writer = multipart.NewWriter(&f.written)
	}
	return f.writer
}

func (f *form) mediaType() string { return f.parts().FormDataContentType() }

// fail keeps the first error.
func (f *form) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *form) cutPiece() {
	f.length += int64(f.written.Len())
	f.pieces = append(f.pieces, strings.NewReader(f.written.String()))
	f.written.Reset()
}

func (f *form) addText(part, text string) { f.fail(f.parts().WriteField(part, text)) }

func (f *form) addContent(part, name string, content io.Reader, size int64) {
	// CreateFormFile would put a name's control characters in the header as they are.
	disposition := mime.FormatMediaType("form-data",
		map[string]string{"name": part, "filename": filepath.ToSlash(name)})
	_, err := f.parts().CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}})
	f.fail(err)
	f.cutPiece()
	if size == 0 { // as the system says of pipes, and of files that it makes up as they are read
		f.pipes = append(f.pipes, len(f.pieces))
	}
	f.pieces, f.length = append(f.pieces, content), f.length+size
}

func (f *form) addFile(part, name, file string) {
	if file == standardInput {
		if f.hasInput {
			f.fail(Usage("only one input can be standard input"))
		}
		f.hasInput = true
		f.addContent(part, "stdin", os.Stdin, 0)
		return
	}
	info, err := os.Stat(file)
	switch {
	case err != nil:
		f.fail(unreadable(file, err))
	case info.IsDir():
		f.fail(Usage("%s is a folder, and a file is needed here", file))
	case !info.Mode().IsRegular():
		f.addContent(part, name, &lazyFile{path: file}, 0)
	default:
		f.addContent(part, name, &lazyFile{path: file}, info.Size())
	}
}

// finish returns the body. A server does not wait for a slow pipe, so for one, pipes are read to their ends first.
func (f *form) finish(ctx context.Context, forServer bool) (io.Reader, error) {
	f.fail(f.parts().Close())
	f.cutPiece()
	switch {
	case len(f.pipes) == 0 || f.err != nil:
	case forServer:
		drained := make(chan error, 1)
		go func() { drained <- f.drainPipes() }()
		select {
		case err := <-drained:
			f.fail(err)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	default:
		f.length = -1
	}
	return io.MultiReader(f.pieces...), f.err
}

// drainPipes moves their contents to a temporary file, which lasts as long as the process.
func (f *form) drainPipes() error {
	kept, err := os.CreateTemp("", "ncd-input-*")
	if err != nil {
		return err
	}
	_ = os.Remove(kept.Name()) // where an open file cannot be removed, it stays in the folder for temporary files
	var keptBytes int64
	for _, piece := range f.pipes {
		size, err := io.Copy(kept, f.pieces[piece])
		if err != nil {
			return err
		}
		f.pieces[piece] = io.NewSectionReader(kept, keptBytes, size)
		keptBytes += size
	}
	f.length += keptBytes
	return nil
}
