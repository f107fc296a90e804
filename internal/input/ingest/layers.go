package ingest

import (
	"io"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// framingBytes is more than a tar file spends on a member's headers and padding, and endBytes on its own end.
const framingBytes, endBytes = 4 << 10, 64 << 10

// mostFramingBytes is all that measuring allows for those, however many members a limit admits.
const mostFramingBytes = 1 << 30

// wholeFile can be read a second time.
type wholeFile interface {
	io.ReaderAt
	Size() int64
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
		size, f.layerBytes[layer] = size+bytes, f.layerBytes[layer]+bytes
		if file := f.unmeasured; file != nil && f.sent.stopped && !unpack.Likely(f.sent.size, size) {
			f.unmeasured = nil
			return f.measure(file)
		}
		return f.checkTotal(f.layerBytes[layer] - int64(f.entries)*framingBytes - endBytes)
	}}, err
}

func (f *source) reserving(buffer string) func(int64) error {
	return func(bytes int64) error { return f.need(buffer, bytes) }
}

// measure unpacks a file again and keeps nothing, so that one past the limit is refused before its items fill memory.
func (f *source) measure(file wholeFile) (err error) {
	var content io.Reader = io.NewSectionReader(file, 0, file.Size())
	for layer, format := range f.formats {
		if content, err = unpack.Decompress(f.ctx, format, content, f.reserving("second decoder "+strconv.Itoa(layer))); err != nil {
			return err
		}
		var size int64
		content = meter{content, func(bytes int64) error {
			size += bytes
			return f.checkTotal(size - min(int64(f.limits.Entries)*framingBytes, mostFramingBytes) - endBytes)
		}}
	}
	_, err = io.Copy(io.Discard, content)
	return err
}
