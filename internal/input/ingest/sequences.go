package ingest

import (
	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/input/delimited"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
)

// readSequences makes an item of each record, unless the file is one query in pieces, as an assembly is.
func (f *source) readSequences(kind *kinds.Kind, text *delimited.Lines) error {
	var held []Item
	var bytes int64
	take := f.take
	defer func() { f.take = take }()
	if f.Use.PeerBytes > 0 && f.Options.split == splitAuto {
		f.take = func(item Item) error {
			held = append(held, item)
			bytes += int64(len(item.Data))
			return f.need("records", bytes)
		}
	}
	if err := f.readRecords(kind, text); err != nil {
		return err
	}
	f.take = take
	if len(held) > 1 && isOneInPieces(bytes, len(held), f.Use.PeerBytes) {
		f.Report.remark(answer.KeptWhole, f.file.Name, "%.200q is taken as one item and not as its %d records, since "+
			"as a whole it has about the size of those that it is compared with; for its records, send split=all",
			f.file.Name, len(held))
		f.entries -= len(held)
		return f.emitWhole()
	}
	if f.hasText {
		f.Report.noteSplit(f.file.Name, "records", f.items)
	}
	for _, item := range held {
		if err := take(item); err != nil {
			return err
		}
	}
	return nil
}

// isOneInPieces reports whether a file's size is nearer to a peer's, by ratio, than its mean record's is. A few genes
// are still not a genome, so the whole must also come near it.
func isOneInPieces(bytes int64, records int, peerBytes int64) bool {
	whole, peer := float64(bytes), float64(peerBytes)
	return whole/peer < peer/(whole/float64(records)) && whole > peer/4
}
