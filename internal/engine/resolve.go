package engine

import (
	"bytes"
	"context"
	"strconv"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/options"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
)

// ItemBytes is about the memory that a request spends on an input beside its data.
const ItemBytes = 500

// perByte is about what hashing or preparing one byte takes.
const perByte = time.Nanosecond

// Resolve checks a request's options and fixes its inputs. The ticket holds their memory.
func (e *Engine) Resolve(ctx context.Context, ticket *pool.Ticket, request Request) (Task, error) {
	s, err := readSettings(request.Kind, options.NewReader(request.Options))
	if err != nil {
		return Task{}, err
	}
	if s.splits && request.Sources[RoleItems] == nil && request.Sources[RoleX] != nil {
		// One query or one archive is as naturally sent as x.
		request.Sources[RoleItems] = request.Sources[RoleX]
		delete(request.Sources, RoleX)
	}
	if err := s.checkRoles(request); err != nil {
		return Task{}, err
	}
	task := Task{Kind: request.Kind, Options: request.Options, Inputs: map[Role][]object.Input{}}
	var unhashed []*object.Input
	for _, role := range s.roles {
		inputs, err := e.resolveRole(ctx, ticket, s, role, request.Sources[role])
		if err != nil {
			return Task{}, err
		}
		if len(inputs) > 0 {
			task.Inputs[role] = inputs
		}
		for i := range inputs {
			if inputs[i].Data != nil {
				unhashed = append(unhashed, &inputs[i])
			}
		}
	}
	return task, hash(ctx, ticket, unhashed)
}

func (e *Engine) resolveRole(ctx context.Context, ticket *pool.Ticket, s settings, role Role, sources []Source) ([]object.Input, error) {
	if corpus := s.corpusNames[role]; corpus != "" {
		return e.corpus(ctx, ticket, corpus)
	}
	inputs := make([]object.Input, len(sources))
	for i, source := range sources {
		fallback := string(role)
		if role != RoleX && role != RoleY && role != RoleMatrix {
			fallback = strconv.Itoa(i)
		}
		var err error
		if inputs[i], err = e.input(ctx, ticket, source, fallback); err != nil {
			return nil, err
		}
		if inputs[i].Label == "" {
			inputs[i].Label = s.ingest.Label(inputs[i].Name)
		}
	}
	if s.splits && len(inputs) == 1 && role != RoleMatrix {
		var err error
		if inputs, err = e.split(ctx, ticket, inputs[0], s.ingest); err != nil {
			return nil, err
		}
	}
	return inputs, checkNames(inputs)
}

func (e *Engine) input(ctx context.Context, ticket *pool.Ticket, source Source, fallbackName string) (object.Input, error) {
	input := object.Input{Data: source.Data, Size: int64(len(source.Data))}
	if source.Ref != "" {
		var err error
		if input, err = e.lookUp(ctx, ticket, source.Ref); err != nil {
			return input, err
		}
	} else if input.Data == nil {
		input.Data = []byte{}
	}
	if source.Label != "" {
		input.Label = source.Label
	}
	if source.Name != "" {
		input.Name = source.Name
	} else if input.Name == "" {
		input.Name = fallbackName
	}
	return input, e.CheckObjectSize(input.Name, input.Size)
}

// CheckObjectSize refuses an object that is past the limit.
func (e *Engine) CheckObjectSize(name string, size int64) error {
	if size <= e.Limits.ObjectBytes {
		return nil
	}
	return fault.New(fault.TooLarge, "object_too_large", "%.200q is over %s, the limit for one object (--max-object-size)", name, fault.Bytes(e.Limits.ObjectBytes))
}

// split returns the items of an archive, FASTA file or table, and any other input as it is.
func (e *Engine) split(ctx context.Context, ticket *pool.Ticket, whole object.Input, how ingest.Options) ([]object.Input, error) {
	data, err := e.dataOf(ctx, ticket, whole)
	if err != nil {
		return nil, err
	}
	var items []object.Input
	limits := ingest.Limits{
		ObjectBytes: e.Limits.ObjectBytes, Reserve: ticket.Claim,
		TotalBytes: e.Limits.RequestBytes, TotalFlag: "--max-request-size", Entries: e.Limits.Items, EntriesFlag: "--max-items",
	}
	reader := ingest.NewReader(how, limits, ingest.Sink{
		Item: func(item ingest.Item) error {
			if item.Label == "" {
				item.Label = whole.Label
			}
			items = append(items, object.Input{Name: item.Name, Label: item.Label, Size: int64(len(item.Data)), Data: notNil(item.Data)})
			return ticket.Claim(int64(cap(item.Data)) + ItemBytes)
		},
		Skip: func(string, string) {},
	})
	if err := ticket.Do(ctx, readingWork(data), func() error { return reader.Read(ctx, whole.Name, bytes.NewReader(data)) }); err != nil {
		return nil, err
	}
	if len(items) == 1 && bytes.Equal(items[0].Data, data) {
		return []object.Input{whole}, nil
	}
	if len(items) == 0 {
		return nil, fault.New(fault.Unprocessable, "no_items", "%.200q holds no items; send split=none to take it whole", whole.Name)
	}
	return items, nil
}

func notNil(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}

func checkNames(inputs []object.Input) error {
	if len(inputs) < 2 {
		return nil
	}
	places := make(map[string]int, len(inputs))
	for i := range inputs {
		name := inputs[i].Name
		if first, doubled := places[name]; doubled {
			return fault.New(fault.Unprocessable, "doubled_name", "inputs %d and %d are both named %.200q; give each its own name", first+1, i+1, name)
		}
		places[name] = i
	}
	return nil
}

// Hashed returns data as an input, hashed under the pool.
func Hashed(ctx context.Context, ticket *pool.Ticket, data []byte) (object.Input, error) {
	input := object.Input{Size: int64(len(data)), Data: notNil(data)}
	err := hash(ctx, ticket, []*object.Input{&input})
	return input, err
}

func hash(ctx context.Context, ticket *pool.Ticket, inputs []*object.Input) error {
	var work time.Duration
	for _, input := range inputs {
		work += time.Duration(input.Size) * perByte
	}
	return ticket.Each(ctx, pool.Batch{Tasks: len(inputs), Work: work}, func(_ context.Context, i int) error {
		inputs[i].Digest = object.Sum(inputs[i].Data)
		return nil
	})
}
