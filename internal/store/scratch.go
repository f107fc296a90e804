package store

import (
	"bufio"
	"io"
	"os"
)

const scratchBufferBytes = 256 << 10

// Scratch is a temporary file that is written once and then read.
type Scratch struct {
	file   *os.File
	writer *bufio.Writer
	size   int64
}

// NewScratch returns an empty file, which must be closed.
func NewScratch() (*Scratch, error) {
	file, err := os.CreateTemp("", "ncd-import-*")
	if err != nil {
		return nil, explain(err)
	}
	_ = os.Remove(file.Name()) // so that a crash leaves nothing; where an open file cannot be removed, Close does it
	return &Scratch{file: file, writer: bufio.NewWriterSize(file, scratchBufferBytes)}, nil
}

// Close deletes the file.
func (s *Scratch) Close() {
	s.file.Close()
	os.Remove(s.file.Name())
}

// Write appends to the file. After one error, every call fails.
func (s *Scratch) Write(p []byte) (int, error) {
	n, err := s.writer.Write(p)
	s.size += int64(n)
	return n, explain(err)
}

// Size returns how much has been written.
func (s *Scratch) Size() int64 { return s.size }

// Section returns a reader of what was written between two sizes.
func (s *Scratch) Section(from, to int64) (*io.SectionReader, error) {
	return io.NewSectionReader(s.file, from, to-from), explain(s.writer.Flush())
}
