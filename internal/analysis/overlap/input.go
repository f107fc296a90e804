package overlap

import (
	"bytes"
	"context"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// A run of missingRunBytes N ends a passage, and counts in no share. Assemblers part contigs by 10 or more.
const missingRunBytes = 10

// Input is content that is ready for any number of pairs. It is safe for concurrent use.
type Input struct {
	data    []byte
	records []reading.Record
	// sequence is set for nucleotides, readable for all that is not binary, and text for UTF-8 that is no sequence.
	sequence, readable, text bool
	// own is where passages may lie: the records, less the runs of N and the template.
	own, template spans
}

// NewInput finds what data has of its own. The records are in order. They and the template may be nil.
func NewInput(ctx context.Context, data []byte, records []reading.Record, template *Template) (*Input, error) {
	in := &Input{data: data, records: records, sequence: nucleotide.Is(data)}
	in.readable = isReadable(data)
	in.text = in.readable && !in.sequence && utf8.Valid(data)
	start := 0
	for _, record := range records {
		end := record.Start
		if end > start && data[end-1] == '\n' { // which parts it from the one before
			end--
		}
		in.own, start = append(in.own, span{start, end}), record.Start
	}
	var missing spans
	if in.sequence {
		missing = missingRuns(data)
	}
	in.own = append(in.own, span{start, len(data)}).without(missing)
	if template == nil {
		return in, nil
	}
	var err error
	in.template, err = template.spansIn(ctx, in)
	in.own = in.own.without(in.template)
	return in, err
}

// IsAllTemplate reports whether the template leaves too little of the input for a passage.
func (in *Input) IsAllTemplate() bool {
	return len(in.template) > 0 && in.own.bytes() < min(minPartBytes, in.template.bytes())
}

func missingRuns(data []byte) (runs spans) {
	for at := 0; at < len(data); {
		skipped := bytes.IndexByte(data[at:], nucleotide.Missing)
		if skipped < 0 {
			break
		}
		run := span{at + skipped, at + skipped}
		for run.end < len(data) && data[run.end] == nucleotide.Missing {
			run.end++
		}
		at = run.end
		if run.bytes() >= missingRunBytes {
			runs = append(runs, run)
		}
	}
	return runs
}
