package document

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/input/reading"
)

// IsOffice reports whether a zip file is a document of Office Open XML (ECMA-376) that has its parts in a folder.
func (p Parts) IsOffice(folder string) bool {
	return p.Has("[Content_Types].xml") && p.Has("_rels/.rels") && p.HasFolder(folder)
}

// relationship leads from one part to another. Its kind is the last word of its type.
type relationship struct{ kind, target string }

// relationships are those of one part, in order and by their ids.
type relationships struct {
	all  []relationship
	byID map[string]string
}

func (c *container) relationships(part string) relationships {
	folder, file := path.Split(part)
	found := relationships{byID: map[string]string{}}
	if list := folder + "_rels/" + file + ".rels"; c.parts.Has(list) {
		c.each(list, "Relationship", func(e element) {
			id, target := e.attribute("Id"), c.resolve(part, e.attribute("Target"))
			if e.attribute("TargetMode") != "External" && c.keep(id+e.attribute("Type"), target) {
				found.all = append(found.all, relationship{path.Base(e.attribute("Type")), target})
				found.byID[id] = target
			}
		})
	}
	return found
}

// targets returns the parts of some kinds, one kind after another.
func (r relationships) targets(kinds ...string) (parts []string) {
	for _, kind := range kinds {
		for _, link := range r.all {
			if link.kind == kind {
				parts = append(parts, link.target)
			}
		}
	}
	return parts
}

func (c *container) mainPart() string {
	parts := c.relationships("").targets("officeDocument")
	if len(parts) == 0 {
		c.fail(errors.New("it has no main part"))
		return ""
	}
	return parts[0]
}

// listedParts returns the slides or the sheets that a main part lists, in its order.
func (c *container) listedParts(main, listedAs string, links relationships) (parts []string) {
	c.each(main, listedAs, func(e element) {
		for _, a := range e.attributes {
			if a.Name.Local == "id" && a.Name.Space != "" && c.keep("", "") {
				parts = append(parts, links.byID[a.Value])
			}
		}
	})
	return parts
}

// Word returns the text of a docx file as it reads with all changes accepted. Notes follow the body, and then comes
// each header and footer once. Comments and hidden text are left out.
func Word(r *reading.Reading, parts Parts, fileBytes int) ([]byte, error) {
	c := newContainer(r, parts, fileBytes, "Word document")
	main := c.mainPart()
	links, text := c.relationships(main), c.addRuns(nil, main)
	inBody := c.pictures
	for _, part := range links.targets("diagramData", "footnotes", "endnotes") {
		text = c.addRuns(text, part)
	}
	seen := map[string]bool{}
	for _, part := range links.targets("header", "footer") {
		if margin := bytes.TrimSpace(c.addRuns(nil, part)); !seen[string(margin)] {
			seen[string(margin)] = true
			text = c.add(c.add(text, '\n'), margin...)
		}
	}
	if len(links.targets("aFChunk")) > 0 {
		c.Doubt(reading.Unread, "embeds another document, which is not compared; open it in Word and save it again")
	}
	inBody.doubt(r, bytes.TrimSpace(text))
	return c.finish(text)
}

// Slides returns the text of a pptx file: each slide, and then its notes.
func Slides(r *reading.Reading, parts Parts, fileBytes int) ([]byte, error) {
	c := newContainer(r, parts, fileBytes, "presentation")
	main := c.mainPart()
	var text []byte
	for _, slide := range c.listedParts(main, "sldId", c.relationships(main)) {
		text = c.addRuns(text, slide)
		for _, part := range c.relationships(slide).targets("diagramData", "notesSlide") {
			text = c.addRuns(text, part)
		}
	}
	return c.finish(text)
}

// runs reads the paragraphs of WordprocessingML and DrawingML. A word may be cut into any number of runs.
type runs struct {
	*container
	out    []byte
	inText bool
	// hidden is set in a run that is not shown.
	hidden bool
	// runsOn is set in a paragraph whose end is none: that of a drop cap, or one that was deleted.
	inProperties, runsOn bool
	// fields has a mark for each open field, which is set while its instruction lasts.
	fields []bool
	// choiceStart is the length of out at the last mc:Choice.
	choiceStart int
}

func (c *container) addRuns(text []byte, part string) []byte {
	r := &runs{container: c, out: text}
	c.walk(part, visitor{r.start, r.end, r.text})
	return r.out
}

func (r *runs) start(e element) bool {
	switch e.name {
	case "t":
		r.inText = true
	case "r":
		r.hidden = false
	case "vanish":
		r.hidden = !slices.Contains([]string{"0", "false", "off"}, e.attribute("val"))
	case "tab", "ptab", "br", "cr", "txbxContent":
		r.out = r.add(r.out, ' ')
	case "noBreakHyphen":
		r.out = r.add(r.out, '-')
	case "extent":
		r.pictures.frame = inches(e.attribute("cx")) * inches(e.attribute("cy"))
	case "pic":
		r.pictures.addFrame()
	case "fldChar":
		r.markField(e.attribute("fldCharType"))
	case "fld":
		return e.attribute("type") != "slidenum"
	case "Choice":
		r.choiceStart = len(r.out)
	case "Fallback": // which repeats a text box for older programs, but is the only place of an emoji
		return len(r.out) == r.choiceStart
	case "pPr":
		r.inProperties = true
	case "framePr":
		r.runsOn = e.attribute("dropCap") == "drop" || e.attribute("dropCap") == "margin"
	case "del", "moveFrom":
		r.runsOn = r.runsOn || r.inProperties
		return false
	case "rPrChange", "pPrChange", "tabs", "rt":
		return false
	}
	return true
}

func (r *runs) markField(mark string) {
	switch last := len(r.fields) - 1; {
	case mark == "begin" && last < 20: // which is as deep as Word nests them
		r.fields = append(r.fields, true)
	case mark == "separate" && last >= 0:
		r.fields[last] = false
	case mark == "end" && last >= 0:
		r.fields = r.fields[:last]
	}
}

func (r *runs) end(name string) {
	r.inText = false
	switch {
	case name == "pPr":
		r.inProperties = false
	case name == "p" && r.runsOn:
		r.runsOn = false
	case name == "p":
		r.out = r.add(r.out, '\n')
	}
}

func (r *runs) text(text []byte) {
	if r.inText && !r.hidden && !slices.Contains(r.fields, true) {
		r.out = r.add(r.out, text...)
	}
}

// Workbook returns the values of an xlsx file, sheet by sheet and row by row.
func Workbook(r *reading.Reading, parts Parts, fileBytes int) ([]byte, error) {
	c := newContainer(r, parts, fileBytes, "workbook")
	main := c.mainPart()
	links, s := c.relationships(main), &sheets{container: c}
	for _, part := range slices.Concat(links.targets("sharedStrings"), c.listedParts(main, "sheet", links)) {
		c.walk(part, visitor{s.start, s.end, s.text})
	}
	return c.finish(s.out)
}

// sheets reads cells, and the strings that they share.
type sheets struct {
	*container
	out []byte
	// shared holds the strings, and ends the end of each.
	shared []byte
	ends   []int
	// value is that of the present cell or string.
	value    []byte
	cellType string
	inValue  bool
}

func (s *sheets) start(e element) bool {
	switch e.name {
	case "c", "si":
		s.value, s.cellType = s.value[:0], e.attribute("t")
	case "v", "t":
		s.inValue = true
	case "rPh": // a hint on pronunciation
		return false
	}
	return true
}

func (s *sheets) text(text []byte) {
	if s.inValue {
		s.value = s.add(s.value, text...)
	}
}

func (s *sheets) end(name string) {
	s.inValue = false
	switch {
	case name == "si":
		if len(s.ends)%1024 == 0 {
			s.fail(s.Reserve(24 << 10))
		}
		s.shared = s.add(s.shared, s.value...)
		s.ends = append(s.ends, len(s.shared))
	case name == "c" && len(s.value) > 0:
		// Excel writes a carriage return so.
		shown := bytes.ReplaceAll(s.shown(), []byte("_x000D_"), nil)
		s.out = s.add(s.addAgain(s.out, shown...), '\t')
	}
}

// shown returns the present cell as a CSV file would have it without a format.
func (s *sheets) shown() []byte {
	number, err := strconv.ParseFloat(string(s.value), 64)
	switch at := int(number); {
	case err != nil:
	case s.cellType == "s" && at == 0 && len(s.ends) > 0:
		return s.shared[:s.ends[0]]
	case s.cellType == "s" && at > 0 && at < len(s.ends):
		return s.shared[s.ends[at-1]:s.ends[at]]
	case s.cellType == "b":
		return bytes.ToUpper(strconv.AppendBool(nil, number != 0))
	case s.cellType == "" || s.cellType == "n":
		return formatNumber(number)
	}
	return s.value
}

// formatNumber gives the 15 digits that Excel shows. It writes 0.1 with 17.
func formatNumber(number float64) []byte { return strconv.AppendFloat(nil, number, 'g', 15, 64) }
