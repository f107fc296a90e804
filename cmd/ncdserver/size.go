package main

import "github.com/dustin/go-humanize"

// size is a number of bytes, written as in 256MiB or 2GB.
type size int64

func (s *size) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	*s = size(bytes)
	return err
}
