package fault

import (
	"strings"

	"github.com/dustin/go-humanize"
)

// Bytes writes a size for a message, as in "256 MiB" or "1.5 GiB".
func Bytes(n int64) string { return strings.Replace(humanize.IBytes(uint64(n)), ".0 ", " ", 1) }
