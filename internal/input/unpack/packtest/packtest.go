// Package packtest packs files for tests, and checks how packed files are refused.
package packtest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// The formats, by kind.
var (
	Streams  = []unpack.Format{unpack.Gzip, unpack.Bzip2, unpack.Zstd, unpack.XZ}
	Archives = []unpack.Format{unpack.Zip, unpack.Tar}
)

// must is for writing to memory, which does not fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Compress returns data as one stream.
func Compress(format unpack.Format, data []byte) []byte {
	var packed bytes.Buffer
	var stream io.WriteCloser
	switch format {
	case unpack.Gzip:
		stream = gzip.NewWriter(&packed)
	case unpack.Bzip2:
		stream = must(bzip2.NewWriter(&packed, nil))
	case unpack.Zstd:
		stream = must(zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true),
			zstd.WithWindowSize(1<<17)))
	default:
		stream = must(xz.WriterConfig{DictCap: 1 << 16}.NewWriter(&packed))
	}
	must(must(stream.Write(data)), stream.Close())
	return packed.Bytes()
}

// Archive packs files, given as a name, its content, the next name and so on. A name that ends in / is a folder's.
func Archive(format unpack.Format, files ...string) []byte {
	var packed bytes.Buffer
	zipped, tarred := zip.NewWriter(&packed), tar.NewWriter(&packed)
	for ; len(files) > 0; files = files[2:] {
		name, content := files[0], files[1]
		if format == unpack.Zip {
			must(io.WriteString(must(zipped.Create(name)), content))
		} else {
			must(0, tarred.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
			must(io.WriteString(tarred, content))
		}
	}
	must(0, map[unpack.Format]io.Closer{unpack.Zip: zipped, unpack.Tar: tarred}[format].Close())
	return packed.Bytes()
}

// Stating returns an archive whose one member says that it has size bytes, and has none.
func Stating(format unpack.Format, size int64) []byte {
	var packed bytes.Buffer
	if format == unpack.Tar {
		must(0, tar.NewWriter(&packed).WriteHeader(&tar.Header{Name: "vast", Size: size}))
		return packed.Bytes()
	}
	zipped := zip.NewWriter(&packed)
	header := &zip.FileHeader{Name: "vast", Method: zip.Deflate, UncompressedSize64: uint64(size)}
	must(must(zipped.CreateRaw(header)), zipped.Close())
	return packed.Bytes()
}

// Repeated returns a small file that unpacks, through two layers, to piece a million times over.
func Repeated(piece []byte) []byte {
	inner := bytes.Repeat(Compress(unpack.Zstd, piece), 1000)
	return bytes.Repeat(Compress(unpack.Gzip, inner), 1000)
}

// Samples returns data in every format, as seeds for fuzzing.
func Samples(data string) (samples [][]byte) {
	for _, format := range Streams {
		samples = append(samples, Compress(format, []byte(data)))
	}
	for _, format := range Archives {
		archive := Archive(format, "b/one", data, "a/", "", "two", "2")
		samples = append(samples, archive, Compress(unpack.Gzip, archive))
	}
	return samples
}

// Allocated returns the bytes that run allocates.
func Allocated(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// WantFault fails a test unless err is a fault whose "code: detail" holds want.
func WantFault(t testing.TB, what any, err error, want string) {
	t.Helper()
	found, ok := errors.AsType[*fault.Error](err)
	if !ok {
		t.Errorf("%.80v: got %v, want a fault with %q", what, err, want)
	} else if got := found.Code + ": " + found.Detail; !strings.Contains(got, want) {
		t.Errorf("%.80v: got %s, want %q", what, got, want)
	}
}
