// Package document finds the text of documents: those of office programs, e-books, web pages and notebooks.
// It opens no file and no URL, and expands no entity that a document defines.
//
// A reader returns nil, and says why in a doubt, for a document that has no text that it can read.
package document

import (
	"encoding/xml"
	"errors"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// Parts are the members of a zip file, in name order.
type Parts []unpack.Member

func (p Parts) find(name string) (unpack.Member, bool) {
	at, found := slices.BinarySearchFunc(p, name, func(m unpack.Member, name string) int {
		return strings.Compare(m.Name, name)
	})
	if !found {
		return unpack.Member{}, false
	}
	return p[at], true
}

// Has reports whether there is a part of that name.
func (p Parts) Has(name string) bool {
	_, found := p.find(name)
	return found
}

// HasFolder reports whether some part is in that folder.
func (p Parts) HasFolder(folder string) bool {
	return slices.ContainsFunc(p, func(m unpack.Member) bool { return strings.HasPrefix(m.Name, folder) })
}

// container is a zipped document that is being read.
type container struct {
	*reading.Reading
	parts  Parts
	format string
	budget *reading.Budget
	// err is the first failure. After it, no part is read and no text is added.
	err error
	// meter serves each part in turn.
	meter    tokenMeter
	pictures pictures
}

func newContainer(r *reading.Reading, parts Parts, fileBytes int, format string) *container {
	return &container{
		Reading: r, parts: parts, format: format, budget: r.NewBudget(fileBytes), meter: tokenMeter{Reading: r},
	}
}

func (c *container) fail(err error) {
	if c.err != nil || err == nil {
		return
	}
	c.err = err
	if fault.KindOf(err) == 0 && c.Context.Err() == nil {
		c.err = reading.Damaged(c.format, err)
	}
}

// finish returns the text of the whole document.
func (c *container) finish(text []byte) ([]byte, error) {
	if c.err != nil {
		return nil, c.err
	}
	return unlessBlank(c.Reading, text, "a document without text, such as one of pictures"), nil
}

// add appends to a text, within the limits.
func (c *container) add(text []byte, more ...byte) []byte {
	if int64(len(text)+len(more)) > c.MaxBytes {
		c.fail(c.TooLarge())
	}
	if c.err != nil {
		return text
	}
	grown, err := c.Grow(text, len(more))
	c.fail(err)
	if err != nil {
		return text
	}
	return append(grown, more...)
}

// addAgain is add for text that the document holds once and uses many times.
func (c *container) addAgain(text []byte, more ...byte) []byte {
	c.fail(c.budget.Spend(int64(len(more))))
	return c.add(text, more...)
}

// keep reserves the memory of an entry in a list or a map, and reports whether to go on.
func (c *container) keep(key, value string) bool {
	const entryBytes = 150
	c.fail(c.Reserve(int64(entryBytes + len(key) + len(value))))
	return c.err == nil
}

// open goes by a part's stated size, so a bomb is refused before it is unpacked. Opening has a price too, since a
// document can name one small part many times.
func (c *container) open(name string) (member unpack.Member, ok bool) {
	const openingBytes = 4096
	member, found := c.parts.find(name)
	if !found {
		c.fail(errors.New(name + " is missing"))
	}
	c.fail(c.budget.Spend(openingBytes + member.Size))
	return member, c.err == nil
}

// resolve returns the part to which a link in another part leads.
func (c *container) resolve(from, link string) string {
	if !strings.HasPrefix(link, "/") {
		link = path.Dir("/"+from) + "/" + link
	}
	name := path.Clean(link)[1:]
	if unescaped, err := url.PathUnescape(name); err == nil && !c.parts.Has(name) {
		return unescaped
	}
	return name
}

// visitor is told what a part holds. Names have no prefixes, so strict and transitional Office files read alike.
type visitor struct {
	// start returns false to pass over the element and all that is in it.
	start func(e element) bool
	end   func(name string)
	text  func(text []byte)
}

type element struct {
	prefix, name string
	attributes   []xml.Attr
}

// attribute returns the value of an attribute, or nothing.
func (e element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// maxDepth is ten times what tables in tables in text boxes come to.
const maxDepth = 1000

func (c *container) walk(name string, v visitor) {
	member, ok := c.open(name)
	if !ok {
		return
	}
	content, err := member.Open()
	c.fail(err)
	if err != nil {
		return
	}
	c.meter.content = content
	decoder := xml.NewDecoder(&c.meter)
	decoder.CharsetReader = charset.NewReaderLabel
	for depth, skippedAt := 0, 0; c.err == nil; c.meter.startToken() {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && depth == 0 {
			return
		}
		c.fail(err)
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			if depth > maxDepth {
				c.fail(errors.New("its elements are nested over 1,000 deep"))
			}
			if skippedAt == 0 && !v.start(element{token.Name.Space, token.Name.Local, token.Attr}) {
				skippedAt = depth
			}
		case xml.EndElement:
			if skippedAt == 0 && v.end != nil {
				v.end(token.Name.Local)
			}
			depth--
			if depth < skippedAt {
				skippedAt = 0
			}
		case xml.CharData:
			if skippedAt == 0 && v.text != nil {
				v.text(token)
			}
		}
	}
}

// each visits the elements of one name.
func (c *container) each(part, name string, visit func(element)) {
	c.walk(part, visitor{start: func(e element) bool {
		if e.name == name {
			visit(e)
		}
		return true
	}})
}

func unlessBlank(r *reading.Reading, text []byte, what string) []byte {
	if slices.ContainsFunc(text, func(b byte) bool { return b > ' ' }) {
		return text
	}
	r.CannotRead(what, "send its text, or prepare=none if its bytes are meant")
	return nil
}
