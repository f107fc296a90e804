package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
)

// intake turns the files of a task into its items, gives them their labels, and notes what became of each file.
type intake struct {
	*Engine
	ctx    context.Context
	ticket *pool.Ticket
	task   *plan.Task
	// sources are the inputs as they were sent. A role that came from a corpus has none.
	sources map[role.Role][]Source
	options ingest.Options
	labels  *ingest.Labels
	report  ingest.Report
}

func (in *intake) run(computation *compute.Computation) error {
	if err := in.readLabels(); err != nil {
		return err
	}
	// The queries come last, since how they are read depends on what they are compared with.
	var peers []object.Input
	spellings := ingest.Spellings{Report: &in.report}
	for _, declared := range slices.Backward(computation.Inputs) {
		if !declared.Splits || len(in.task.Inputs[declared.Role]) == 0 {
			continue
		}
		use := ingest.Use{
			KeepsRows: declared.KeepsRows, WantsLabels: computation.Takes(role.Corpus) && in.labels == nil,
		}
		if declared.Role == role.Items && peers != nil {
			use.Queries, use.KeepsRows = true, use.KeepsRows || computation.Takes(role.Corpus)
			use.PeerBytes = medianSize(peers)
		}
		if declared.Role == role.Corpus && len(in.task.Inputs[role.Items]) == 0 { // its items are the queries too
			use.KeepsRows = true
		}
		if err := in.findItems(declared.Role, use); err != nil {
			return err
		}
		items := in.task.Inputs[declared.Role]
		if declared.Role == role.Corpus || declared.Role == role.Against {
			peers = items
		}
		for i := range items {
			spellings.See(items[i].Label)
		}
	}
	if err := in.labels.Check(&in.report); err != nil {
		return err
	}
	in.task.Intake, in.task.Warnings = in.report.Intake, in.report.Warnings()
	return in.report.Err()
}

func (in *intake) newReader(use ingest.Use) *ingest.Reader {
	return &ingest.Reader{Options: in.options, Use: use, Limits: in.Limits.ForFiles(in.ticket), Report: &in.report}
}

// readLabels leaves the file in the task only for a finished matrix, whose names are not known yet.
func (in *intake) readLabels() error {
	files := in.task.Inputs[role.Labels]
	if len(files) == 0 || len(in.task.Inputs[role.Matrix]) > 0 {
		return nil
	}
	delete(in.task.Inputs, role.Labels)
	data, err := in.dataOf(in.ctx, in.ticket, files[0])
	if err != nil {
		return err
	}
	reader := in.newReader(ingest.Use{})
	return in.ticket.Do(in.ctx, plan.ReadingWork(data), func() (err error) {
		in.labels, err = reader.ReadLabels(in.ctx, ingest.File{Name: files[0].Name, Data: data})
		in.options = reader.Options
		return err
	})
}

// findItems replaces a role's inputs by the items in them. A corpus's members are items already.
func (in *intake) findItems(r role.Role, use ingest.Use) (err error) {
	items, isCorpus := in.task.Inputs[r], len(in.sources[r]) == 0
	if isCorpus && in.labels == nil && !in.options.JoinsFolders() {
		return nil
	}
	if isCorpus { // they will no longer be the corpus's own, which are shared and have work cached
		items = slices.Clone(items)
		delete(in.task.Revisions, r)
	}
	if !isCorpus || in.options.JoinsFolders() {
		if items, err = in.split(items, in.sources[r], use); err != nil {
			return err
		}
	}
	for i := range items {
		items[i].Label = in.labels.Of(items[i].Name, items[i].Label)
	}
	in.task.Inputs[r] = items
	return checkNames(items)
}

func (in *intake) split(inputs []object.Input, sources []Source, use ingest.Use) (items []object.Input, err error) {
	files := make([]ingest.File, len(inputs))
	var work time.Duration
	for i, input := range inputs {
		files[i] = ingest.File{Name: input.Name, Typed: sources != nil && sources[i].Name == "" && sources[i].Ref == ""}
		if in.options.MayOpen(input.Name, len(inputs) > 1) {
			if files[i].Data, err = in.dataOf(in.ctx, in.ticket, input); err != nil {
				return nil, err
			}
			work += plan.ReadingWork(files[i].Data)
		}
	}
	var fileOf []int
	take := func(found ingest.Item) error {
		item, bytes := inputs[found.File], 0
		if !found.Whole {
			item = object.Input{
				Name: found.Name, Label: item.Label, Size: int64(len(found.Data)), Data: notNil(found.Data),
			}
			bytes = cap(found.Data) + len(found.Name) + len(found.Label) + plan.ItemBytes
		}
		if found.Label != "" && (!found.Whole || item.Label == "") {
			item.Label = found.Label
		}
		if len(items) == cap(items) {
			// Left to append, a long list grows by a quarter at a time, and takes five times its size in all.
			items, fileOf = slices.Grow(items, len(items)), slices.Grow(fileOf, len(items))
		}
		items, fileOf = append(items, item), append(fileOf, found.File)
		return in.ticket.TryReserve(int64(bytes))
	}
	err = in.ticket.Do(in.ctx, work, func() error { return in.newReader(use).Read(in.ctx, files, take) })
	if err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, in.report.NoItems(inputs[0].Name)
	}
	if len(inputs) > 1 && len(items) > len(inputs) && checkNames(items) != nil {
		// Two tables may well have the same ids.
		for i := range items {
			if file := inputs[fileOf[i]].Name; !strings.HasPrefix(items[i].Name, file) {
				items[i].Name = file + "#" + items[i].Name
			}
		}
	}
	return items, nil
}

// medianSize is the median of a sample.
func medianSize(inputs []object.Input) int64 {
	const sampled = 100
	var sizes []int64
	for i := 0; i < len(inputs); i += len(inputs)/sampled + 1 {
		sizes = append(sizes, inputs[i].Size)
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

func checkNames(inputs []object.Input) error {
	if len(inputs) < 2 {
		return nil
	}
	places := make(map[string]int, len(inputs))
	for i := range inputs {
		name := inputs[i].Name
		if first, doubled := places[name]; doubled {
			return fault.New(fault.Unprocessable, "doubled_name",
				"inputs %d and %d are both named %.200q; give each its own name", first+1, i+1, name)
		}
		places[name] = i
	}
	return nil
}
