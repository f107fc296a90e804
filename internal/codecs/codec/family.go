package codec

// Family describes a compressor and its levels. It is one row of the table in package codecs.
type Family struct {
	Name string
	// Summary says in one sentence what the size is and when to pick the codec.
	Summary string
	// Version changes whenever any size does. Caches and job tiles are keyed by it.
	Version string
	// Levels is the number of levels, from 1 (fast) to Levels (best); 0 where there are none.
	Levels int
	// OverheadBytes is the container's fixed part, which the size of every input but the empty one includes.
	OverheadBytes int
	// FixedBytes is the measured part of a short text's size that an unrelated one saves it: the container, and the
	// tables of codes.
	FixedBytes int
	// KnowsEqualInputs says that C(xx) is C(x) by a mode of its own, so that only near-copies can test the codec.
	KnowsEqualInputs bool
	// KnowsNucleotides says that the codec finds copies on either strand, and takes N for missing data.
	KnowsNucleotides bool
	// Reach returns the measured number of bytes of x and y together within which a level still finds x in y.
	// It is nil for a codec that has no window and no block.
	Reach func(level int) int64
	// New returns the codec at a level, which is 0 where there are none. It must be cheap: tables are built on first
	// use.
	New func(level int) Codec
}
