package pdf

import (
	"bytes"
	"io"

	"github.com/ncdserver/ncdserver/internal/input/reading"
)

// file is a PDF's objects, which are parsed when they are first asked for.
type file struct {
	*reading.Reading
	data   []byte
	budget *reading.Budget
	// err is the first failure. After it every object is null, so callers need not check at each step.
	err error
	// spareBytes are reserved and not yet taken.
	spareBytes int

	trailer value
	places  map[int]place
	objects map[int]value
	// packs are the object streams that have been opened, and loading counts the objects that wait for another.
	packs   map[int]pack
	loading int

	cipher   *fileCipher
	inflater io.ReadCloser
}

// place is where an object is: at an offset of the file, or in the object stream of that number.
type place struct{ offset, pack int }

// pack is an object stream.
type pack struct {
	data    []byte
	offsets map[int]int
}

// entryBytes is the memory of an entry in one of the maps.
const entryBytes = 100

func (f *file) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *file) damaged(cause string) { f.fail(reading.Damaged("PDF", cause)) }

// spend counts bytes of work, and reports whether to go on.
func (f *file) spend(bytes int) bool {
	if f.err == nil {
		f.err = f.budget.Spend(int64(bytes))
	}
	if f.err == nil {
		f.err = f.Context.Err()
	}
	return f.err == nil
}

// take counts memory, and reports whether to go on.
func (f *file) take(bytes int) bool {
	const step = 256 << 10
	f.spareBytes -= bytes
	if f.spareBytes < 0 {
		more := step - f.spareBytes
		f.fail(f.Reserve(int64(more)))
		f.spareBytes = step
		f.spend(more / 4)
	}
	return f.err == nil
}

// get follows keys from a dictionary, and references on the way.
func (f *file) get(v value, keys ...string) value {
	v = f.resolve(v)
	for _, key := range keys {
		v = f.resolve(v.entry(key))
	}
	return v
}

// list returns the items of an array, or a lone value as a list of one.
func (f *file) list(v value, keys ...string) []value {
	v = f.get(v, keys...)
	switch v.kind {
	case array:
		return v.items
	case null:
		return nil
	default:
		return []value{v}
	}
}

func (f *file) resolve(v value) value {
	if v.kind != reference {
		return v
	}
	id := v.integer()
	found, known := f.objects[id]
	at, listed := f.places[id]
	if known || !listed || f.loading == maxDepth || !f.take(entryBytes+valueBytes) {
		return found
	}
	f.objects[id] = value{} // for an object that needs itself
	f.loading++
	if at.pack > 0 {
		found = f.packedObject(at.pack, id)
	} else if stated, object := f.objectAt(at.offset); stated == id {
		found = object
	} else if at.offset > 0 {
		f.damaged("an object is not where the index says")
	}
	found = f.resolve(found)
	f.loading--
	f.objects[id] = found
	return found
}

// objectAt parses "12 0 obj …", and returns its number, or -1.
func (f *file) objectAt(offset int) (int, value) {
	if offset <= 0 || offset >= len(f.data) {
		return -1, value{}
	}
	l := &lexer{data: f.data, at: offset}
	defer func() { f.spend(l.at - offset) }()
	id, generation := l.token(), l.token()
	if id.kind != number || generation.kind != number || !bytes.HasPrefix(l.token().bytes, []byte("obj")) {
		return -1, value{}
	}
	l.at = offset + bytes.Index(f.data[offset:], []byte("obj")) + len("obj")
	object := f.parse(l, l.token(), 0)
	if object.kind == dictionary && l.token().is(keyword, "stream") {
		object.kind, object.bytes = stream, f.streamBytes(f.data[l.at:], f.get(object, "Length").integer())
		object.number, object.generation = id.number, uint16(generation.integer())
	}
	return id.integer(), object
}

// streamBytes goes by the stated length only where that is right.
func (f *file) streamBytes(rest []byte, length int) []byte {
	rest = bytes.TrimPrefix(bytes.TrimPrefix(rest, []byte("\r")), []byte("\n"))
	end := []byte("endstream")
	if 0 <= length && length <= len(rest) && bytes.Contains(rest[length:min(length+12, len(rest))], end) {
		return rest[:length]
	}
	content, _, ended := bytes.Cut(rest, end)
	f.spend(len(content) / 8)
	if !ended {
		f.damaged("it ends inside a stream")
	}
	return content
}

func (f *file) packedObject(packID, id int) value {
	p := f.openPack(packID)
	offset, found := p.offsets[id]
	if !found || offset < 0 || offset >= len(p.data) {
		return value{}
	}
	l := &lexer{data: p.data, at: offset}
	object := f.parse(l, l.token(), 0)
	f.spend(l.at - offset)
	return object
}

func (f *file) openPack(id int) pack {
	p, opened := f.packs[id]
	if opened {
		return p
	}
	object := f.resolve(value{kind: reference, number: float64(id)})
	p = pack{data: f.mustDecode(nil, object), offsets: map[int]int{}}
	l, first := &lexer{data: p.data}, f.get(object, "First").integer()
	for range f.get(object, "N").integer() {
		member, offset := l.token(), l.token()
		if offset.kind != number || !f.take(entryBytes) {
			break
		}
		p.offsets[member.integer()] = first + offset.integer()
	}
	f.packs[id] = p
	return p
}
