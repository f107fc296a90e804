package kinds

import (
	"bytes"

	"github.com/ncdserver/ncdserver/internal/input/plaintext"
	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/sequence"
)

// Reader returns what is compared of a file. It must not change data.
type Reader func(r *reading.Reading, file *File, data []byte) ([]byte, error)

// plain adapts a reader that needs only the bytes.
func plain(read func(*reading.Reading, []byte) ([]byte, error)) Reader {
	return func(r *reading.Reading, _ *File, data []byte) ([]byte, error) { return read(r, data) }
}

// unread is the reader of a format that is recognised and not read.
func unread(what, cure string) Reader {
	return func(r *reading.Reading, _ *File, data []byte) ([]byte, error) {
		r.CannotRead(what, cure)
		return data, nil
	}
}

func readText(r *reading.Reading, _ *File, text []byte) ([]byte, error) {
	if sequence.IsBare(text) {
		return sequence.ReadBare(r, text)
	}
	return plaintext.Fold(r, text)
}

// readDocumentText reads the text of a document as a file of it would be read, since sequences are kept in Word too.
func readDocumentText(r *reading.Reading, text []byte) ([]byte, error) {
	if sequence.IsFASTA(text) {
		return sequence.ReadFASTA(r, text)
	}
	return readText(r, nil, text)
}

// readGFF prefers the genome that annotators such as Prokka put after its features.
func readGFF(r *reading.Reading, file *File, text []byte) ([]byte, error) {
	if _, genome, found := bytes.Cut(text, []byte("\n##FASTA")); found && sequence.IsFASTA(genome) {
		return sequence.ReadFASTA(r, genome)
	}
	return readText(r, file, text)
}

func doubtEncoding(r *reading.Reading, _ *File, data []byte) ([]byte, error) {
	plaintext.DoubtEncoding(r)
	return data, nil
}

// doubtUTF32 offers no option, since WHATWG has no label for UTF-32.
func doubtUTF32(r *reading.Reading, _ *File, data []byte) ([]byte, error) {
	r.Doubt(reading.NotUTF8, "looks like UTF-32 without a byte-order mark, so it is far from the same text in "+
		"another encoding; save it as UTF-8")
	return data, nil
}
