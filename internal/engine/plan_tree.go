package engine

import (
	"context"
	"math"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/analysis/tree"
	"github.com/ncdserver/ncdserver/internal/engine/options"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/matrixfile"
)

const (
	methodNJ      = "nj"
	methodUPGMA   = "upgma"
	methodQuartet = "quartet"
	// treeCellBytes is what a method keeps for each cell of its matrix.
	treeCellBytes = 12
)

type treeMethod struct {
	name  string
	seed  uint64
	steps int // 0 for the default
}

func readTree(r *options.Reader) planner {
	m := readMeasure(r)
	method := treeMethod{r.Choice("method", methodNJ, methodUPGMA, methodQuartet), readSeed(r), r.Int("steps", 0, 1, math.MaxInt32)}
	return func(b *builder) error {
		source := b.matrixOfItems
		if len(b.inputs[RoleMatrix]) > 0 {
			source = b.matrixFromFile
		}
		distances, err := source(m, &method)
		b.finish = func(ctx context.Context, outputs Outputs) (any, []api.Warning, error) {
			from := distances(outputs)
			result, err := method.grow(ctx, from)
			return result, from.Warnings, err
		}
		return err
	}
}

func (b *builder) matrixOfItems(m *distance.Measure, method *treeMethod) (func(Outputs) *api.Matrix, error) {
	if err := b.need(RoleItems, 2); err != nil {
		return nil, err
	}
	if err := b.admitTree(method, len(b.inputs[RoleItems])); err != nil {
		return nil, err
	}
	items, err := b.load(b.inputs[RoleItems])
	if err != nil {
		return nil, err
	}
	pairs, err := b.joinAll(m, items, squareInReach)
	if err != nil {
		return nil, err
	}
	return pairs.matrix, nil
}

func (b *builder) matrixFromFile(_ *distance.Measure, method *treeMethod) (func(Outputs) *api.Matrix, error) {
	const work = 10 * time.Nanosecond // to parse one byte
	if len(b.inputs[RoleItems]) > 0 {
		return nil, fault.New(fault.Invalid, "doubled_input", "both a matrix and inputs are given; send one or the other")
	}
	b.prepared = true // the option is about what is compared, and this file is only read
	files, err := b.load(b.inputs[RoleMatrix])
	if err != nil {
		return nil, err
	}
	text := files[0].data()
	if err := b.reserve(matrixfile.Memory(text)); err != nil {
		return nil, err
	}
	var parsed matrixfile.Matrix
	err = b.ticket.Do(b.ctx, time.Duration(len(text))*work, func() (err error) {
		parsed, err = matrixfile.Parse(text)
		return fault.In(files[0].input.Name, err)
	})
	if err != nil {
		return nil, err
	}
	if len(parsed.Names) < 2 {
		return nil, fault.New(fault.Unprocessable, "too_few_items", "a tree needs at least 2 items, and the matrix has %d", len(parsed.Names))
	}
	from := &api.Matrix{
		Names: parsed.Names, Labels: parsed.Labels, Distances: parsed.Distances, Codec: parsed.Codec, CodecVersion: parsed.CodecVersion, Formula: parsed.Formula,
		Reliable: distance.Reliable(parsed.Warnings), Warnings: append([]api.Warning{}, parsed.Warnings...),
	}
	return func(Outputs) *api.Matrix { return from }, b.admitTree(method, len(parsed.Names))
}

func (b *builder) admitTree(method *treeMethod, items int) error {
	if method.name == methodQuartet && items > tree.MaxQuartetItems {
		return fault.New(fault.TooLarge, "too_many_items", "the quartet method takes up to %d items, and these are %d; send method=nj", tree.MaxQuartetItems, items)
	}
	if items*items > mostCells {
		return fault.New(fault.TooLarge, "too_many_items", "a tree takes up to %.0f items, and these are %d; send fewer", math.Sqrt(mostCells), items)
	}
	if method.name == methodQuartet && method.steps == 0 {
		method.steps = tree.DefaultSteps(items)
	}
	b.work += tree.Work(method.name, items, method.steps)
	if err := b.admit(0); err != nil {
		return err
	}
	return b.reserve(int64(items*items) * treeCellBytes)
}

func (method treeMethod) grow(ctx context.Context, from *api.Matrix) (*api.Tree, error) {
	result := &api.Tree{
		Method: method.name, Codec: from.Codec, CodecVersion: from.CodecVersion, Formula: from.Formula,
		Reliable: from.Reliable, Warnings: from.Warnings,
	}
	matrix.Symmetrize(from.Distances)
	var grown tree.Tree
	var err error
	switch method.name {
	case methodNJ:
		grown, err = tree.NeighborJoining(ctx, from.Distances)
	case methodUPGMA:
		grown, err = tree.UPGMA(ctx, from.Distances)
	case methodQuartet:
		grown, err = tree.Quartet(ctx, from.Distances, method.seed, method.steps)
		result.Seed, result.Steps = int64(method.seed), method.steps
	}
	if err != nil {
		return nil, err
	}
	score, scored, err := tree.Score(ctx, from.Distances, grown)
	if scored {
		result.Score = &score
	}
	result.Newick, result.Rooted = grown.Newick(from.Names), grown.Rooted
	for _, node := range grown.Nodes {
		written := api.TreeNode{Parent: node.Parent, Length: node.Length}
		if node.Item >= 0 {
			written.Name = from.Names[node.Item]
			if len(from.Labels) > 0 {
				written.Label = from.Labels[node.Item]
			}
		}
		result.Nodes = append(result.Nodes, written)
	}
	return result, err
}
