package machine

import "github.com/dustin/go-humanize"

// Size is a number of bytes, written as in 256MiB or 2GB.
type Size int64

// UnmarshalText reads a flag.
func (s *Size) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	*s = Size(bytes)
	return err
}
