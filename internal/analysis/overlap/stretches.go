package overlap

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// A text is given whole up to maxTextBytes, and a sequence, which nobody reads through, up to maxSequenceBytes.
	maxTextBytes, maxSequenceBytes = 256 << 10, 32 << 10
	// Past that, stretches lose their middles: those outside passages keep contextShare times less than those inside,
	// and all keep minKeptBytes.
	contextShare, minKeptBytes = 16, 48
	// maxTemplateStretches of the longest are marked.
	maxTemplateStretches = 1000
)

// Stretch is a part of an input's content. An input's stretches follow each other without a gap.
type Stretch struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
	// Where the stretch is too long to give, Text is its start and Tail its end, with LeftOut bytes between.
	LeftOut int    `json:"left_out,omitzero"`
	Tail    string `json:"tail,omitempty"`
	// Passages are indexes: of the passage that the stretch ends, and of any others that lie inside that one.
	Passages []int `json:"passages,omitempty"`
	Template bool  `json:"template,omitzero"`
}

// StretchesBytes bounds the size in JSON of the stretches of an input, beside so many passages.
func StretchesBytes(inputBytes, passages int) int64 {
	const fieldBytes, escapedBytes = 100, len(`\u0000`)
	count := min(2*(passages+maxTemplateStretches)+1, inputBytes+passages)
	return int64(count*fieldBytes + escapedBytes*min(inputBytes, maxTextBytes+count*2*minKeptBytes))
}

// isReadable is true of a text in any encoding that extends ASCII, and false of nearly all binary data.
func isReadable(data []byte) bool {
	const sampleBytes, controlShare = 1024, 32
	sample, controls := data[:min(len(data), sampleBytes)], 0
	for _, b := range sample {
		if b < '\t' || b > '\r' && b < ' ' {
			controls++
		}
	}
	return controls <= len(sample)/controlShare
}

// stretches cuts the content at the passages and the template.
func (in *Input) stretches(listed []passage, place func(*passage) span) []Stretch {
	if !in.readable {
		return nil
	}
	var marked []Stretch
	for i := range listed {
		s := place(&listed[i])
		marked = append(marked, Stretch{Start: s.start, End: s.end, Passages: []int{i}})
	}
	for _, s := range longest(in.template, maxTemplateStretches, span.bytes) {
		start, end := in.characterStart(s.start), in.characterStart(s.end)
		marked = append(marked, Stretch{Start: start, End: end, Template: true})
	}
	slices.SortStableFunc(marked, func(a, b Stretch) int { return cmp.Compare(a.Start, b.Start) })
	var all []Stretch
	done := 0
	for _, s := range marked {
		if s.End <= done && len(all) > 0 { // a repeat: another passage has these bytes too
			all[len(all)-1].Passages = append(all[len(all)-1].Passages, s.Passages...)
			continue
		}
		if done < s.Start {
			all = append(all, Stretch{Start: done, End: s.Start})
		}
		s.Start, done = max(s.Start, done), s.End
		all = append(all, s)
	}
	if done < len(in.data) {
		all = append(all, Stretch{Start: done, End: len(in.data)})
	}
	in.fill(all)
	return all
}

// fill gives the stretches as much of their text as fits.
func (in *Input) fill(all []Stretch) {
	budget, limit := maxTextBytes, contextShare*len(in.data)
	if in.sequence {
		budget = maxSequenceBytes
	}
	kept := func(s *Stretch) int {
		most := limit
		if len(s.Passages) == 0 {
			most /= contextShare
		}
		most = max(most, minKeptBytes)
		if s.End-s.Start > most+minKeptBytes {
			return most
		}
		return s.End - s.Start
	}
	total := func() (bytes int) {
		for i := range all {
			bytes += kept(&all[i])
		}
		return bytes
	}
	if len(in.data) > budget {
		const longestKept = 32 << 10 // so that the context of a few passages in a book is a page, and not a chapter
		for limit = longestKept; limit > minKeptBytes && total() > budget; {
			limit /= 2
		}
	}
	for i := range all {
		s := &all[i]
		headEnd, tailStart := s.End, s.End
		if bytes := kept(s); bytes < s.End-s.Start {
			headEnd, tailStart = in.characterStart(s.Start+bytes/2), in.characterStart(s.End-bytes/2)
		}
		s.Text, s.Tail = textOf(in.data[s.Start:headEnd]), textOf(in.data[tailStart:s.End])
		s.LeftOut = tailStart - headEnd
	}
}

func (in *Input) characterStart(at int) int {
	for in.text && insideCharacter(in.data, at) {
		at--
	}
	return at
}

func textOf(data []byte) string { return strings.ToValidUTF8(string(data), string(utf8.RuneError)) }
