package ppmz

import (
	"math"
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

const (
	// runLength, a power of two, is where a match starts to predict alone. The trie learns nothing from a run.
	runLength = 32
	// runTotal is what the widths of a hit and a miss add up to.
	runTotal = 1 << 32
	// minMissWidth keeps a hit's cost above what log2 can resolve.
	minMissWidth = 1 << 8
	// maxMisses is where a tally is halved. Lower forgets sooner.
	maxMisses = 64
)

// runs is the secondary estimation for runs: how often they broke, by trust and by the octave of their length.
type runs struct {
	tallies [trustLevels][bits.UintSize]struct{ hits, misses uint32 }
}

// readRun codes the bytes that the match predicts, and the byte that breaks it. It returns how many it read.
// The odds stay fixed through an octave, so they do not depend on where a call ends.
func (m *model) readRun(part []byte) int {
	octave := bits.Len(uint(m.length)) - 1
	start := 1 << octave
	tally := &m.tallies[m.trust][octave]
	misses := uint64(tally.misses)
	missWidth := max(minMissWidth, (misses+1)*runTotal/(uint64(tally.hits)+misses+2*uint64(start)))

	source := m.text.from(m.source)
	most := min(len(part), len(source), start-(m.length-start))
	hits := codec.CommonPrefix(part[:most], source)
	m.codeRun(true, hits, missWidth)
	m.position += hits
	m.source += hits
	m.length += hits
	if hits < most || m.length-start == start {
		tally.hits = uint32(min(uint64(tally.hits)+uint64(m.length-start), math.MaxUint32))
	}
	if hits == most {
		return hits
	}

	m.codeRun(false, 1, missWidth)
	tally.misses++
	if tally.misses > maxMisses {
		tally.misses /= 2
		tally.hits /= 2
	}
	m.breakRun(part[hits], source[hits])
	return hits + 1
}

func (m *model) codeRun(hit bool, times int, missWidth uint64) {
	width := missWidth
	if hit {
		width = runTotal - missWidth
	}
	m.cost += uint64(times) * uint64(32<<costShift-log2(width))
	for ; m.coder != nil && times > 0; times-- {
		m.coder.decision(hit, runTotal-missWidth, runTotal)
	}
}

// breakRun brings the rest of the model up to date, and codes the symbol that came in place of the predicted one.
func (m *model) breakRun(symbol, predicted byte) {
	for position := m.position - anchorBytes; position < m.position; position++ {
		m.last = m.text.at(position)
		m.hash = roll(m.hash, m.last)
	}
	m.predicted, m.outcomes = predicted, math.MaxUint16-1
	m.trust = max(m.trust, uint8(min(trusted+bits.Len(uint(m.length/128))/2, trustLevels-1)))
	m.relocate()
	id, _ := m.firstUsed()
	id, i := m.codeByCounts(id, symbol, uint32(predicted), 0)
	m.learn(id, i, symbol)
	m.followWidestWindow()
}
