package unpack

import (
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// MostNameBytes is the longest path that Linux takes.
const MostNameBytes = 4096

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
	if _, err := io.ReadFull(content, data); err != io.EOF && err != io.ErrUnexpectedEOF { //nolint:errorlint // ReadFull's own
		return nil, err
	}
	return data[:m.Size], nil
}

func newMember(name string, size int64, mode fs.FileMode) (Member, error) {
	if len(name) > MostNameBytes {
		return Member{}, fault.New(fault.TooLarge, "name_too_long", "the name %.60q… is over %d bytes, which is the limit; shorten it", name, MostNameBytes)
	}
	// macOS writes an accent apart from its letter, which is not how people type the name.
	name = norm.NFC.String(path.Clean("/" + strings.ToValidUTF8(name, "\uFFFD"))[1:])
	member := Member{Name: name, Size: max(size, 0), Folder: mode.IsDir() || name == ""}
	switch {
	case IsLitter(name):
		member.Skip = "desktop litter"
	case !mode.IsRegular():
		member.Skip = "a link or a special file"
	}
	return member, nil
}

// IsLitter reports whether a path is one that desktops leave among people's files.
func IsLitter(name string) bool {
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		switch part {
		case "__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".spotlight-v100", ".trashes", ".fseventsd", "$recycle.bin", ".directory":
			return true
		}
		if strings.HasPrefix(part, "._") {
			return true
		}
	}
	return false
}
