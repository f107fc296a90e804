package mount

import (
	"io/fs"
	"syscall"
)

func stampOf(info fs.FileInfo) Stamp {
	raw := info.Sys().(*syscall.Stat_t)
	return Stamp{Size: info.Size(), modified: info.ModTime().UnixNano(), changed: raw.Ctimespec.Nano(), inode: raw.Ino}
}
