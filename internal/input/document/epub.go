package document

import (
	"github.com/ncdserver/ncdserver/internal/input/plaintext"
	"github.com/ncdserver/ncdserver/internal/input/reading"
)

const epubIndex = "META-INF/container.xml"

// IsEPUB reports whether a zip file is an e-book.
func (p Parts) IsEPUB() bool { return p.Has(epubIndex) && p.Has("mimetype") }

// EPUB returns the text of an e-book's chapters in reading order, without its table of contents.
func EPUB(r *reading.Reading, parts Parts, fileBytes int) ([]byte, error) {
	c := newContainer(r, parts, fileBytes, "EPUB file")
	encrypted := map[string]bool{}
	if list := "META-INF/encryption.xml"; parts.Has(list) { // which mostly lists only fonts
		c.each(list, "CipherReference", func(e element) {
			part := c.resolve("", e.attribute("URI"))
			encrypted[part] = c.keep(part, "")
		})
	}
	var text []byte
	for _, chapter := range c.spine() {
		if encrypted[chapter] {
			r.CannotRead("an e-book under digital rights management", "send a copy without it")
			return nil, nil
		}
		text = c.addChapter(text, chapter)
	}
	return c.finish(text)
}

func (c *container) spine() (chapters []string) {
	manifest := ""
	c.each(epubIndex, "rootfile", func(e element) {
		if manifest == "" {
			manifest = c.resolve("", e.attribute("full-path"))
		}
	})
	items := map[string]string{}
	c.walk(manifest, visitor{start: func(e element) bool {
		switch id, link := e.attribute("id"), e.attribute("href"); {
		case e.name == "item" && e.attribute("properties") != "nav" && c.keep(id, manifest+link):
			items[id] = c.resolve(manifest, link)
		case e.name == "itemref" && items[e.attribute("idref")] != "" && c.keep("", ""):
			chapters = append(chapters, items[e.attribute("idref")])
		}
		return true
	}})
	return chapters
}

func (c *container) addChapter(text []byte, name string) []byte {
	member, ok := c.open(name)
	if !ok {
		return text
	}
	held := c.Held()
	chapter, err := c.readChapter(member.Size, member.ReadAll)
	c.fail(err)
	c.Keep(held)
	return c.add(c.add(text, chapter...), '\n')
}

func (c *container) readChapter(size int64, read func() ([]byte, error)) ([]byte, error) {
	if err := c.Reserve(size); err != nil {
		return nil, err
	}
	page, err := read()
	if err != nil {
		return nil, err
	}
	if page, err = plaintext.Decode(c.Reading, page, nil); err != nil {
		return nil, err
	}
	return shownText(c.Reading, page)
}
