// Package object names the inputs of a computation by their content.
package object

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// RefPrefix starts a reference to an object by its digest.
const RefPrefix = "sha256:"

// Digest is the SHA-256 of an object as it was sent.
type Digest [sha256.Size]byte

func (d Digest) String() string { return hex.EncodeToString(d[:]) }

// Ref returns the reference that users send for the object.
func (d Digest) Ref() string { return RefPrefix + d.String() }

// Sum returns the digest of data.
func Sum(data []byte) (digest Digest) {
	// Assembly cannot be preempted, so one long call would hold up the garbage collector, and every request with it.
	const pieceBytes = 256 << 10
	sum := sha256.New()
	for piece := range slices.Chunk(data, pieceBytes) {
		sum.Write(piece)
	}
	sum.Sum(digest[:0])
	return digest
}

// ParseDigest reads 64 hex digits.
func ParseDigest(text string) (Digest, error) {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != sha256.Size {
		return Digest{}, fault.New(fault.Invalid, "bad_ref", "%.80q is not a SHA-256, which is 64 hex digits", text)
	}
	return Digest(raw), nil
}

// Input is one named object.
type Input struct {
	Name, Label string
	// Digest may be zero for one of many uploads in a direct call.
	Digest Digest
	Size   int64
	// Data is the object as it was sent. It is nil for a stored or mounted one, which is read by its digest when
	// needed.
	Data []byte
	// Mounted is set where the object is a file in a mounted folder.
	Mounted bool
}

// InputBytes is the memory of an Input in a list, beside its name, its label and its data.
const InputBytes = 120

// Lasting reports whether the server keeps the object, so that work on it is worth caching. Uploads leave no trace.
func (in *Input) Lasting() bool { return in.Data == nil }

// New returns an input that holds its data.
func New(name, label string, data []byte) Input {
	if data == nil {
		data = []byte{}
	}
	return Input{Name: name, Label: label, Digest: Sum(data), Size: int64(len(data)), Data: data}
}
