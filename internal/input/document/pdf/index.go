package pdf

import (
	"bytes"
	"slices"
)

// readIndex reads the cross-reference sections, from the newest to the oldest.
func (f *file) readIndex() {
	at := bytes.LastIndex(f.data, []byte("startxref"))
	if at < 0 {
		f.damaged("it is cut short")
		return
	}
	l := lexer{data: f.data, at: at + len("startxref")}
	seen := map[int]bool{}
	for queue := []value{l.token()}; len(queue) > 0 && f.take(entryBytes); queue = queue[1:] {
		if offset := queue[0].integer(); offset > 0 && offset < len(f.data) && !seen[offset] {
			seen[offset] = true
			trailer := f.readSection(offset)
			if f.trailer.kind == null {
				f.trailer = trailer
			}
			queue = append(queue, trailer.entry("XRefStm"), trailer.entry("Prev"))
		}
	}
	clear(f.objects)
	f.unlock()
}

// note keeps the first place of an object, which is the newest.
func (f *file) note(id int, at place) bool {
	if _, known := f.places[id]; known {
		return f.err == nil
	}
	f.places[id] = at
	return f.take(entryBytes)
}

// readSection reads a table or a stream of cross-references, and returns its trailer.
func (f *file) readSection(offset int) value {
	l := &lexer{data: f.data, at: offset}
	if !l.token().is(keyword, "xref") {
		_, section := f.objectAt(offset)
		f.readSectionStream(section)
		return section
	}
	for first := l.token(); first.kind == number; first = l.token() {
		for i := range l.token().integer() {
			at, _, use := l.token(), l.token(), l.token()
			// A free entry is left open, because Word lists the members of its object streams so.
			if use.kind != keyword || use.is(keyword, "n") && !f.note(first.integer()+i, place{offset: at.integer()}) {
				f.damaged("its index is broken")
				return value{}
			}
		}
	}
	trailer := f.parse(l, l.token(), 0)
	f.spend(l.at - offset)
	return trailer
}

func (f *file) readSectionStream(section value) {
	var widths [3]int
	for i, width := range section.entry("W").items {
		widths[min(i, 2)] = max(0, min(width.integer(), 8))
	}
	rowBytes := widths[0] + widths[1] + widths[2]
	if section.kind != stream || rowBytes == 0 {
		f.damaged("its index is broken")
		return
	}
	rows, ranges := f.mustDecode(nil, section), section.entry("Index").items
	if ranges == nil {
		ranges = []value{{}, section.entry("Size")}
	}
	for ; len(ranges) >= 2; ranges = ranges[2:] {
		for i := 0; i < ranges[1].integer() && len(rows) >= rowBytes && f.err == nil; i++ {
			use, at := bigEndian(rows[:widths[0]]), int(bigEndian(rows[widths[0]:widths[0]+widths[1]]))
			if id := ranges[0].integer() + i; use == 1 || widths[0] == 0 {
				f.note(id, place{offset: at})
			} else if use == 2 {
				f.note(id, place{pack: at})
			}
			rows = rows[rowBytes:]
		}
	}
}

func bigEndian(digits []byte) (n uint32) {
	for _, b := range digits {
		n = n<<8 | uint32(b)
	}
	return n
}

// rebuildIndex finds the objects by searching, as viewers do for the many files whose offsets are wrong.
func (f *file) rebuildIndex() {
	var found []int
	for end := len(f.data); f.take(entryBytes); {
		end = bytes.LastIndex(f.data[:end], []byte(" obj"))
		if end < 0 {
			break
		}
		head := f.data[max(0, end-24):end]
		for _, part := range []string{"0123456789", " ", "0123456789"} {
			head = bytes.TrimRight(head, part)
		}
		offset := max(0, end-24) + len(head)
		l := lexer{data: f.data[:end], at: offset}
		if id := l.token(); l.token().kind == number {
			f.note(id.integer(), place{offset: offset})
			found = append(found, id.integer())
		}
	}
	f.findTrailer(found)
	clear(f.objects)
	f.unlock()
	for _, id := range found {
		if f.cipher != locked && f.get(value{kind: reference, number: float64(id)}, "Type").is(name, "ObjStm") {
			for member := range f.openPack(id).offsets {
				f.note(member, place{pack: id})
			}
		}
	}
	clear(f.objects)
}

// findTrailer takes the last that names a catalogue. ids are in the order from the end of the file.
func (f *file) findTrailer(ids []int) {
	for end := len(f.data); f.err == nil; {
		end = bytes.LastIndex(f.data[:end], []byte("trailer"))
		if end < 0 {
			break
		}
		l := &lexer{data: f.data, at: end + len("trailer")}
		f.trailer = f.parse(l, l.token(), 0)
		if f.trailer.entry("Root").kind != null {
			return
		}
		f.spend(l.at - end)
	}
	if !slices.ContainsFunc(ids, func(id int) bool {
		f.trailer = f.resolve(value{kind: reference, number: float64(id)})
		return f.trailer.entry("Root").kind != null
	}) {
		f.damaged("it is cut short")
	}
}
