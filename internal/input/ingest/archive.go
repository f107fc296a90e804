package ingest

import (
	"errors"
	"io"
	"os"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// readTar makes an item of each file. Archives among those files are not opened.
func (f *source) readTar(content io.Reader) error {
	opened := false
	open := func() (io.Reader, error) {
		if opened {
			return f.reopen()
		}
		opened = true
		return content, nil
	}
	err := unpack.EachInTar(f.ctx, open, func(member unpack.Member) error {
		if err := f.admit(member); err != nil {
			return err
		}
		return f.readMember(member)
	})
	if err != nil {
		return err
	}
	f.noteFiles()
	// The checksum of a .tar.gz comes after the padding.
	_, err = io.Copy(io.Discard, io.LimitReader(content, f.Limits.ObjectBytes))
	return err
}

// readZip needs the index at the file's end, so a zip file that is itself compressed waits on disk.
func (f *source) readZip(content io.Reader, file *kinds.File) error {
	if len(f.formats) == 0 {
		return f.readZipAt(f.packed, file)
	}
	spool, err := os.CreateTemp("", "ncd-zip-")
	if err != nil {
		return err
	}
	if os.Remove(spool.Name()) != nil { // Windows removes no open file
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	size, err := io.Copy(spool, content)
	if _, isDisk := errors.AsType[*os.PathError](err); isDisk {
		return fault.New(fault.StorageFull, "disk_full",
			"the server's folder for temporary files has no room for this zip file; send a tar file")
	}
	if err != nil {
		return err
	}
	return f.readZipAt(io.NewSectionReader(spool, 0, size), file)
}

func (f *source) readZipAt(archive *io.SectionReader, file *kinds.File) (err error) {
	var indexBytes int64
	file.Members, err = unpack.ZipMembers(f.ctx, archive, archive.Size(), func(bytes int64) error {
		indexBytes += bytes
		return f.need("index", indexBytes)
	})
	if err != nil {
		return err
	}
	if kind := kinds.Of(file); kind.Packing == "" || kind.Whole {
		return f.readWhole(archive)
	}
	// The sizes are stated, so a first pass refuses too much before any of it is unpacked.
	for _, pass := range []func(unpack.Member) error{f.admit, f.readMember} {
		for _, member := range file.Members {
			if err := pass(member); err != nil {
				return err
			}
		}
	}
	f.noteFiles()
	return nil
}

func (f *source) noteFiles() {
	if f.Options.split != splitFolders {
		f.Report.noteSplit(f.file.Name, "files", f.items)
	}
}

func (f *source) admit(member unpack.Member) error {
	if err := f.count(); err != nil {
		return err
	}
	if member.Skip == "" {
		if err := f.checkSize(member.Size); err != nil {
			return fault.In(member.Name, err)
		}
	}
	return f.spend(member.Size)
}

func (f *source) readMember(member unpack.Member) error {
	if member.Folder {
		return nil
	}
	if member.Skip != "" {
		f.Report.Skip(member.Name, member.Skip)
		return nil
	}
	if err := f.need("file", member.Size); err != nil {
		return err
	}
	data, err := member.ReadAll()
	if err != nil {
		return fault.In(member.Name, err)
	}
	return f.emit(Item{Name: member.Name, Label: f.Options.label(member.Name), Data: data})
}
