package sequence

import "github.com/ncdserver/ncdserver/internal/input/squeeze"

// class is what a byte can be in a sequence.
type class uint8

const (
	odd class = iota
	upperBase
	lowerBase
	upperOther
	lowerOther
	gap
	digit
	space
	classCount
)

var classes = func() (classes [256]class) {
	for class, members := range map[class]string{
		upperBase: "ACGTUN", lowerBase: "acgtun",
		upperOther: "BDEFHIJKLMOPQRSVWXYZ", lowerOther: "bdefhijklmopqrsvwxyz",
		gap: "-.*~", digit: "0123456789", space: " \t\n\v\f\r",
	} {
		for _, b := range []byte(members) {
			classes[b] = class
		}
	}
	return classes
}()

// census counts the bytes of a sample by class.
type census [classCount]int

func (c *census) add(text []byte) {
	for _, b := range text {
		c[classes[b]]++
	}
}

func censusOf(text []byte) (c census) {
	c.add(text)
	return c
}

func (c *census) bases() int   { return c[upperBase] + c[lowerBase] }
func (c *census) upper() int   { return c[upperBase] + c[upperOther] }
func (c *census) letters() int { return c.bases() + c[upperOther] + c[lowerOther] }

// isNucleotides allows for codes of ambiguity. A third of the letters of a protein or of English are bases.
func (c *census) isNucleotides() bool { return 5*c.bases() >= 4*c.letters() }

func (c *census) isOneCase() bool { return 10*min(c.upper(), c.letters()-c.upper()) <= c.letters() }

// few reports whether so many stray bytes are no more than damage.
func (c *census) few(strays int) bool { return strays <= 1+c.letters()/20 }

// longWordBytes is more than the words of a language have.
const longWordBytes = 30

// wordCensus also counts how the bytes of a sample are grouped.
type wordCensus struct {
	census
	words int
	// inLongWords and inTens are the bytes in long words, and in the blocks of ten that databases print.
	inLongWords, inTens int
}

func (c *wordCensus) addLine(line []byte) {
	c.add(line)
	start := 0
	for at := 0; at <= len(line); at++ {
		if at < len(line) && !squeeze.IsSpace(line[at]) {
			continue
		}
		switch length := at - start; {
		case length >= longWordBytes:
			c.inLongWords += length
		case length == 10:
			c.inTens += length
		}
		if at > start {
			c.words++
		}
		start = at + 1
	}
}

// isSurelyResidues reports whether the sample cannot be words, whatever is around it.
func (c *wordCensus) isSurelyResidues() bool {
	const minLetters = 20
	switch {
	case c.letters() < minLetters || !c.few(c.census[odd]):
		return false
	case c.isNucleotides():
		return true
	case c.isOneCase() && 4*c.inTens >= 3*c.letters():
		return true
	}
	// Digits tell Base64 and hashes from a protein.
	return 2*c.inLongWords >= c.letters() && c.few(c.census[odd]+c.census[digit])
}
