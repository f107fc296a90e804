package jobs

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"io"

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

// A stored task is a line of JSON, and then each list of inputs in binary, since there may be millions. An input is its
// digest, its size and whether its data is inside the task, its name and its label after their lengths, and then any
// data. Numbers are varints. A change to this needs a new store.Format.

type storedTask struct {
	Kind     string             `json:"kind"`
	Options  map[string]rawText `json:"options"`
	Lists    []storedList       `json:"lists"`
	Intake   answer.Intake      `json:"intake,omitzero"`
	Warnings []answer.Warning   `json:"warnings,omitempty"`
	// Inputs is where format 1 has them, by role.
	Inputs map[string][]format1Input `json:"inputs,omitempty"`
}

type storedList struct {
	Role   string `json:"role"`
	Inputs uint32 `json:"inputs"`
}

type format1Input struct {
	Name   rawText       `json:"name"`
	Label  rawText       `json:"label"`
	Digest object.Digest `json:"sha256"`
	Size   int64         `json:"bytes"`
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

func encodeTask(ctx context.Context, ticket *pool.Ticket, task plan.Task) (object.Input, error) {
	stored := storedTask{Kind: task.Kind, Options: map[string]rawText{}, Intake: task.Intake, Warnings: task.Warnings}
	for name, value := range task.Options.Sent() {
		stored.Options[name] = rawText(value)
	}
	const typicalInputBytes = 200
	var lists [][]object.Input
	var estimatedBytes int64
	for _, r := range role.All {
		inputs, sent := task.Inputs[r]
		if !sent {
			continue
		}
		stored.Lists, lists = append(stored.Lists, storedList{r.Name, uint32(len(inputs))}), append(lists, inputs)
		estimatedBytes += typicalInputBytes * int64(len(inputs))
	}
	line, err := json.Marshal(stored, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return object.Input{}, err
	}
	return makeDocument(ctx, ticket, estimatedBytes, func(w io.Writer) error {
		_, err := w.Write(append(line, '\n'))
		var encoded []byte
		for _, inputs := range lists {
			for i := 0; i < len(inputs) && err == nil; i++ {
				encoded = appendInput(encoded[:0], &inputs[i])
				_, err = w.Write(encoded)
			}
		}
		return err
	})
}

func appendInput(encoded []byte, input *object.Input) []byte {
	var inside uint64
	var data []byte
	if insideTask(input) {
		inside, data = 1, input.Data
	}
	encoded = append(encoded, input.Digest[:]...)
	encoded = binary.AppendUvarint(encoded, uint64(input.Size))
	encoded = binary.AppendUvarint(encoded, inside)
	for _, text := range []string{input.Name, input.Label} {
		encoded = binary.AppendUvarint(encoded, uint64(len(text)))
		encoded = append(encoded, text...)
	}
	return append(encoded, data...)
}

// inputReader reads what appendInput wrote. The inputs' data stays where it is.
type inputReader struct {
	rest    []byte
	damaged bool
}

func (r *inputReader) number() uint64 {
	number, length := binary.Uvarint(r.rest)
	r.rest, r.damaged = r.rest[max(length, 0):], r.damaged || length <= 0
	return number
}

func (r *inputReader) bytes(length uint64) (read []byte) {
	if length > uint64(len(r.rest)) {
		r.damaged = true
		return nil
	}
	read, r.rest = r.rest[:length:length], r.rest[length:]
	return read
}

func (r *inputReader) input() (input object.Input) {
	copy(input.Digest[:], r.bytes(uint64(len(input.Digest))))
	input.Size = int64(r.number())
	inside := r.number() == 1
	input.Name = string(r.bytes(r.number()))
	input.Label = string(r.bytes(r.number()))
	if inside {
		input.Data = r.bytes(uint64(input.Size))
	}
	return input
}

// decodedTaskBytes is decodedBytes for a task.
func decodedTaskBytes(document []byte) int64 {
	var stored struct {
		Lists []storedList `json:"lists"`
	}
	line, _, _ := bytes.Cut(document, []byte("\n"))
	_ = json.Unmarshal(line, &stored) // decodeTask reports the error
	total := decodedBytes(document)
	for _, list := range stored.Lists {
		total += int64(list.Inputs) * object.InputBytes
	}
	return total
}

func decodeTask(document []byte) (plan.Task, error) {
	var stored storedTask
	line, rest, _ := bytes.Cut(document, []byte("\n"))
	if err := json.Unmarshal(line, &stored); err != nil {
		return plan.Task{}, err
	}
	computation, err := compute.Find(stored.Kind)
	if err != nil {
		return plan.Task{}, err
	}
	lists, err := stored.readLists(rest)
	if err != nil {
		return plan.Task{}, err
	}
	task, values := plan.Task{Kind: stored.Kind, Inputs: map[role.Role][]object.Input{}}, options.Values{}
	task.Intake, task.Warnings = stored.Intake, stored.Warnings
	for name, value := range stored.Options {
		values[name] = string(value)
	}
	for name, inputs := range lists {
		r, known := role.Named(name)
		if !known {
			return plan.Task{}, fault.New(fault.Invalid, "unexpected_input",
				"this version of the server has no input %q", name)
		}
		task.Inputs[r] = inputs
	}
	task.Options, err = computation.ParseOptions(values)
	return task, err
}

// readLists returns the inputs by the names of their roles, given what follows the line of JSON.
func (t *storedTask) readLists(encoded []byte) (map[string][]object.Input, error) {
	lists, reader := map[string][]object.Input{}, inputReader{rest: encoded}
	for name, inputs := range t.Inputs {
		for _, old := range inputs {
			input := object.Input{Name: string(old.Name), Label: string(old.Label), Digest: old.Digest, Size: old.Size}
			lists[name] = append(lists[name], input)
		}
	}
	for _, list := range t.Lists {
		inputs := make([]object.Input, list.Inputs)
		for i := range inputs {
			inputs[i] = reader.input()
		}
		lists[list.Role] = inputs
	}
	if reader.damaged || len(reader.rest) > 0 {
		return nil, errDamaged
	}
	return lists, nil
}
