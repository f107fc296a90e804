package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// readTar makes an item of each file. Archives among those files are not opened.
func (f *source) readTar(content io.Reader) error {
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

// readZip keeps the file on disk meanwhile, because its index is at its end.
func (f *source) readZip(content io.Reader, file *kinds.File) error {
	spool, err := os.CreateTemp("", "ncd-zip-")
	if err != nil {
		return err
	}
	if os.Remove(spool.Name()) != nil { // Windows removes no open file
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	size, err := io.Copy(spool, io.LimitReader(content, f.limits.TotalBytes+1))
	if _, isDisk := errors.AsType[*os.PathError](err); isDisk {
		return fault.New(fault.StorageFull, "disk_full", "the server's folder for temporary files has no room for this zip file; send a tar file")
	}
	if err := cmp.Or(err, f.checkTotal(size)); err != nil {
		return err
	}
	var indexBytes int64
	members, err := unpack.ZipMembers(f.ctx, spool, size, func(bytes int64) error {
		indexBytes += bytes
		return f.need("index", indexBytes)
	})
	if err != nil {
		return err
	}
	file.Members = members
	if kind := kinds.Of(file); kind.Packing == "" || kind.Whole {
		return f.readWhole(bytes.NewReader(nil))
	}
	f.sent.stop()
	// The sizes are stated, so a first pass refuses too much before any of it is unpacked.
	for _, pass := range []func(unpack.Member) error{f.admit, f.readMember} {
		for _, member := range members {
			if err := pass(member); err != nil {
				return err
			}
		}
	}
	return nil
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
