package codec

// Conditioner is a Codec that has its own way to code inputs behind a template.
type Conditioner interface {
	// Given returns a codec whose sizes are C(gs) - C(g), for a template g from this codec's Analyze. Its objects do
	// not keep g alive.
	Given(template Object) Codec
}
