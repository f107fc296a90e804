// Package sequence reads FASTA, FASTQ, GenBank and EMBL files, and bare sequences. Each gives its residues as
// upper-case letters, with a line feed between records.
//
// Every judgement here goes by shares of a sample, and never by one byte, so that an odd byte cannot change how a
// whole file is read.
package sequence

import (
	"bytes"
	"strings"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

// Lines is a text that is being split into its records.
type Lines interface {
	// Next moves to the next line. It returns false at the end, and at an error, which it reports itself.
	Next() bool
	// Line is the present line without its end. It lasts until Next.
	Line() []byte
	// Start ends the record before, and starts one.
	Start() error
	// Name names the present record. Its description tells it from another of that name.
	Name(name, description string)
	// Add appends a line to the record.
	Add(line []byte) error
}

// joiner gathers the residues of a file's records.
type joiner struct {
	*reading.Reading
	nucleotides bool
	out         []byte
	count       int
	// unreserved is the memory of the latest records, which is reserved now and then.
	unreserved int64
}

func newJoiner(r *reading.Reading, step string, maxBytes int, nucleotides bool) (*joiner, error) {
	if err := r.Reserve(int64(maxBytes)); err != nil {
		return nil, err
	}
	r.Did(step)
	return &joiner{Reading: r, nucleotides: nucleotides, out: make([]byte, 0, maxBytes)}, nil
}

// start begins a record that is not listed.
func (j *joiner) start() error {
	j.count++
	if j.count > 1 {
		j.out = append(j.out, '\n')
	}
	if j.count%1024 != 0 {
		return nil
	}
	return j.settle()
}

// startNamed begins a record, and lists it.
func (j *joiner) startNamed(name, description string) error {
	err := j.start()
	j.Records = append(j.Records, reading.Record{Name: name, Description: description, Start: len(j.out)})
	j.unreserved += int64(reading.RecordBytes + len(name) + len(description))
	return err
}

func (j *joiner) settle() error {
	if err := j.Reserve(j.unreserved); err != nil {
		return err
	}
	j.unreserved = 0
	return j.Context.Err()
}

func (j *joiner) add(residues []byte) {
	j.out = j.out[:len(j.out)+squeeze.Letters(j.out[len(j.out):cap(j.out)], residues, j.nucleotides)]
}

func (j *joiner) finish() ([]byte, error) { return j.out, j.settle() }

func (j *joiner) doubtReads() {
	j.Doubt(reading.Reads, "holds unassembled reads, whose errors and overlaps make it far from its own genome; "+
		"assemble them first, or send formula=contained to ask how much of a genome lies in them")
}

// cutLine returns the first line of text and the rest. Lines end in LF, CRLF or CR.
func cutLine(text []byte) (line, rest []byte) {
	// Short windows keep the search for one kind of end from running far past the other.
	const window = 256
	for from := 0; from < len(text); from += window {
		part := text[from:min(from+window, len(text))]
		end := bytes.IndexByte(part, '\n')
		if end >= 0 {
			part = part[:end]
		}
		if at := bytes.IndexByte(part, '\r'); at >= 0 {
			return text[:from+at], bytes.TrimPrefix(text[from+at+1:], []byte("\n"))
		}
		if end >= 0 {
			return text[:from+end], text[from+end+1:]
		}
	}
	return text, nil
}

// maxTitleBytes of a header are kept. Those of protein databases can list thousands of names.
const maxTitleBytes = 1000

// cutTitle returns the first word of a header, and the rest.
func cutTitle(header []byte) (name, description string) {
	name = strings.TrimSpace(strings.ToValidUTF8(string(header[:min(len(header), maxTitleBytes)]), "\uFFFD"))
	if end := strings.IndexAny(name, " \t"); end >= 0 {
		return name[:end], strings.TrimSpace(name[end:])
	}
	return name, ""
}
