package sequence

import (
	"bytes"
	"strings"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

// FlatFile is a format in which each line starts with a keyword, and a record ends with its residues and "//".
type FlatFile struct {
	step string
	// The keywords of a record's first line, its accession, its description, and the line above its residues.
	first, accession, description, residues string
	// units are the words that give a length in the first line.
	units []string
}

// The formats of flat file. GenPept is written as GenBank is, and UniProt as EMBL.
var (
	GenBank = FlatFile{"genbank", "LOCUS ", "VERSION ", "DEFINITION ", "ORIGIN", []string{" bp", " aa"}}
	EMBL    = FlatFile{"embl", "ID   ", "", "DE   ", "SQ   ", []string{" BP.", " AA."}}
)

func cutKeyword(line []byte, keyword string) ([]byte, bool) {
	if keyword == "" || len(line) < len(keyword) || string(line[:len(keyword)]) != keyword {
		return nil, false
	}
	return line[len(keyword):], true
}

// Is reports whether a text starts with the first line of a record.
func (f FlatFile) Is(text []byte) bool {
	text, found := cutKeyword(squeeze.SkipSpace(text), f.first)
	if !found {
		return false
	}
	line, _ := cutLine(text)
	for _, unit := range f.units {
		if at := bytes.Index(line, []byte(unit)); at > 0 && classes[line[at-1]] == digit {
			return true
		}
	}
	// Editors of plasmids write that line in their own ways.
	return bytes.Contains(text, []byte("\n"+f.residues))
}

// title is a record's name and description, which are found line by line.
type title struct {
	name, description string
	// open is set while the description may go on in the next line.
	open bool
}

func (t *title) see(f FlatFile, line []byte) {
	if rest, found := cutKeyword(line, f.first); found {
		name, _ := cutTitle(rest)
		*t = title{name: strings.TrimSuffix(name, ";")}
	}
	if rest, found := cutKeyword(line, f.accession); found && len(bytes.Trim(rest, " .")) > 0 {
		t.name, _ = cutTitle(rest)
	}
	rest, found := cutKeyword(line, f.description)
	if !found && t.open {
		rest, found = cutKeyword(line, "     ")
	}
	t.open = found
	if found && len(t.description) < maxTitleBytes {
		word, more := cutTitle(rest)
		t.description = strings.TrimSpace(t.description + " " + word + " " + more)
	}
}

// Read returns the residues of a text that Is of this format.
func (f FlatFile) Read(r *reading.Reading, text []byte) ([]byte, error) {
	var j *joiner
	var t title
	records := 0
	for rest := squeeze.SkipSpace(text); len(rest) > 0; {
		var line, residues []byte
		line, rest = cutLine(rest)
		t.see(f, line)
		if _, found := cutKeyword(line, f.first); found {
			records++
		}
		if _, found := cutKeyword(line, f.residues); !found {
			continue
		}
		residues, rest, _ = bytes.Cut(rest, []byte("//"))
		var err error
		if j == nil {
			c := censusOf(residues[:min(len(residues), judgedBytes)])
			if j, err = newJoiner(r, f.step, len(text), c.isNucleotides()); err != nil {
				return nil, err
			}
		}
		if err = j.startNamed(t.name, t.description); err != nil {
			return nil, err
		}
		j.add(residues)
	}
	const cure = "download it with its sequence, or as FASTA"
	if j == nil {
		r.CannotRead("a record without its sequence", cure)
		return text, nil
	}
	if j.count < records {
		r.Doubt(reading.Unread, "has no sequence in %d of its %d records; %s", records-j.count, records, cure)
	}
	return j.finish()
}

// Split names each record by its accession.
func (f FlatFile) Split(text Lines) error {
	var t title
	started := false
	for text.Next() {
		line := text.Line()
		if _, found := cutKeyword(line, f.first); found {
			if err := text.Start(); err != nil {
				return err
			}
			started = true
		}
		if !started || len(line) == 0 {
			continue
		}
		t.see(f, line)
		text.Name(t.name, t.description)
		if err := text.Add(line); err != nil {
			return err
		}
	}
	return nil
}
