package unpack

import (
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/folder"
)

// MaxNameBytes is the longest path that Linux takes.
const MaxNameBytes = 4096

// Member is one entry of an archive. Its name is only ever a name: nothing is written under it.
type Member struct {
	Name string
	Size int64
	// Skip says why the member is no file of the user's, or is empty.
	Skip string
	// Folder is set for a folder, which has no content.
	Folder bool
	// Open gives exactly Size bytes, or an error.
	Open func() (io.Reader, error)
}

// ReadAll returns a member's content.
func (m Member) ReadAll() ([]byte, error) {
	content, err := m.Open()
	if err != nil {
		return nil, err
	}
	// Reading past the end is what makes zip check its sum.
	data := make([]byte, m.Size+1)
	_, err = io.ReadFull(content, data)
	if err != io.EOF && err != io.ErrUnexpectedEOF { //nolint:errorlint // ReadFull's own
		return nil, err
	}
	return data[:m.Size], nil
}

func newMember(name string, size int64, mode fs.FileMode) (Member, error) {
	if len(name) > MaxNameBytes {
		return Member{}, fault.New(fault.TooLarge, "name_too_long",
			"the name %.60q… is over %d bytes, which is the limit; shorten it", name, MaxNameBytes)
	}
	name = cleanName(name)
	member := Member{Name: name, Size: max(size, 0), Folder: mode.IsDir() || name == "", Skip: folder.SkipReason(name)}
	if member.Skip == "" && !mode.IsRegular() {
		member.Skip = folder.Special
	}
	return member, nil
}

func cleanName(name string) string {
	// macOS writes an accent apart from its letter, which is not how people type the name.
	return norm.NFC.String(path.Clean("/" + strings.ToValidUTF8(name, "\uFFFD"))[1:])
}
