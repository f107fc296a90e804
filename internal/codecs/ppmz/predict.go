package ppmz

// matchConfidence weighs a match against the trie's counts. Lower codes more bytes by the counts alone.
const matchConfidence = 32

// readBytes codes bytes one by one until a run begins, and returns how many.
func (m *model) readBytes(part []byte) int {
	for done, symbol := range part {
		if m.length >= runLength {
			return done
		}
		id, n := m.firstUsed()
		i := n.findEarly(m.predicted)
		if i >= 8 && n.size > 8 {
			i = m.findLate(n, m.predicted)
		}
		var count uint32
		if i < uint32(n.size) {
			count = uint32(m.entries.at(n.entries + i).count)
		}

		// Local order estimation: start at the deterministic context, unless it is short and the counts speak against
		// it.
		if count*uint32(m.length)*matchConfidence < uint32(n.total) && m.trust == untrusted {
			m.outcomes <<= 1
			id, i = m.codeByCounts(id, symbol, absent, 0)
			m.learn(id, i, symbol)
			continue
		}

		single, t, s := oneIf(n.size == 1), m.tables, &m.see.guess
		w := weights{
			&s.byMatch[m.trust%trustLevels][uint(m.length)%runLength][single],
			&s.byCounts[t.level(count/4)][t.level((uint32(n.total)-count)/4)],
			&s.byLast[m.last][single],
			&s.byOutcomes[m.outcomes%(1<<recentGuesses)],
		}
		if m.coder != nil {
			m.report(symbol == m.predicted, w.logit())
		}
		if symbol == m.predicted {
			w.correct(m.charge(w.logit(), guessRate))
			m.outcomes = m.outcomes<<1 | 1
			if count == 0 {
				id, i = m.holderOf(id, symbol)
			}
		} else {
			w.correct(-m.charge(^w.logit(), guessRate))
			m.outcomes <<= 1
			id, i = m.codeByCounts(id, symbol, uint32(m.predicted), count)
		}
		m.learn(id, i, symbol)
	}
	return len(part)
}

// codeByCounts escapes from context id down to the one that holds symbol, and returns that and the symbol's index.
// It excludes a wrong guess, which may be absent. guessCount is the guess's count in id, or 0 to have it looked up.
func (m *model) codeByCounts(id uint32, symbol byte, guess, guessCount uint32) (uint32, uint32) {
	var longer *node
	excluded, excludedCount := oneIf(guessCount > 0), guessCount
	seekGuess := guess != absent && guessCount == 0
	for n := m.nodes.at(id); ; {
		size, suffix := uint32(n.size), m.nodes.at(n.suffix)
		if seekGuess {
			if i := m.find(n, byte(guess)); i < size {
				seekGuess = false
				excluded++
				excludedCount += uint32(m.entries.at(n.entries + i).count)
			}
		}
		if size > excluded {
			i := n.findEarly(symbol)
			if i >= 8 && size > 8 {
				i = m.findLate(n, symbol)
			}
			total, first, t, s := uint32(n.total)-excludedCount, oneIf(longer == nil), m.tables, &m.see.stay
			w := weights{
				&s.byOrder[n.order][t.level(size-excluded-1)][first],
				&s.byCounts[t.level(total/increment)][t.level(excludedCount/increment)],
				&s.bySuffix[t.level(uint32(suffix.size)-size)][t.level(size-1)],
				&s.byLast[m.last][first],
			}
			if m.coder != nil && size < alphabet {
				m.report(i < size, w.logit())
			}
			if i < size {
				if size < alphabet {
					w.correct(m.charge(w.logit(), escapeRate))
				}
				m.cost += uint64(t.log[total] - t.log[m.entries.at(n.entries+i).count])
				if m.coder != nil {
					m.coder.choice(n, longer, guess, i, total)
				}
				return id, i
			}
			w.correct(-m.charge(^w.logit(), escapeRate))
		}
		m.path[n.order] = id
		excluded, excludedCount = size, 0
		shorter := m.entriesOf(suffix)
		for _, e := range m.entriesOf(n) {
			excludedCount += uint32(shorter[e.inSuffix].count)
		}
		id, longer, n = n.suffix, n, suffix
	}
}
