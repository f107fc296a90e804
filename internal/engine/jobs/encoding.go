package jobs

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
)

// All that is encoded here is stored data: a change needs a new store.Format.
//
// A row of numbers is a word of 8 little-endian bytes, and then the numbers in the same form. The word's low 7 bytes
// count the numbers. Its top byte says how many low bytes each number lacks, since they are zero in all.

const wordBytes, omittedShift = 8, 56

var errDamaged = errors.New("a job's stored data is damaged")

// appendRow leaves out the bytes that are zero: three of eight in sizes under mix, and five in sizes of whole bytes.
func appendRow(encoded []byte, row []float64) []byte {
	var union uint64
	for _, number := range row {
		union |= math.Float64bits(number)
	}
	omitted := min(bits.TrailingZeros64(union)/8, wordBytes-1)
	encoded = binary.LittleEndian.AppendUint64(encoded, uint64(omitted)<<omittedShift|uint64(len(row)))
	for _, number := range row {
		encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(number)>>(8*omitted))
		encoded = encoded[:len(encoded)-omitted]
	}
	return encoded
}

// decodeRow returns the first row, in buffer if that has room, and the rest.
func decodeRow(encoded []byte, buffer []float64) (row []float64, rest []byte, err error) {
	if len(encoded) < wordBytes {
		return nil, nil, errDamaged
	}
	word := binary.LittleEndian.Uint64(encoded)
	count, omitted := word&(1<<omittedShift-1), word>>omittedShift
	width := wordBytes - omitted
	if omitted >= wordBytes || count*width > uint64(len(encoded)-wordBytes) {
		return nil, nil, errDamaged
	}
	if buffer == nil || uint64(cap(buffer)) < count {
		buffer = make([]float64, count)
	}
	row, rest = buffer[:count], encoded
	for i := range row {
		// The word that ends with a number starts with the end of the one before, which is cleared.
		rest = rest[width:]
		row[i] = math.Float64frombits(binary.LittleEndian.Uint64(rest) & (math.MaxUint64 << (8 * omitted)))
	}
	return row, rest[wordBytes:], nil
}

func decodeRows(encoded []byte) (rows [][]float64, err error) {
	for len(encoded) > 0 {
		var row []float64
		if row, encoded, err = decodeRow(encoded, nil); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// encodeResult writes a line of JSON. The rows of an answer.Numeric follow it.
func encodeResult(ctx context.Context, p *plan.Plan, result answer.Result) (object.Input, error) {
	var rows [][]float64
	if numeric, ok := result.(answer.Numeric); ok {
		result, rows = numeric.SplitRows()
	}
	return makeDocument(ctx, p.Ticket(), p.ResultBytes(), func(w io.Writer) error {
		if err := answer.WriteJSON(w, result); err != nil {
			return err
		}
		return writeRows(w, rows)
	})
}

// writeRows leaves out no bytes, so that a result takes as much memory as its document.
func writeRows(w io.Writer, rows [][]float64) error {
	const pieceNumbers = 4 << 10
	buffered := bufio.NewWriterSize(w, 8*pieceNumbers)
	for _, row := range rows {
		length := binary.LittleEndian.AppendUint64(buffered.AvailableBuffer(), uint64(len(row)))
		_, _ = buffered.Write(length) // an error sticks until Flush
		for piece := range slices.Chunk(row, pieceNumbers) {
			if buffered.Available() < 8*len(piece) {
				_ = buffered.Flush()
			}
			encoded := buffered.AvailableBuffer()
			for _, number := range piece {
				encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(number))
			}
			_, _ = buffered.Write(encoded)
		}
	}
	return buffered.Flush()
}

// decodeResult fills an empty result.
func decodeResult(encoded []byte, result answer.Result) error {
	line, numbers, _ := bytes.Cut(encoded, []byte("\n"))
	if err := json.Unmarshal(line, result); err != nil {
		return err
	}
	if upgrader, ok := result.(answer.Upgrader); ok {
		upgrader.Upgrade()
	}
	rows, err := decodeRows(numbers)
	if numeric, ok := result.(answer.Numeric); ok {
		numeric.JoinRows(rows)
	}
	return err
}
