package ingest

import (
	"bufio"
	"errors"
	"io"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

const (
	// framingBytes is more than a tar file spends on a member's headers and padding, and endBytes on its own end.
	framingBytes, endBytes = 4 << 10, 64 << 10
	// maxFramingBytes is all that a second reading allows for those, however many members a limit admits.
	maxFramingBytes = 1 << 30
)

// open returns what is under a file's compressed layers, and its kind.
func (f *source) open() (*bufio.Reader, *kinds.File, *kinds.Kind, error) {
	f.packed = f.file.content()
	var content io.Reader = f.packed
	for layer := 0; ; layer++ {
		if layer == len(f.buffers) {
			f.buffers = append(f.buffers, bufio.NewReaderSize(nil, kinds.HeadBytes))
		}
		buffered := f.buffers[layer]
		buffered.Reset(content)
		head, err := buffered.Peek(kinds.HeadBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, nil, nil, err
		}
		file := kinds.NewFile(f.file.Name, head)
		kind := kinds.Of(file)
		if kind.Packing != "" && layer == unpack.MaxLayers {
			return nil, nil, nil, unpack.ErrTooDeep
		}
		if kind.Packing == "" || kind.Packing.IsArchive() {
			return buffered, file, kind, nil
		}
		if content, err = f.decompress(kind.Packing, buffered); err != nil {
			return nil, nil, nil, err
		}
	}
}

// meter is a reader that asks, after each read, whether so many more bytes are allowed.
type meter struct {
	content io.Reader
	admit   func(bytes int64) error
}

func (m meter) Read(p []byte) (int, error) {
	n, err := m.content.Read(p)
	if refusal := m.admit(int64(n)); refusal != nil {
		return 0, refusal
	}
	return n, err
}

// decompress opens the next layer. Its bytes count even where they hold no item, as in a run of empty streams.
func (f *source) decompress(format unpack.Format, packed io.Reader) (io.Reader, error) {
	layer := len(f.formats)
	f.formats = append(f.formats, format)
	content, err := unpack.Decompress(f.ctx, format, packed, f.reserving("decoder "+strconv.Itoa(layer)))
	var size int64
	return meter{content, func(bytes int64) error {
		size += bytes
		f.layerBytes[layer] += bytes
		read, _ := f.packed.Seek(0, io.SeekCurrent) // asking cannot fail
		if !f.measured && f.items > 0 && !unpack.Likely(read, size) {
			f.measured = true
			return f.measure()
		}
		return f.checkTotal(f.layerBytes[layer] - int64(f.entries)*framingBytes - endBytes)
	}}, err
}

func (f *source) reserving(buffer string) func(int64) error {
	return func(bytes int64) error { return f.need(buffer, bytes) }
}

// measure unpacks a file again and keeps nothing, so that one past the limit is refused before its items fill memory.
func (f *source) measure() error {
	content, err := f.reopen()
	if err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, content)
	return err
}

// reopen returns a second reader of what is under the layers.
func (f *source) reopen() (content io.Reader, err error) {
	content = f.file.content()
	for layer, format := range f.formats {
		content, err = unpack.Decompress(f.ctx, format, content, f.reserving("second decoder "+strconv.Itoa(layer)))
		if err != nil {
			return nil, err
		}
		var size int64
		content = meter{content, func(bytes int64) error {
			size += bytes
			return f.checkTotal(size - min(int64(f.Limits.Entries)*framingBytes, maxFramingBytes) - endBytes)
		}}
	}
	return content, nil
}
