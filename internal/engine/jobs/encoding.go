package jobs

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/options"
)

// All that is encoded here is stored data: a change needs a new store.Format.

// storedTask has users' text as bytes, which JSON would otherwise change where it is not UTF-8.
type storedTask struct {
	Kind    string                        `json:"kind"`
	Options map[string][]byte             `json:"options"`
	Inputs  map[engine.Role][]storedInput `json:"inputs"`
}

type storedInput struct {
	Name   []byte `json:"name"`
	Label  []byte `json:"label,omitempty"`
	Digest []byte `json:"sha256"`
	Size   int64  `json:"bytes"`
}

var errDamaged = errors.New("a job's stored data is damaged")

func encodeTask(task engine.Task) object.Input {
	stored := storedTask{Kind: task.Kind, Options: map[string][]byte{}, Inputs: map[engine.Role][]storedInput{}}
	for name, value := range task.Options {
		stored.Options[name] = []byte(value)
	}
	for role, inputs := range task.Inputs {
		for i := range inputs {
			input := &inputs[i]
			stored.Inputs[role] = append(stored.Inputs[role], storedInput{[]byte(input.Name), []byte(input.Label), input.Digest[:], input.Size})
		}
	}
	encoded, _ := json.Marshal(stored) // strings, bytes and integers always encode
	return object.New("", "", encoded)
}

func decodeTask(encoded []byte) (engine.Task, error) {
	var stored storedTask
	err := json.Unmarshal(encoded, &stored)
	task := engine.Task{Kind: stored.Kind, Options: options.Values{}, Inputs: map[engine.Role][]object.Input{}}
	for name, value := range stored.Options {
		task.Options[name] = string(value)
	}
	for role, inputs := range stored.Inputs {
		task.Inputs[role] = make([]object.Input, len(inputs))
		for i, input := range inputs {
			task.Inputs[role][i] = object.Input{Name: string(input.Name), Label: string(input.Label), Size: input.Size}
			copy(task.Inputs[role][i].Digest[:], input.Digest)
		}
	}
	return task, err
}

// appendRows writes each row as its length and then its numbers, all in 8 little-endian bytes.
func appendRows(encoded []byte, rows [][]float64) []byte {
	count := len(rows)
	for _, row := range rows {
		count += len(row)
	}
	encoded = slices.Grow(encoded, 8*count)
	for _, row := range rows {
		encoded = binary.LittleEndian.AppendUint64(encoded, uint64(len(row)))
		for _, number := range row {
			encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(number))
		}
	}
	return encoded
}

func decodeRows(encoded []byte) (rows [][]float64, err error) {
	for len(encoded) > 0 {
		if len(encoded) < 8 || binary.LittleEndian.Uint64(encoded) >= uint64(len(encoded)/8) {
			return nil, errDamaged
		}
		row := make([]float64, binary.LittleEndian.Uint64(encoded))
		for i := range row {
			row[i] = math.Float64frombits(binary.LittleEndian.Uint64(encoded[8+8*i:]))
		}
		rows, encoded = append(rows, row), encoded[8+8*len(row):]
	}
	return rows, nil
}

// encodeResult writes a line of JSON. A matrix's numbers follow it as rows: the condensed form, and then the distances.
func encodeResult(result any) (object.Input, error) {
	var rows [][]float64
	if whole, ok := result.(*api.Matrix); ok {
		rest := *whole
		rows, rest.Condensed, rest.Distances = append([][]float64{whole.Condensed}, whole.Distances...), nil, nil
		result = &rest
	}
	line, err := json.Marshal(result)
	return object.New("", "", appendRows(append(line, '\n'), rows)), err
}

func decodeResult(kind string, encoded []byte) (any, error) {
	line, numbers, _ := bytes.Cut(encoded, []byte("\n"))
	result := engine.NewResult(kind)
	rows, err := decodeRows(numbers)
	if matrix, ok := result.(*api.Matrix); ok && len(rows) == 1 {
		matrix.Condensed = rows[0]
	} else if ok && len(rows) > 1 {
		matrix.Distances = rows[1:]
	}
	return result, errors.Join(err, json.Unmarshal(line, result))
}
