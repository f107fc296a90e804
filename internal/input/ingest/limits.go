package ingest

import "github.com/ncdserver/ncdserver/internal/fault"

// Limits bound all the files that one Reader reads.
type Limits struct {
	ObjectBytes int64
	// TotalBytes and Entries bound what the files unpack to. TotalLimit and EntriesLimit are the settings behind them.
	TotalBytes               int64
	Entries                  int
	TotalLimit, EntriesLimit fault.Limit
	// Reserve is told whenever the reader's buffers, the present item among them, reach a new peak, and by how much.
	Reserve func(bytes int64) error
}

// need reserves memory for a buffer that is about to have this size.
func (r *Reader) need(buffer string, bytes int64) error {
	more := bytes - r.peaks[buffer]
	if more <= 0 {
		return nil
	}
	if r.peaks == nil {
		r.peaks = map[string]int64{}
	}
	r.peaks[buffer] = bytes
	return r.Limits.Reserve(more)
}

func (r *Reader) count() error {
	r.entries++
	if r.entries > r.Limits.Entries {
		return r.Limits.EntriesLimit.Fault(fault.TooLarge, "too_many_entries",
			"there are over %d files, records or rows, which is the limit; send them in parts", r.Limits.Entries)
	}
	return nil
}

func (r *Reader) spend(bytes int64) error {
	r.totalBytes += bytes
	return r.checkTotal(r.totalBytes)
}

func (r *Reader) checkTotal(bytes int64) error {
	if bytes > r.Limits.TotalBytes {
		return r.Limits.TotalLimit.Fault(fault.TooLarge, "unpacks_too_large",
			"the files unpack to over %s, which is the limit; send them in parts", fault.Bytes(r.Limits.TotalBytes))
	}
	return nil
}

func (r *Reader) checkSize(bytes int64) error {
	if bytes > r.Limits.ObjectBytes {
		return fault.ObjectSize.Fault(fault.TooLarge, "object_too_large",
			"it is over %s, the limit for one object", fault.Bytes(r.Limits.ObjectBytes))
	}
	return nil
}
