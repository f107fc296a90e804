package engine

import (
	"context"
	"strconv"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
)

// Resolve checks a request's options and fixes its inputs. The ticket holds their memory.
func (e *Engine) Resolve(ctx context.Context, ticket *pool.Ticket, request Request) (plan.Task, error) {
	computation, err := compute.Find(request.Kind)
	if err != nil {
		return plan.Task{}, err
	}
	set, err := computation.ParseOptions(request.Options)
	if err != nil {
		return plan.Task{}, err
	}
	sources, err := request.sourcesFor(computation, set)
	if err != nil {
		return plan.Task{}, err
	}
	task := plan.Task{
		Kind: request.Kind, Options: set, Inputs: map[role.Role][]object.Input{}, Revisions: map[role.Role]string{},
	}
	for _, declared := range computation.Inputs {
		var inputs []object.Input
		if corpus := declared.CorpusOption().Get(set); corpus != "" {
			inputs, task.Revisions[declared.Role], err = e.corpus(ctx, ticket, corpus)
		} else {
			inputs, err = e.resolveSources(ctx, declared, sources[declared.Role])
		}
		if err != nil {
			return plan.Task{}, err
		}
		if len(inputs) > 0 {
			task.Inputs[declared.Role] = inputs
		}
	}
	in := &intake{Engine: e, ctx: ctx, ticket: ticket, task: &task, sources: sources, options: ingest.ReadOptions(set)}
	if err := in.run(computation); err != nil {
		return plan.Task{}, err
	}
	// Results give the digests of single inputs. Those of many items only a job needs.
	return task, hashUploads(ctx, ticket, task, func(r role.Role) bool { return r.Single })
}

// hashUploads gives the uploads in some roles their digests, where they have none yet.
func hashUploads(ctx context.Context, ticket *pool.Ticket, task plan.Task, wanted func(role.Role) bool) error {
	var unhashed []*object.Input
	for r, inputs := range task.Inputs {
		if !wanted(r) {
			continue
		}
		for i := range inputs {
			if inputs[i].Data != nil && inputs[i].Digest == (object.Digest{}) {
				unhashed = append(unhashed, &inputs[i])
			}
		}
	}
	return hash(ctx, ticket, unhashed)
}

func (e *Engine) resolveSources(
	ctx context.Context, declared compute.Input, sources []Source,
) (inputs []object.Input, err error) {
	inputs = make([]object.Input, len(sources))
	for i, source := range sources {
		fallbackName := strconv.Itoa(i)
		if declared.Role.Single {
			fallbackName = declared.Role.Name
		}
		if inputs[i], err = e.input(ctx, source, fallbackName); err != nil {
			return nil, err
		}
	}
	if declared.Splits { // the names that count are those of its items
		return inputs, nil
	}
	return inputs, checkNames(inputs)
}

func (e *Engine) input(ctx context.Context, source Source, fallbackName string) (object.Input, error) {
	input := object.Input{Data: source.Data, Size: int64(len(source.Data))}
	if source.Ref != "" {
		var err error
		if input, err = e.lookUp(ctx, source.Ref); err != nil {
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
	return e.Limits.CheckObjectSize(name, size)
}

func notNil(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}

// Hashed returns data as an input, hashed under the pool.
func Hashed(ctx context.Context, ticket *pool.Ticket, data []byte) (object.Input, error) {
	input := object.Input{Size: int64(len(data)), Data: notNil(data)}
	err := hash(ctx, ticket, []*object.Input{&input})
	return input, err
}

func hash(ctx context.Context, ticket *pool.Ticket, inputs []*object.Input) error {
	const hashingPerByte = time.Nanosecond
	var work time.Duration
	for _, input := range inputs {
		work += time.Duration(input.Size) * hashingPerByte
	}
	return ticket.Each(ctx, pool.Batch{Tasks: len(inputs), Work: work}, func(_ context.Context, i int) error {
		inputs[i].Digest = object.Sum(inputs[i].Data)
		return nil
	})
}
