//go:build !linux && !darwin

package mount

import "io/fs"

func stampOf(info fs.FileInfo) Stamp {
	modified := info.ModTime().UnixNano()
	return Stamp{Size: info.Size(), modified: modified, changed: modified}
}
