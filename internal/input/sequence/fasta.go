package sequence

import (
	"bytes"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

// judgedBytes of residues are enough to tell them from words.
const judgedBytes = 2048

// IsFASTA reports whether a text starts with headers and lines of residues. A mail that quotes another has the same
// shape, so the lines must also be unlike words.
func IsFASTA(text []byte) bool {
	records, titled, found := cutPreamble(text)
	if !found {
		return false
	}
	look := lookAt(records)
	return look.isSurelyResidues() || !titled && look.isShortRecords()
}

// cutPreamble returns a text from its first header on. Comments may come before that, and a short title.
func cutPreamble(text []byte) (records []byte, titled, found bool) {
	const maxTitleBytes = 200
	text = squeeze.SkipSpace(text)
	if len(text) == 0 || !isComment(text) && bytes.IndexByte(text[:min(len(text), maxTitleBytes)], '>') < 0 {
		return nil, false, false
	}
	for titleBytes := 0; len(text) > 0 && titleBytes < maxTitleBytes; {
		if text[0] == '>' {
			return text, titleBytes > 0, true
		}
		line, rest := cutLine(text)
		if !isComment(line) {
			// A bare sequence in which a base has become '>' has no title.
			if isResidues(line, longWordBytes) {
				break
			}
			titleBytes += len(line)
		}
		text = squeeze.SkipSpace(rest)
	}
	return nil, false, false
}

func isComment(line []byte) bool { return line[0] == ';' || line[0] == '#' || line[0] == '!' }

// appearance is what tells the lines of a FASTA file from those of a mail.
type appearance struct {
	wordCensus
	headers, lines int
	// prose is set by a header that reads as a quotation, and identified by one that starts with an identifier.
	prose, identified bool
}

func lookAt(text []byte) (a appearance) {
	const maxHeaders = 1000
	for left := judgedBytes; len(text) > 0 && left > 0 && a.headers < maxHeaders; text = squeeze.SkipSpace(text) {
		var line []byte
		line, text = cutLine(text)
		switch isDamage := a.headers > 0 && isResidues(line[1:], longWordBytes); {
		case line[0] == '>' && !isDamage:
			a.addHeader(line[1:min(len(line), maxTitleBytes)])
		case line[0] != ';' || isDamage:
			line = bytes.TrimLeft(line, "-") // an aligned sequence can start with thousands of gaps
			a.addLine(line[:min(len(line), left)])
			a.lines, left = a.lines+1, left-len(line)
		}
	}
	return a
}

func (a *appearance) addHeader(header []byte) {
	a.headers++
	words := bytes.Fields(header)
	switch {
	case len(words) == 0:
	case bytes.ContainsAny(words[0], "0123456789|_") && !bytes.HasSuffix(header, []byte("?")):
		a.identified = true
	case header[0] == ' ' || header[0] == '>' || len(words) > 2 || bytes.ContainsAny(header, "?!,"):
		a.prose = true
	}
}

// isShortRecords recognises primers and peptides, which only their headers tell from one-word answers.
func (a *appearance) isShortRecords() bool {
	const minLetters = 4
	switch {
	case a.prose || a.letters() == 0 || a.words > a.lines+a.letters()/20 || !a.few(a.census[odd]+a.census[digit]):
		return false
	case a.identified:
		return a.isNucleotides() || a.isOneCase()
	}
	isPeptide := a.isOneCase() && 2*a.upper() > a.letters() && a.lines <= 2*a.headers
	return a.letters() >= minLetters && (a.isNucleotides() || isPeptide)
}

// isResidues reports whether a line has at least minBytes, and starts with residues rather than with words.
func isResidues(line []byte, minBytes int) bool {
	if len(line) < minBytes {
		return false
	}
	c := censusOf(line[:min(len(line), 64)])
	if c[odd]+c[digit] > 0 { // which only a numbered line may have
		return c[odd] == 0 && c.bases() == c.letters() && c.bases() >= longWordBytes
	}
	return c.isNucleotides() || c[space] == 0 && c.isOneCase()
}

// headerRule tells a header or a comment from a line of residues in which one has become '>' or ';'.
type headerRule struct {
	// namedByResidues is set where the first header is itself a sequence, as some amplicon tools write.
	namedByResidues bool
}

func newHeaderRule(firstHeader []byte) headerRule {
	return headerRule{isResidues(firstHeader, longWordBytes)}
}

// accepts judges the rest of a line after its mark. A header starts inside a line where files were joined.
func (h headerRule) accepts(rest []byte, startsLine bool) bool {
	if startsLine {
		return h.namedByResidues || !isResidues(rest, longWordBytes)
	}
	return !isResidues(rest, 0)
}

// ReadFASTA returns the residues of a text that IsFASTA.
func ReadFASTA(r *reading.Reading, text []byte) ([]byte, error) {
	records, _, found := cutPreamble(text)
	if !found {
		return text, nil
	}
	look := lookAt(records)
	j, err := newJoiner(r, "fasta", len(records), look.isNucleotides())
	if err != nil {
		return nil, err
	}
	first, _ := cutLine(records[1:])
	rule, marks := newHeaderRule(first), markFinder{text: records}
	for at := 0; at < len(records); {
		mark := marks.next(at)
		j.add(records[at:mark])
		at = mark
		if at == len(records) || records[at] != '>' && records[at] != ';' {
			continue
		}
		// Looking no further than this keeps a long line of marks linear.
		start, _ := cutLine(records[mark+1 : min(mark+65, len(records))])
		at++
		if !rule.accepts(start, mark == 0 || startsLine(records, mark)) {
			continue
		}
		line, rest := cutLine(records[at:])
		at = len(records) - len(rest)
		if records[mark] == '>' {
			if err := j.startNamed(cutTitle(line)); err != nil {
				return nil, err
			}
		}
	}
	// The contigs of an assembly, and the genes of a genome, are longer on average.
	const minReads, maxReadBases = 1000, 310
	if j.nucleotides && j.count >= minReads && len(j.out) <= maxReadBases*j.count {
		j.doubtReads()
	}
	return j.finish()
}

func startsLine(text []byte, at int) bool {
	before := bytes.TrimRight(text[max(0, at-8):at], " \t")
	return len(before) > 0 && classes[before[len(before)-1]] == space
}

// markFinder finds '>' and ';'. It looks only a window ahead, so that the bytes are in the cache when they are copied.
type markFinder struct {
	text            []byte
	header, comment int
}

// next returns the place of the first mark from at on, or one before which there is none.
func (m *markFinder) next(at int) int {
	if m.header <= at {
		m.header = m.find('>', at)
	}
	if m.comment <= at {
		m.comment = m.find(';', at)
	}
	return min(m.header, m.comment)
}

func (m *markFinder) find(mark byte, at int) int {
	end := min(at+16<<10, len(m.text))
	if found := bytes.IndexByte(m.text[at:end], mark); found >= 0 {
		return at + found
	}
	return end
}

// SplitFASTA names each record by the first word of its header.
func SplitFASTA(text Lines) error {
	var rule headerRule
	started := false
	for text.Next() {
		line := bytes.TrimSpace(text.Line())
		if header, marked := bytes.CutPrefix(line, []byte(">")); marked {
			if !started {
				rule, started = newHeaderRule(header), true
			}
			if rule.accepts(header, true) {
				if err := text.Start(); err != nil {
					return err
				}
				text.Name(cutTitle(header))
				line = append([]byte(">"), bytes.TrimSpace(header)...)
			}
		}
		if !started || len(line) == 0 {
			continue
		}
		if err := text.Add(line); err != nil {
			return err
		}
	}
	return nil
}
