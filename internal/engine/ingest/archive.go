package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/ncdserver/ncdserver/internal/engine/unpack"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// readArchive makes an item of each file in an archive. Archives among those files are not opened.
func (f *source) readArchive(format unpack.Format, content io.Reader) error {
	if format == unpack.Tar {
		err := unpack.EachInTar(f.ctx, content, func(member unpack.Member) error {
			if err := f.admit(member); err != nil {
				return err
			}
			return f.readMember(member)
		})
		if err == nil { // the checksum of a .tar.gz comes after the padding
			_, err = io.Copy(io.Discard, io.LimitReader(content, f.limits.ObjectBytes))
		}
		return err
	}

	// A zip file's index is at its end, so the file waits on disk.
	spool, err := os.CreateTemp("", "ncd-zip-")
	if err != nil {
		return err
	}
	if os.Remove(spool.Name()) != nil { // Windows removes no open file
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	size, err := io.Copy(spool, io.LimitReader(&indexWatcher{content: content, source: f}, f.limits.TotalBytes+1))
	if _, isDisk := errors.AsType[*os.PathError](err); isDisk {
		return fault.New(fault.StorageFull, "disk_full", "the server's folder for temporary files has no room for this zip file; send a tar file")
	}
	if err != nil {
		return err
	}
	if size > f.limits.TotalBytes {
		return f.spend(size)
	}
	// The sizes are stated, so a first pass refuses too much before any of it is unpacked.
	if err := unpack.EachInZip(f.ctx, spool, size, f.admit); err != nil {
		return err
	}
	return unpack.EachInZip(f.ctx, spool, size, f.readMember)
}

// indexWatcher reserves the memory that a zip file's index will take, by counting its entries as they pass.
type indexWatcher struct {
	content io.Reader
	source  *source
	entries int64
}

func (w *indexWatcher) Read(p []byte) (int, error) {
	const entryBytes = 400
	n, err := w.content.Read(p)
	w.entries += int64(bytes.Count(p[:n], []byte("PK\x01\x02")))
	return n, cmp.Or(w.source.need("index", w.entries*entryBytes), err)
}

func (f *source) admit(member unpack.Member) error {
	return cmp.Or(f.count(), fault.In(member.Name, f.checkSize(member.Size)), f.spend(member.Size))
}

func (f *source) readMember(member unpack.Member) error {
	if member.Folder {
		return nil
	}
	if member.Skip != "" {
		f.sink.Skip(member.Name, member.Skip)
		return nil
	}
	if err := f.need("file", member.Size); err != nil {
		return err
	}
	data, err := member.ReadAll()
	if err != nil {
		return fault.In(member.Name, err)
	}
	return f.sink.Item(Item{Name: member.Name, Label: f.options.Label(member.Name), Data: data, Where: f.name + ", member " + member.Name})
}
