package overlap

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
)

const (
	// MaxListed is the most passages that a result lists.
	MaxListed = 100_000
	// TextsOption names the option that asks for XText and YText.
	TextsOption = "texts"
	// Below leastAligned of both of two genomes, only their most conserved genes are in passages.
	leastAligned = 0.2
)

// Result is what two inputs share. Places are bytes of the prepared content, and ends are exclusive.
type Result struct {
	// XInY and YInX are the shares of each input's own bytes that lie in a passage.
	XInY float64 `json:"x_in_y"`
	YInX float64 `json:"y_in_x"`
	// Identity is the share of equal columns in the passages, gaps counted, less repeats. It is 0 where there are none.
	Identity float64            `json:"identity"`
	X        distance.InputInfo `json:"x"`
	Y        distance.InputInfo `json:"y"`
	// XTemplateBytes and YTemplateBytes come from the template. They are not an input's own, and nor are runs of N.
	XTemplateBytes int `json:"x_template_bytes,omitzero"`
	YTemplateBytes int `json:"y_template_bytes,omitzero"`
	// Sequences says that both inputs are nucleotides, so that Identity is their average nucleotide identity.
	Sequences bool `json:"sequences"`
	// Passages are the longest of PassagesFound, in x's order.
	PassagesFound int       `json:"passages_found"`
	Passages      []Passage `json:"passages"`
	// XText and YText are the contents, cut at the passages. They are empty for binary data.
	XText []Stretch `json:"x_text,omitempty"`
	YText []Stretch `json:"y_text,omitempty"`
	answer.Common
}

// Passage is a stretch of x and one of y that are alike.
type Passage struct {
	XStart int `json:"x_start"`
	XEnd   int `json:"x_end"`
	YStart int `json:"y_start"`
	YEnd   int `json:"y_end"`
	// Reverse says that y has the reverse complement, so that YStart faces XEnd.
	Reverse  bool    `json:"reverse"`
	Identity float64 `json:"identity"`
	// Excerpt is the start of the passage in x.
	Excerpt string `json:"excerpt,omitempty"`
	// Where an input has several records: the passage's, and its start within that.
	XRecord string `json:"x_record,omitempty"`
	XOffset *int   `json:"x_offset,omitempty"`
	YRecord string `json:"y_record,omitempty"`
	YOffset *int   `json:"y_offset,omitempty"`
}

// Result lists up to maxPassages, with excerpts of so many characters.
func (s *Shared) Result(x, y distance.InputInfo, maxPassages, excerpt int) *Result {
	r := &Result{
		XInY: s.XInY, YInX: s.YInX, Identity: s.Identity, X: x, Y: y,
		XTemplateBytes: s.x.template.bytes(), YTemplateBytes: s.y.template.bytes(),
		Sequences:     s.x.sequence && s.y.sequence,
		PassagesFound: len(s.passages), Passages: []Passage{},
	}
	listed := longest(s.passages, maxPassages, func(p passage) int { return p.x.bytes() + p.y.bytes() })
	slices.SortFunc(listed, func(a, b passage) int {
		return cmp.Or(cmp.Compare(a.x.start, b.x.start), cmp.Compare(a.y.start, b.y.start))
	})
	for _, p := range listed {
		written := Passage{
			XStart: p.x.start, XEnd: p.x.end, YStart: p.y.start, YEnd: p.y.end,
			Reverse: p.reverse, Identity: p.identity(),
		}
		if s.x.readable {
			written.Excerpt = answer.Excerpt(s.x.data[p.x.start:p.x.end], excerpt)
		}
		written.XRecord, written.XOffset = s.x.recordAt(p.x.start)
		written.YRecord, written.YOffset = s.y.recordAt(p.y.start)
		r.Passages = append(r.Passages, written)
	}
	r.XText, r.YText = s.x.stretches(listed, inX), s.y.stretches(listed, inY)
	r.Warnings = s.warnings(r)
	return r
}

// AsAsked returns the result without its texts, unless its options ask for them. A result is made with them, so that a
// job's can be fetched as HTML.
func (r *Result) AsAsked() *Result {
	asked := *r
	if r.Options[TextsOption] != "true" {
		asked.XText, asked.YText = nil, nil
	}
	return &asked
}

// longest returns a copy of the longest of a list, in no particular order.
func longest[T any](list []T, count int, length func(T) int) []T {
	list = slices.Clone(list)
	if len(list) > count {
		slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(length(b), length(a)) })
	}
	return list[:min(len(list), count)]
}

func (in *Input) recordAt(place int) (name string, offset *int) {
	next := sort.Search(len(in.records), func(i int) bool { return in.records[i].Start > place })
	if len(in.records) < 2 || next == 0 {
		return "", nil
	}
	record := in.records[next-1]
	return record.Name, new(place - record.Start)
}

func (s *Shared) warnings(r *Result) (warnings []answer.Warning) {
	var bare []string
	if s.x.IsAllTemplate() {
		bare = append(bare, r.X.Name)
	}
	if s.y.IsAllTemplate() {
		bare = append(bare, r.Y.Name)
	}
	if len(bare) > 0 {
		warnings = append(warnings, answer.Warning{
			Code: answer.AllTemplate, Items: bare, Count: len(bare),
			Message: fmt.Sprintf("%q adds next to nothing to the template, so it has no passage of its own", bare[0]),
		})
	}
	if r.Sequences && r.PassagesFound > 0 && max(r.XInY, r.YInX) < leastAligned {
		warnings = append(warnings, answer.Warning{
			Code: answer.LittleAligned,
			Message: fmt.Sprintf("the passages cover only %.1f%% and %.1f%% of the sequences, "+
				"so the identity is that of their closest parts, and not of the wholes", 100*r.XInY, 100*r.YInX),
		})
	}
	if r.PassagesFound > len(r.Passages) {
		warnings = append(warnings, answer.Warning{
			Code: answer.PassagesLeftOut,
			Message: fmt.Sprintf("the longest %d of %d passages are listed, and the figures count them all; "+
				"to list more, send max_passages=%d",
				len(r.Passages), r.PassagesFound, min(r.PassagesFound, MaxListed)),
		})
	}
	return warnings
}
