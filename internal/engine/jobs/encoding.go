package jobs

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

// All that is encoded here is stored data: a change needs a new store.Format.

type storedTask struct {
	Kind     string                   `json:"kind"`
	Options  map[string]rawText       `json:"options"`
	Inputs   map[string][]storedInput `json:"inputs"`
	Intake   answer.Intake            `json:"intake,omitzero"`
	Warnings []answer.Warning         `json:"warnings,omitempty"`
}

type storedInput struct {
	Name   rawText `json:"name"`
	Label  rawText `json:"label,omitempty"`
	Digest []byte  `json:"sha256"`
	Size   int64   `json:"bytes"`
	// Data is set, even to nothing, where the input is inside the task.
	Data []byte `json:"data,omitzero"`
}

// insideTask reports whether an input is stored as part of its task. For a small upload, rows of its own in the
// database would cost more than the work on it.
func insideTask(input *object.Input) bool {
	const maxBytes = 1 << 10
	return input.Data != nil && input.Size <= maxBytes
}

// rawText is stored as base64, since JSON would change users' text where it is not UTF-8.
type rawText string

func (t rawText) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, []byte(t)), nil
}

func (t *rawText) UnmarshalText(encoded []byte) error {
	text, err := base64.StdEncoding.AppendDecode(nil, encoded)
	*t = rawText(text)
	return err
}

var errDamaged = errors.New("a job's stored data is damaged")

func encodeTask(ctx context.Context, ticket *pool.Ticket, task plan.Task) (object.Input, error) {
	const inputFieldBytes = 100
	stored := storedTask{Kind: task.Kind, Options: map[string]rawText{}, Inputs: map[string][]storedInput{}}
	stored.Intake, stored.Warnings = task.Intake, task.Warnings
	for name, value := range task.Options.Sent() {
		stored.Options[name] = rawText(value)
	}
	var estimatedBytes int64
	for r, inputs := range task.Inputs {
		list := make([]storedInput, len(inputs))
		for i := range inputs {
			input := &inputs[i]
			list[i] = storedInput{rawText(input.Name), rawText(input.Label), input.Digest[:], input.Size, nil}
			if insideTask(input) {
				list[i].Data = input.Data
			}
			estimatedBytes += int64(inputFieldBytes + len(input.Name) + len(input.Label) + len(list[i].Data))
		}
		stored.Inputs[r.Name] = list
	}
	return makeDocument(ctx, ticket, estimatedBytes, func(w io.Writer) error {
		return json.MarshalWrite(w, stored, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	})
}

// decodedTaskBytes is decodedBytes for a task, whose strings shrink by a quarter.
func decodedTaskBytes(document []byte) int64 { return decodedBytes(document) - int64(len(document))/4 }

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
	task.Intake, task.Warnings = stored.Intake, stored.Warnings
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
			task.Inputs[r][i] = object.Input{
				Name: string(input.Name), Label: string(input.Label), Size: input.Size, Data: input.Data,
			}
			copy(task.Inputs[r][i].Digest[:], input.Digest)
		}
	}
	task.Options, err = computation.ParseOptions(values)
	return task, err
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

// writeRows writes each row as its length and then its numbers, all in 8 little-endian bytes.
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
