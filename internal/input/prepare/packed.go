package prepare

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/huge"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

const mostMembers = 100_000

var unpackSteps = map[unpack.Format]string{
	unpack.Gzip: "gunzip", unpack.Bzip2: "bunzip2", unpack.Zstd: "unzstd", unpack.XZ: "unxz", unpack.Zip: "unzip", unpack.Tar: "untar",
}

// content unpacks data, which is inside so many layers, to at most room bytes, and normalizes what is text.
func (p *preparer) content(data []byte, room int64, layers int) ([]byte, error) {
	for format := unpack.Sniff(data); format != ""; format = unpack.Sniff(data) {
		if layers++; layers > unpack.MostLayers {
			return nil, unpack.ErrTooDeep
		}
		p.did(unpackSteps[format])
		if format.IsArchive() {
			return p.joinMembers(format, data, room, layers)
		}
		var err error
		if data, err = p.decompress(format, data, room); err != nil {
			return nil, err
		}
	}
	return p.text(data)
}

// spend counts unpacked bytes. All layers together may come to a few times the limit, as a .tar.gz near it does.
func (p *preparer) spend(bytes, room int64) error {
	if p.unpackedBytes += bytes; bytes > room || p.unpackedBytes > unpack.MostLayers*p.MaxBytes {
		return fault.New(fault.TooLarge, "object_too_large", "it unpacks to over %s, the limit for one object (--max-object-size)", fault.Bytes(p.MaxBytes))
	}
	return nil
}

func (p *preparer) open(format unpack.Format, packed io.Reader) (io.Reader, error) {
	// One decoder runs at a time, so only the largest counts.
	return unpack.Decompress(p.ctx, format, packed, func(bytes int64) error {
		more := max(0, bytes-p.decoderBytes)
		p.decoderBytes += more
		return p.reserve(more)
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
		if err := p.reserve(next); err != nil {
			return nil, err
		}
		piece := huge.Make[byte](int(next))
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
	if err := p.reserve(size); err != nil {
		return nil, err
	}
	if whole {
		return bytes.Join(pieces, nil), nil
	}
	return unpack.Member{Size: size, Open: func() (io.Reader, error) { return p.open(format, bytes.NewReader(packed)) }}.ReadAll()
}

// joinMembers returns the contents of an archive's files, in name order.
func (p *preparer) joinMembers(format unpack.Format, archive []byte, room int64, layers int) ([]byte, error) {
	each := func(visit func(unpack.Member) error) error {
		return unpack.EachInTar(p.ctx, bytes.NewReader(archive), visit)
	}
	if format == unpack.Zip {
		members, err := unpack.ZipMembers(p.ctx, bytes.NewReader(archive), int64(len(archive)), p.reserve)
		if err != nil {
			return nil, err
		}
		each = func(visit func(unpack.Member) error) (err error) {
			for i := 0; i < len(members) && err == nil; i++ {
				err = visit(members[i])
			}
			return err
		}
	}
	// The sizes are stated, so a first pass refuses too much before any of it is unpacked.
	var stated int64
	err := each(func(member unpack.Member) error {
		if p.members++; p.members > mostMembers {
			return fault.New(fault.TooLarge, "too_many_entries", "it has over %d members, the limit for one object; import it as a corpus", mostMembers)
		}
		stated += member.Size
		return p.spend(member.Size, room-stated+member.Size)
	})
	if err != nil {
		return nil, err
	}
	if err := p.reserve(stated); err != nil {
		return nil, err
	}

	type file struct {
		name string
		data []byte
	}
	var files []file
	left := room
	err = each(func(member unpack.Member) error {
		if member.Folder || member.Skip != "" {
			return nil
		}
		data, err := member.ReadAll()
		if err == nil {
			data, err = p.content(data, left, layers)
		}
		files, left = append(files, file{member.Name, data}), left-int64(len(data))
		return fault.In(member.Name, err)
	})
	if err != nil {
		return nil, err
	}
	if len(files) == 1 {
		return files[0].data, nil
	}
	if err := cmp.Or(p.spend(0, left), p.reserve(room-left)); err != nil {
		return nil, err
	}
	slices.SortStableFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	joined := huge.Make[byte](int(room - left))[:0]
	for _, f := range files {
		joined = append(joined, f.data...)
	}
	return joined, nil
}
