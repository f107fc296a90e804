package overlap

import (
	"bytes"
	"unicode/utf8"
)

const (
	// minPartBytes is the least that is kept of a chain that was cut. Copies run a little over a border by chance.
	minPartBytes = 16
	edgeBytes    = 4
)

// cutter makes passages of chains.
type cutter struct {
	aligner
	rules
	// texts keeps passages from starting or ending inside a word or a character.
	texts bool
	// A passage lies in one of the source's spans, on its strand, and in one of within.
	forwards, backwards, within spans

	part     []piece
	passages []passage
}

// add cuts a chain at the borders of the spans, and keeps its parts if together they are a passage.
func (c *cutter) add(whole *chain) {
	if !c.accepts(whole.bytes, whole.bits) {
		return
	}
	sourceSpans, before := c.forwards, len(c.passages)
	if whole.reverse {
		sourceSpans = c.backwards
	}
	var latest [2]int
	keptBytes := 0
	for _, p := range whole.pieces {
		for p.bytes > 0 {
			inSource, sourceBytes := sourceSpans.locate(p.source)
			inTarget, targetBytes := c.within.locate(p.target)
			if latest != [2]int{inSource, inTarget} {
				keptBytes += c.endPart(whole.reverse)
				latest = [2]int{inSource, inTarget}
			}
			n := min(p.bytes, sourceBytes, targetBytes)
			if inSource != outside && inTarget != outside {
				c.part = append(c.part, piece{p.source, p.target, n})
			}
			p = p.without(n)
		}
	}
	keptBytes += c.endPart(whole.reverse)
	if !c.accepts(keptBytes, whole.bits*share(keptBytes, whole.bytes)) {
		c.passages = c.passages[:before]
	}
}

// endPart makes a passage of the pieces so far, unless they are too few, and returns the bytes that it took.
func (c *cutter) endPart(reverse bool) (taken int) {
	part := c.trimmed(c.part, reverse)
	c.part = c.part[:0]
	if len(part) == 0 {
		return 0
	}
	first, last := &part[0], &part[len(part)-1]
	if c.texts {
		c.fitToWords(first, last)
	}
	for c.texts && first.bytes > 0 && c.splitsCharacter(first.source, first.target) {
		*first = first.without(1)
	}
	for c.texts && last.bytes > 0 && c.splitsCharacter(last.source+last.bytes, last.target+last.bytes) {
		last.bytes--
	}
	for _, p := range part {
		taken += p.bytes
	}
	if taken < min(minPartBytes, c.enoughBytes) {
		return 0
	}
	found := passage{
		x: span{first.source, last.source + last.bytes}, y: span{first.target, last.target + last.bytes},
		reverse: reverse, columns: c.count(part, reverse),
	}
	if reverse {
		found.x = span{len(c.source) - found.x.end, len(c.source) - found.x.start}
	}
	c.passages = append(c.passages, found)
	return taken
}

// trimmed returns pieces that start and end with edgeBytes that agree. The codec goes further wherever a bit is saved.
func (c *cutter) trimmed(part []piece, reverse bool) []piece {
	n := min(edgeBytes, c.enoughBytes)
	agrees := func(p *piece, at int) bool {
		return bytes.Equal(c.strand(p.source+at, p.source+at+n, reverse), c.target[p.target+at:][:n])
	}
	for len(part) > 0 {
		switch first, last := &part[0], &part[len(part)-1]; {
		case first.bytes < n:
			part = part[1:]
		case !agrees(first, 0):
			*first = first.without(1)
		case last.bytes < n:
			part = part[:len(part)-1]
		case !agrees(last, last.bytes-n):
			last.bytes--
		default:
			return part
		}
	}
	return nil
}

func (c *cutter) splitsCharacter(source, target int) bool {
	return insideCharacter(c.source, source) || insideCharacter(c.target, target)
}

func insideCharacter(text []byte, at int) bool { return at < len(text) && !utf8.RuneStart(text[at]) }
