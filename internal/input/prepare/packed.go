package prepare

import (
	"bytes"
	"errors"
	"io"

	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

var unpackSteps = map[unpack.Format]string{
	unpack.Gzip: "gunzip", unpack.Bzip2: "bunzip2", unpack.Zstd: "unzstd", unpack.XZ: "unxz",
	unpack.Zip: "unzip", unpack.Tar: "untar",
}

// spend counts unpacked bytes. All layers together may come to a few times the limit, as a .tar.gz near it does.
func (p *preparer) spend(bytes, room int64) error {
	p.unpackedBytes += bytes
	if bytes > room || p.unpackedBytes > unpack.MaxLayers*p.MaxBytes {
		return p.TooLarge()
	}
	return nil
}

func (p *preparer) open(format unpack.Format, packed io.Reader) (io.Reader, error) {
	// One decoder runs at a time, so only the largest counts.
	return unpack.Decompress(p.Context, format, packed, func(bytes int64) error {
		more := max(0, bytes-p.decoderBytes)
		p.decoderBytes += more
		return p.Reserve(more)
	})
}

func (p *preparer) decompress(format unpack.Format, packed []byte, room int64) ([]byte, error) {
	unread := bytes.NewReader(packed)
	content, err := p.open(format, unread)
	if err != nil {
		return nil, err
	}
	var pieces [][]byte
	var size int64
	for err == nil && size <= room && unpack.Likely(unread.Size()-int64(unread.Len()), size) {
		next := max(min(unread.Size(), 1<<20), size/4)
		if err := p.Reserve(next); err != nil {
			return nil, err
		}
		piece := make([]byte, next)
		var n int
		n, err = io.ReadFull(content, piece)
		pieces, size = append(pieces, piece[:n]), size+int64(n)
	}
	whole := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if err == nil {
		var rest int64
		rest, err = io.Copy(io.Discard, io.LimitReader(content, room-size+1))
		size += rest
	}
	if err != nil && !whole {
		return nil, err
	}
	if err := p.spend(size, room); err != nil {
		return nil, err
	}
	if err := p.Reserve(size); err != nil {
		return nil, err
	}
	if whole {
		return bytes.Join(pieces, nil), nil
	}
	again := func() (io.Reader, error) { return p.open(format, bytes.NewReader(packed)) }
	return unpack.Member{Size: size, Open: again}.ReadAll()
}
