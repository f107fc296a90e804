package ingest

import "github.com/ncdserver/ncdserver/internal/fault"

// need reserves memory for a buffer that is about to have this size.
func (r *Reader) need(buffer string, bytes int64) error {
	more := bytes - r.peaks[buffer]
	if more <= 0 {
		return nil
	}
	r.peaks[buffer] = bytes
	return r.limits.Reserve(more)
}

func (r *Reader) count() error {
	if r.entries++; r.entries > r.limits.Entries {
		return fault.New(fault.TooLarge, "too_many_entries", "there are over %d files, records or rows, which is the limit (%s); send them in parts",
			r.limits.Entries, r.limits.EntriesFlag)
	}
	return nil
}

func (r *Reader) spend(bytes int64) error {
	r.totalBytes += bytes
	return r.checkTotal(r.totalBytes)
}

func (r *Reader) checkTotal(bytes int64) error {
	if bytes > r.limits.TotalBytes {
		return fault.New(fault.TooLarge, "unpacks_too_large", "the files unpack to over %s, which is the limit (%s); send them in parts",
			fault.Bytes(r.limits.TotalBytes), r.limits.TotalFlag)
	}
	return nil
}

func (r *Reader) checkSize(bytes int64) error {
	if bytes > r.limits.ObjectBytes {
		return fault.New(fault.TooLarge, "object_too_large", "it is over %s, the limit for one object (--max-object-size)", fault.Bytes(r.limits.ObjectBytes))
	}
	return nil
}
