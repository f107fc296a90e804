package mount

import "github.com/ncdserver/ncdserver/internal/input/folder"

// Hidden reports whether any part of a path starts with a dot.
func Hidden(name string) bool { return folder.SkipReason(name) != "" }
