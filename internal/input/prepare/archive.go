package prepare

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

const maxMembers = 100_000

// memberWalk visits the members of an archive. It may be called more than once.
type memberWalk func(visit func(unpack.Member) error) error

func (p *preparer) zipMembers(archive []byte) ([]unpack.Member, error) {
	return unpack.ZipMembers(p.Context, bytes.NewReader(archive), int64(len(archive)), p.Reserve)
}

func (p *preparer) eachMember(format unpack.Format, archive []byte, zipped []unpack.Member) memberWalk {
	return func(visit func(unpack.Member) error) error {
		if format == unpack.Tar {
			open := func() (io.Reader, error) { return bytes.NewReader(archive), nil }
			return unpack.EachInTar(p.Context, open, visit)
		}
		for _, member := range zipped {
			if err := visit(member); err != nil {
				return err
			}
		}
		return nil
	}
}

// memberContent is the content of a file in an archive.
type memberContent struct {
	part
	name    string
	records []reading.Record
}

// joinMembers returns the contents of an archive's files, in name order.
func (p *preparer) joinMembers(each memberWalk, room int64, layers int) (part, error) {
	hasCode, err := p.admitMembers(each, room)
	if err != nil {
		return part{}, err
	}
	var files []memberContent
	left := room
	err = each(func(member unpack.Member) error {
		if !member.Folder && member.Skip != "" {
			p.Did("skip")
		}
		if member.Folder || member.Skip != "" || p.leavesOut(member, hasCode) {
			return nil
		}
		file, err := p.readMember(member, left, layers)
		if err != nil {
			return fault.In(member.Name, err)
		}
		files, left = append(files, file), left-int64(len(file.data))
		return p.spend(0, left)
	})
	if err != nil {
		return part{}, err
	}
	if len(files) == 1 {
		p.Records = files[0].records
		return files[0].part, nil
	}
	return p.join(files, room-left)
}

// admitMembers goes by the stated sizes, so it refuses too much before any of it is unpacked.
func (p *preparer) admitMembers(each memberWalk, room int64) (hasCode bool, err error) {
	var stated int64
	err = each(func(member unpack.Member) error {
		p.members++
		if p.members > maxMembers {
			return fault.New(fault.TooLarge, "too_many_entries",
				"it has over %d members, the limit for one object; import it as a corpus", maxMembers)
		}
		stated += member.Size
		hasCode = hasCode || p.Mode == Code && member.Skip == "" && !member.Folder && isCode(member)
		return p.spend(member.Size, room-stated+member.Size)
	})
	if err != nil {
		return false, err
	}
	return hasCode, p.Reserve(stated)
}

func (p *preparer) readMember(member unpack.Member, room int64, layers int) (memberContent, error) {
	data, err := member.ReadAll()
	if err != nil {
		return memberContent{}, err
	}
	held, doubts := p.Held()-p.decoderBytes, len(p.Doubts)
	found, err := p.content(member.Name, data, room, layers)
	if err != nil {
		return memberContent{}, err
	}
	for i := doubts; i < len(p.Doubts); i++ {
		p.Doubts[i].Message = "holds \"" + member.Name + "\", which " + p.Doubts[i].Message
	}
	content := Content{Data: found.data, Report: p.Report}
	p.Keep(held + p.decoderBytes + content.MemoryBytes())
	p.Records = nil
	return memberContent{found, member.Name, content.Records}, nil
}

// join lists a file that has no records as one.
func (p *preparer) join(files []memberContent, size int64) (part, error) {
	size += int64(len(files))
	if err := p.Reserve(size + int64(len(files))*reading.RecordBytes); err != nil {
		return part{}, err
	}
	slices.SortStableFunc(files, func(a, b memberContent) int { return strings.Compare(a.name, b.name) })
	joined := part{data: make([]byte, 0, size)}
	for _, file := range files {
		joined.data, joined.separator = append(joined.data, joined.separator...), file.separator
		if file.records == nil {
			file.records = []reading.Record{{Name: file.name}}
		}
		for _, record := range file.records {
			record.Start += len(joined.data)
			p.Records = append(p.Records, record)
		}
		joined.data = append(joined.data, file.data...)
	}
	return joined, nil
}
