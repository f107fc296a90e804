package classify

// An item's features are cut by its content, with no list of words:
//
//   - Text gives its words and marks in lower case, each word's first letters as its stem, and each two that follow one
//     another. In scripts that have no spaces, each character is a word.
//   - A text's opening also gives its character n-grams. They carry short texts, whose words are too few.
//   - A word too long to be one, such as a sequence of DNA or protein, gives its k-mers. After other words, one
//     with digits does not: it is a key, a hash or base64.
//   - Binary data, which is any with a zero byte, gives its 4-grams.
//   - Where a sequence or binary data opens the item, its first bytes also count by their places.
//
// A feature is known only by a hash of 32 bits.

import (
	"bytes"
	"context"
	"math"
	"unicode"
	"unicode/utf8"
)

// What each kind of feature counts, beside 1 for a word.
const (
	markWeight  = 0.5
	stemWeight  = 0.7
	pairWeight  = 0.4
	gramWeight  = 0.6
	kmerWeight  = 0.5
	placeWeight = 1
)

const (
	stemLetters = 5
	longestWord = 24
	// An opening's length in characters. More helps where words are few, and costs time. Texts of up to shortTextBytes
	// get shortTextOpening, and longer ones less. A small corpus gets more: up to smallCorpusOpenings in all.
	minOpening, maxOpening                = 24, 8 << 10
	shortTextBytes, shortTextOpening      = 256, 64
	smallCorpusBytes, smallCorpusOpenings = 1 << 20, 512 << 10
	// places is how many bytes count by their places.
	places = 64
	// Titles come first, so the first word counts double, and the word at leadWords one and a half times.
	leadWords = 20

	// Longer items keep a sample of their features, chosen by hash, which is about as large as that of an item this
	// long.
	wholeTextBytes, wholeSequenceBytes = 1 << 20, 128 << 10
	// checkEvery is the bytes between two looks at the context.
	checkEvery = 1 << 20
)

// Salts keep the kinds of feature apart.
const (
	wordSalt = (iota + 1) * 0x0123456789abcdef
	stemSalt
	gramSalt
	kmerSalt
	baseSalt
	byteSalt
	placeSalt
)

const multiplier = 0x9e3779b97f4a7c15

func combine(hash, next uint64) uint64 {
	hash = (hash ^ next) * multiplier
	return hash ^ hash>>32
}

// extent says how much of an item gives features. It is fixed by the corpus, so that a query is asked only for the
// features that the corpus's items have kept.
type extent struct {
	// opening is the number of characters that give n-grams.
	opening int
	// Every item is sampled as if it were at least meanLength bytes long.
	meanLength int
}

func extentFor(items, totalBytes int) extent {
	mean := totalBytes / items
	byLength := shortTextOpening * shortTextBytes / max(mean, shortTextBytes)
	byCorpus := int64(smallCorpusOpenings/items) * smallCorpusBytes / int64(max(totalBytes, smallCorpusBytes))
	return extent{min(max(byLength, int(byCorpus), minOpening), maxOpening), mean}
}

// extractor finds the features of one item after another.
type extractor struct {
	counter
	// A feature is in the sample if its key is at most the limit for its kind.
	textLimit, sequenceLimit uint32
}

// extract returns the distinct features of data, which are valid until the next call.
func (e *extractor) extract(ctx context.Context, data []byte, extent extent) ([]occurrence, error) {
	length := max(len(data), extent.meanLength)
	e.textLimit, e.sequenceLimit = sampleLimit(length, wholeTextBytes), sampleLimit(length, wholeSequenceBytes)
	e.reset(min(len(data)/2, 1<<15))
	if bytes.IndexByte(data, 0) >= 0 {
		e.addPlaces(data)
		e.addBinary(ctx, data)
	} else {
		e.addText(ctx, data, extent.opening)
	}
	e.flush()
	if e.err != nil {
		return nil, e.err
	}
	return e.found, ctx.Err()
}

func sampleLimit(length, wholeBytes int) uint32 {
	return uint32(math.MaxUint32 * uint64(wholeBytes) / uint64(max(length, wholeBytes)))
}

func (e *extractor) addText(ctx context.Context, data []byte, opening int) {
	var previous uint64
	words, nextCheck := 0, checkEvery
	opensWithSequence := false
	var t token
	for t.end < len(data) {
		if t.end >= nextCheck {
			if ctx.Err() != nil {
				return
			}
			nextCheck = t.end + checkEvery
		}
		t.next(data)
		switch {
		case t.letters == 0:
			continue
		case t.letters > longestWord && (words == 0 || !bytes.ContainsAny(data[t.start:t.end], "0123456789")):
			opensWithSequence = opensWithSequence || words == 0
			e.addKmers(ctx, data[t.start:t.end])
			continue
		}
		lead := 1 + leadWords/float32(leadWords+words)
		words++
		e.add(t.hash, t.weight*lead, e.textLimit)
		e.add(combine(previous*multiplier, t.hash), pairWeight*lead, e.textLimit)
		stemLimit := e.textLimit
		if t.letters < stemLetters {
			stemLimit = 0
		}
		e.add(combine(stemSalt, t.stem), stemWeight*lead, stemLimit)
		previous = t.hash
	}
	if opensWithSequence {
		e.addPlaces(bytes.ToLower(data[:min(len(data), places)]))
	} else if words > 0 {
		e.addOpening(data, opening)
	}
}

// addOpening adds the n-grams of 2 to 4 characters at the start of a text, as if a space stood before it. A letter
// outside ASCII also counts alone, since it can tell a language.
func (e *extractor) addOpening(data []byte, length int) {
	// ends[n] is the hash of the last n+1 characters.
	ends := [4]uint64{combine(gramSalt, ' ')}
	for i := 0; i < length && len(data) > 0; i++ {
		r, size := decode(data)
		data = data[size:]
		next := uint64(unicode.ToLower(r))
		for n := min(i+1, len(ends)-1); n > 0; n-- {
			ends[n] = combine(ends[n-1], next)
			e.add(ends[n], gramWeight, e.textLimit)
		}
		ends[0] = combine(gramSalt, next)
		if r >= utf8.RuneSelf && unicode.IsLetter(r) {
			e.add(ends[0], gramWeight, e.textLimit)
		}
	}
}

func (e *extractor) addPlaces(data []byte) {
	for place, b := range data[:min(len(data), places)] {
		e.add(combine(placeSalt, uint64(place)<<8|uint64(b)), placeWeight, e.sequenceLimit)
	}
}

func (e *extractor) addBinary(ctx context.Context, data []byte) {
	var last uint32
	for at, b := range data {
		if at%checkEvery == checkEvery-1 && ctx.Err() != nil {
			return
		}
		last = last<<8 | uint32(b)
		e.add(combine(byteSalt, uint64(last)), 1, e.sequenceLimit)
	}
}

// baseCodes has 1 to 4 for the bases, so that those of a base and its complement add up to 5.
var baseCodes = [256]uint8{'a': 1, 'c': 2, 'g': 3, 't': 4, 'u': 4}

// addKmers adds the runs of 3, 5, 10 and 16 bytes. The longer two are the same on either strand of DNA.
func (e *extractor) addKmers(ctx context.Context, sequence []byte) {
	var newer, older uint64     // the last 16 bytes
	var forward, reverse uint32 // the last 16 bases, and their reverse complement
	bases := 0
	for at, b := range sequence {
		if at%checkEvery == checkEvery-1 && ctx.Err() != nil {
			return
		}
		b |= caseBit
		newer, older = newer<<8|uint64(b), older<<8|newer>>56
		if code := uint32(baseCodes[b]); code == 0 {
			bases = 0
		} else {
			forward, reverse = forward<<2|(code-1), reverse>>2|(4-code)<<30
			bases++
		}
		for _, k := range [...]int{3, 5, 10, 16} {
			var hash uint64
			switch {
			case at+1 < k:
				continue
			case k <= 8:
				hash = combine(kmerSalt, newer<<(64-8*k)>>(64-8*k))
			case k <= bases:
				hash = combine(baseSalt, uint64(k)<<32|uint64(min(forward<<(32-2*k)>>(32-2*k), reverse>>(32-2*k))))
			default:
				hash = combine(combine(kmerSalt, newer), older<<(128-8*k)>>(128-8*k))
			}
			e.add(hash, kmerWeight, e.sequenceLimit)
		}
	}
}

// decode returns the first character of data. A byte that is not UTF-8 stands for its character in Latin-1.
func decode(data []byte) (r rune, size int) {
	r, size = utf8.DecodeRune(data)
	if size == 1 {
		return rune(data[0]), 1
	}
	return r, size
}
