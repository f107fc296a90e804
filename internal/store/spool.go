package store

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/ncdserver/ncdserver/internal/engine/object"
)

// Spool gathers an import on disk, so that no transaction waits for a client or for unpacking.
type Spool struct{ *Scratch }

// Add appends an entry that holds its data.
func (s Spool) Add(entry Entry) error {
	header := append(s.writer.AvailableBuffer(), entry.Digest[:]...)
	for _, length := range []int{len(entry.Name), len(entry.Label), len(entry.Where), len(entry.Data)} {
		header = binary.LittleEndian.AppendUint64(header, uint64(length))
	}
	_, _ = s.Write(append(append(append(header, entry.Name...), entry.Label...), entry.Where...)) // the error sticks
	_, err := s.Write(entry.Data)
	return err
}

// Entries yields all that was added.
func (s Spool) Entries(yield func(Entry, error) bool) {
	all, err := s.Section(0, s.Size())
	reader := bufio.NewReaderSize(all, scratchBufferBytes)
	for err == nil {
		var entry Entry
		entry, err = readEntry(reader)
		if err == nil && !yield(entry, nil) {
			return
		}
	}
	if !errors.Is(err, io.EOF) {
		yield(Entry{}, err)
	}
}

func readEntry(reader io.Reader) (Entry, error) {
	const digestBytes = len(object.Digest{})
	var header [digestBytes + 4*8]byte
	if _, err := io.ReadFull(reader, header[:]); err != nil {
		return Entry{}, err
	}
	var ends [5]uint64
	for i := range 4 {
		ends[i+1] = ends[i] + binary.LittleEndian.Uint64(header[digestBytes+8*i:])
	}
	body := make([]byte, ends[4])
	if _, err := io.ReadFull(reader, body); err != nil {
		return Entry{}, errors.New("the spooled import is cut off")
	}
	texts, data := string(body[:ends[3]]), body[ends[3]:]
	return Entry{
		Input: object.Input{
			Name: texts[:ends[1]], Label: texts[ends[1]:ends[2]],
			Digest: object.Digest(header[:digestBytes]), Size: int64(len(data)), Data: data,
		},
		Where: texts[ends[2]:],
	}, nil
}
