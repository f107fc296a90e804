// Package arith is an arithmetic coder for tests. A codec that only adds up code lengths proves that they belong to
// a real code by driving this coder with its model.
//
// A symbol is an interval [low, low+width) out of total, where 0 < width and low+width <= total <= MaxTotal.
// The stream is at most one byte longer than the sum of log2(total/width), plus less than 2^-23 bits a symbol.
package arith

import (
	"fmt"
	"math"
	"math/bits"
)

// MaxTotal is the largest total that a symbol may have.
const MaxTotal = 1 << 32

// minSpan is the least that the coder's interval spans between symbols: below it, the top byte is shifted out.
const minSpan = 1 << 56

func checkInterval(low, width, total uint64) {
	if width == 0 || total > MaxTotal || low > total || width > total-low {
		panic(fmt.Sprintf("arith: %d+%d out of %d is no interval", low, width, total))
	}
}

// Encoder turns intervals into bytes.
type Encoder struct {
	low, span uint64
	stream    []byte
}

// NewEncoder returns an encoder with an empty stream.
func NewEncoder() *Encoder { return &Encoder{span: math.MaxUint64} }

// Encode appends a symbol. It panics on an interval that is empty or passes its total.
func (e *Encoder) Encode(low, width, total uint64) {
	checkInterval(low, width, total)
	unit := e.span / total
	e.raise(low * unit)
	for e.span = width * unit; e.span < minSpan; e.span <<= 8 {
		e.stream = append(e.stream, byte(e.low>>56))
		e.low <<= 8
	}
}

// raise adds to the interval's lower end, carrying into the bytes already written.
func (e *Encoder) raise(by uint64) {
	var carry uint64
	e.low, carry = bits.Add64(e.low, by, 0)
	for i := len(e.stream) - 1; carry != 0; i-- {
		e.stream[i]++
		if e.stream[i] != 0 {
			break
		}
	}
}

// Finish returns the stream. The encoder must not be used afterwards.
func (e *Encoder) Finish() []byte {
	// The decoder reads zeros past the end, so one byte, rounded up, names a point inside the interval.
	e.raise(minSpan - 1)
	return append(e.stream, byte(e.low>>56))
}

// Decoder reads what an Encoder wrote. For each symbol, call Target, find the interval that holds it, and Consume that.
type Decoder struct {
	offset, span uint64 // offset is the stream's value less the interval's lower end
	stream       []byte
}

// NewDecoder returns a decoder at the start of stream.
func NewDecoder(stream []byte) *Decoder {
	d := &Decoder{span: math.MaxUint64, stream: stream}
	for range 8 {
		d.shiftIn()
	}
	return d
}

// Target returns a number below total that lies in the next symbol's interval. It does not advance.
func (d *Decoder) Target(total uint64) uint64 {
	checkInterval(0, total, total)
	return min(d.offset/(d.span/total), total-1)
}

// Consume advances past the symbol that Encode was given with the same arguments.
func (d *Decoder) Consume(low, width, total uint64) {
	checkInterval(low, width, total)
	unit := d.span / total
	d.offset -= low * unit
	for d.span = width * unit; d.span < minSpan; d.span <<= 8 {
		d.shiftIn()
	}
}

func (d *Decoder) shiftIn() {
	d.offset <<= 8
	if len(d.stream) > 0 {
		d.offset |= uint64(d.stream[0])
		d.stream = d.stream[1:]
	}
}
