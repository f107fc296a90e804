package request

import (
	"bufio"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"strings"
	"sync"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// Package multipart lets a header have 10 MB, and the names in this one are kept.
const maxDispositionBytes = 16 << 10

// Part is one part of a multipart form.
type Part struct {
	io.Reader
	// FileName keeps any folders that the client put in it.
	Field, FileName string
}

// Package multipart reads 4 KiB at a time, which would be a system call each.
var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 128<<10) }}

// Browsers and curl escape these in a file name, as the HTML standard tells them to.
var fileNameEscapes = strings.NewReplacer("%22", `"`, "%0D", "\r", "%0A", "\n")

// EachPart reads a multipart form to the end of the body.
func EachPart(body io.Reader, boundary string, take func(Part) error) error {
	buffered := readers.Get().(*bufio.Reader)
	buffered.Reset(body)
	defer func() {
		buffered.Reset(nil)
		readers.Put(buffered)
	}()
	parts := multipart.NewReader(buffered, boundary)
	for {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a form that was cut off
			// Only once the body is read to its end does net/http notice a client that hangs up.
			_, err = io.Copy(io.Discard, buffered)
			return err
		}
		if err != nil {
			return brokenForm(err)
		}
		disposition := part.Header.Get("Content-Disposition")
		if len(disposition) > maxDispositionBytes {
			return fault.New(fault.TooLarge, "name_too_long",
				"a part's Content-Disposition is over %s; a name may have %d bytes",
				fault.Bytes(maxDispositionBytes), MaxNameBytes)
		}
		_, parameters, err := mime.ParseMediaType(disposition)
		if err != nil || parameters["name"] == "" {
			return fault.New(fault.Invalid, "broken_form",
				"a part's Content-Disposition is malformed or has no name; write a quote in a file name as %%22")
		}
		fileName := strings.ToValidUTF8(fileNameEscapes.Replace(parameters["filename"]), "\uFFFD")
		if err := take(Part{Reader: partReader{part}, Field: parameters["name"], FileName: fileName}); err != nil {
			return err
		}
	}
}

type partReader struct{ part *multipart.Part }

func (r partReader) Read(p []byte) (int, error) {
	n, err := r.part.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // readers return EOF as it is
		err = brokenForm(err)
	}
	return n, err
}

func brokenForm(err error) error {
	if found, ok := errors.AsType[*fault.Error](err); ok {
		return found
	}
	return fault.New(fault.Invalid, "broken_form",
		"the multipart body is cut off, or does not match the boundary in its Content-Type (%.100v)", err)
}
