package prepare

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/huge"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

const mostMembers = 100_000

var unpackSteps = map[unpack.Format]string{
	unpack.Gzip: "gunzip", unpack.Bzip2: "bunzip2", unpack.Zstd: "unzstd", unpack.XZ: "unxz", unpack.Zip: "unzip", unpack.Tar: "untar",
}

// content returns what is compared of a file that is inside so many layers, in at most room bytes, and its kind.
func (p *preparer) content(name string, data []byte, room int64, layers int) (_ []byte, _ *kinds.Kind, err error) {
	file := kinds.NewFile(name, data)
	kind := kinds.Of(file)
	if kind.Packing == unpack.Zip {
		if file.Members, err = unpack.ZipMembers(p.ctx, bytes.NewReader(data), int64(len(data)), p.Reserve); err != nil {
			return nil, nil, err
		}
		kind = kinds.Of(file)
	}
	if kind.Packing == "" {
		data, err = p.read(file, kind, data)
		return data, kind, err
	}
	if layers == unpack.MostLayers {
		return nil, nil, unpack.ErrTooDeep
	}
	p.Did(unpackSteps[kind.Packing])
	if kind.Packing.IsArchive() {
		return p.joinMembers(kind.Packing, data, file.Members, room, layers+1)
	}
	if data, err = p.decompress(kind.Packing, data, room); err != nil {
		return nil, nil, err
	}
	return p.content(name, data, room, layers+1)
}

// read returns the content of a file that is not packed.
func (p *preparer) read(file *kinds.File, kind *kinds.Kind, data []byte) (_ []byte, err error) {
	if kind.Text && file.IsText() {
		if data, err = p.text(data); err != nil {
			return nil, err
		}
	}
	if kind.Read == nil {
		return data, nil
	}
	return kind.Read(p, data)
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
	if err := p.Reserve(size); err != nil {
		return nil, err
	}
	if whole {
		return bytes.Join(pieces, nil), nil
	}
	return unpack.Member{Size: size, Open: func() (io.Reader, error) { return p.open(format, bytes.NewReader(packed)) }}.ReadAll()
}

// joinMembers returns the contents of an archive's files, in name order.
func (p *preparer) joinMembers(
	format unpack.Format, archive []byte, members []unpack.Member, room int64, layers int,
) ([]byte, *kinds.Kind, error) {
	each := func(visit func(unpack.Member) error) error {
		return unpack.EachInTar(p.ctx, bytes.NewReader(archive), visit)
	}
	if format == unpack.Zip {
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
		return nil, nil, err
	}
	if err := p.Reserve(stated); err != nil {
		return nil, nil, err
	}

	type file struct {
		name string
		data []byte
		kind *kinds.Kind
	}
	var files []file
	left := room
	err = each(func(member unpack.Member) error {
		if member.Folder || member.Skip != "" {
			return nil
		}
		data, err := member.ReadAll()
		if err != nil {
			return fault.In(member.Name, err)
		}
		data, kind, err := p.content(member.Name, data, left, layers)
		files, left = append(files, file{member.Name, data, kind}), left-int64(len(data))
		return fault.In(member.Name, err)
	})
	if err != nil {
		return nil, nil, err
	}
	if len(files) == 1 {
		return files[0].data, files[0].kind, nil
	}
	if err := p.spend(0, left); err != nil {
		return nil, nil, err
	}
	size := room - left + int64(len(files))
	if err := p.Reserve(size); err != nil {
		return nil, nil, err
	}
	slices.SortStableFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	joined := huge.Make[byte](int(size))[:0]
	for i, f := range files {
		if i > 0 {
			joined = append(joined, files[i-1].kind.Separator...)
		}
		joined = append(joined, f.data...)
	}
	return joined, &kinds.Kind{}, nil
}
