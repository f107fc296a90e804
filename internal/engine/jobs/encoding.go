package jobs

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

// All that is encoded here is stored data: a change needs a new store.Format.

// storedTask has users' text as bytes, which JSON would otherwise change where it is not UTF-8.
type storedTask struct {
	Kind    string                   `json:"kind"`
	Options map[string][]byte        `json:"options"`
	Inputs  map[string][]storedInput `json:"inputs"`
}

type storedInput struct {
	Name   []byte `json:"name"`
	Label  []byte `json:"label,omitempty"`
	Digest []byte `json:"sha256"`
	Size   int64  `json:"bytes"`
}

var errDamaged = errors.New("a job's stored data is damaged")

func encodeTask(task plan.Task) object.Input {
	stored := storedTask{Kind: task.Kind, Options: map[string][]byte{}, Inputs: map[string][]storedInput{}}
	for name, value := range task.Options.Sent() {
		stored.Options[name] = []byte(value)
	}
	for r, inputs := range task.Inputs {
		for i := range inputs {
			input := &inputs[i]
			stored.Inputs[r.Name] = append(stored.Inputs[r.Name], storedInput{[]byte(input.Name), []byte(input.Label), input.Digest[:], input.Size})
		}
	}
	encoded, _ := json.Marshal(stored) // strings, bytes and integers always encode
	return object.New("", "", encoded)
}

func decodeTask(encoded []byte) (plan.Task, error) {
	var stored storedTask
	if err := json.Unmarshal(encoded, &stored); err != nil {
		return plan.Task{}, err
	}
	computation, err := compute.Find(stored.Kind)
	if err != nil {
		return plan.Task{}, err
	}
	task, values := plan.Task{Kind: stored.Kind, Inputs: map[role.Role][]object.Input{}}, options.Values{}
	for name, value := range stored.Options {
		values[name] = string(value)
	}
	for name, inputs := range stored.Inputs {
		r, known := role.Named(name)
		if !known {
			return plan.Task{}, fault.New(fault.Invalid, "unexpected_input",
				"this version of the server has no input %q", name)
		}
		task.Inputs[r] = make([]object.Input, len(inputs))
		for i, input := range inputs {
			task.Inputs[r][i] = object.Input{Name: string(input.Name), Label: string(input.Label), Size: input.Size}
			copy(task.Inputs[r][i].Digest[:], input.Digest)
		}
	}
	task.Options, err = computation.ParseOptions(values)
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

// encodeResult writes a line of JSON. The rows of an answer.Numeric follow it.
func encodeResult(result answer.Result) (object.Input, error) {
	var rows [][]float64
	if numeric, ok := result.(answer.Numeric); ok {
		result, rows = numeric.SplitRows()
	}
	var line bytes.Buffer
	if err := answer.WriteJSON(&line, result); err != nil {
		return object.Input{}, err
	}
	return object.New("", "", appendRows(line.Bytes(), rows)), nil
}

// decodeResult fills an empty result.
func decodeResult(encoded []byte, result answer.Result) error {
	line, numbers, _ := bytes.Cut(encoded, []byte("\n"))
	if err := json.Unmarshal(line, result); err != nil {
		return err
	}
	rows, err := decodeRows(numbers)
	if numeric, ok := result.(answer.Numeric); ok {
		numeric.JoinRows(rows)
	}
	return err
}
