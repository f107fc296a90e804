package compute

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/analysis/tree"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
	"github.com/ncdserver/ncdserver/internal/input/matrixfile"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Tree is a tree of many inputs, or of a finished matrix.
var Tree = &Computation{
	Name:    "tree",
	Summary: "A tree of many files.",
	Inputs: []Input{
		manyItems,
		givenInput,
		{Role: role.Matrix, Help: "A finished matrix, in place of items: JSON, CSV, PHYLIP or CompLearn's"},
		labelsInput,
	},
	Options:   oneMeasure(methodOption, rootOption, stepsOption, seedOption),
	NewResult: func() answer.Result { return new(tree.Result) },
	Plan:      planTree,
}

var (
	methodOption = options.Choice{
		Name: "method", Default: methodNJ, Choices: []string{methodNJ, methodUPGMA, methodQuartet},
		Help: "Neighbour joining, UPGMA, or Cilibrasi and Vitányi's quartet method.",
	}
	stepsOption = options.Int{
		Name: "steps", Min: 1, Max: math.MaxInt32,
		Help: "The quartet search's budget. The default follows the number of items.",
	}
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

// treeSource is the matrix that a tree is made of.
type treeSource struct {
	// labels may be empty.
	names, labels []string
	matrix        func(plan.Outputs) *matrix.Result
}

func planTree(b *plan.Builder) (plan.Finisher, error) {
	method := &treeMethod{methodOption.Get(b.Options), uint64(seedOption.Get(b.Options)), stepsOption.Get(b.Options)}
	if method.name != methodQuartet {
		b.Unused(seedOption, stepsOption)
	}
	planSource := sourceFromItems
	if len(b.Inputs(role.Matrix)) > 0 {
		planSource = sourceFromFile
	}
	source, err := planSource(b, method)
	if err != nil {
		return plan.Finisher{}, err
	}
	root, err := findRooting(rootOption.Get(b.Options), source.names, source.labels)
	if err != nil {
		return plan.Finisher{}, err
	}
	nameBytes := plan.TextBytes(root.asked)
	for _, text := range slices.Concat(source.names, source.labels) {
		nameBytes += plan.TextBytes(text)
	}
	// An item has a leaf and a fork. Its name is in the leaf, and in the Newick text, where a quote is doubled.
	const nodeBytes, nameCopies = 140, 3
	return plan.Finisher{
		ResultBytes: int64(len(source.names))*2*nodeBytes + nameCopies*nameBytes,
		Make: func(ctx context.Context, outputs plan.Outputs) (answer.Result, error) {
			return method.grow(ctx, source.matrix(outputs), root)
		},
	}, nil
}

func sourceFromItems(b *plan.Builder, method *treeMethod) (treeSource, error) {
	if err := b.Need(role.Items, 2); err != nil {
		return treeSource{}, err
	}
	if err := method.admit(b, len(b.Inputs(role.Items))); err != nil {
		return treeSource{}, err
	}
	items, err := b.Load(b.Inputs(role.Items))
	if err != nil {
		return treeSource{}, err
	}
	pairs, err := b.AddAnalysisAndPairTiles(readMeasure(b), items, plan.SquareInReach)
	if err != nil {
		return treeSource{}, err
	}
	gather := func(outputs plan.Outputs) *matrix.Result { return gatherMatrix(pairs, outputs) }
	return treeSource{plan.Names(items), plan.Labels(items), gather}, nil
}

func sourceFromFile(b *plan.Builder, method *treeMethod) (treeSource, error) {
	if len(b.Inputs(role.Items))+len(b.Inputs(role.Given)) > 0 {
		return treeSource{}, fault.New(fault.Invalid, "doubled_input",
			"both a matrix and inputs are given; send one or the other")
	}
	b.Unused(slices.Concat(oneMeasure(), plan.PreparationOptions, ingest.Declared)...)
	parsed, err := readMatrixFile(b)
	if err != nil {
		return treeSource{}, err
	}
	if err := labelMatrix(b, &parsed); err != nil {
		return treeSource{}, err
	}
	if len(parsed.Names) < 2 {
		return treeSource{}, fault.New(fault.Unprocessable, "too_few_items",
			"a tree needs at least 2 items, and the matrix has %d", len(parsed.Names))
	}
	from := &matrix.Result{
		Codec: parsed.Codec, CodecVersion: parsed.CodecVersion, Formula: parsed.Formula,
		Names: parsed.Names, Labels: parsed.Labels, Distances: parsed.Distances,
		Common: answer.Common{Warnings: parsed.Warnings},
	}
	source := treeSource{from.Names, from.Labels, func(plan.Outputs) *matrix.Result { return from }}
	if err := reserveTexts(b, from); err != nil {
		return treeSource{}, err
	}
	return source, method.admit(b, len(source.names))
}

// reserveTexts counts the names and the warnings that a matrix file brings, as Load counts those of items.
func reserveTexts(b *plan.Builder, from *matrix.Result) error {
	texts := slices.Concat(from.Names, from.Labels, []string{from.Codec, from.CodecVersion, from.Formula})
	for _, warning := range from.Warnings {
		texts = append(append(texts, warning.Message, warning.Codec), warning.Items...)
	}
	var totalBytes, longestBytes int64
	for _, text := range texts {
		totalBytes += plan.TextBytes(text)
		longestBytes = max(longestBytes, plan.TextBytes(text))
	}
	return b.ReserveNames(len(from.Names), totalBytes, longestBytes)
}

func readMatrixFile(b *plan.Builder) (parsed matrixfile.Matrix, err error) {
	const workPerByte = 10 * time.Nanosecond
	b.Preparation.Mode = prepare.Decoded // the option is about what is compared, and this file is only read
	files, err := b.Load(b.Inputs(role.Matrix))
	if err != nil {
		return parsed, err
	}
	text := files[0].Data()
	if err := b.Reserve(matrixfile.Memory(text)); err != nil {
		return parsed, err
	}
	err = b.Do(time.Duration(len(text))*workPerByte, func(context.Context) (err error) {
		parsed, err = matrixfile.Parse(text)
		return fault.In(files[0].Input.Name, err)
	})
	return parsed, err
}

// admit counts the method's work and memory for so many items, and sets its default steps.
func (method *treeMethod) admit(b *plan.Builder, items int) error {
	if method.name == methodQuartet && items > tree.MaxQuartetItems {
		return fault.New(fault.TooLarge, "too_many_items",
			"the quartet method takes up to %d items, and these are %d; send method=nj", tree.MaxQuartetItems, items)
	}
	if items*items > plan.MaxCells {
		return fault.New(fault.TooLarge, "too_many_items",
			"a tree takes up to %.0f items, and these are %d; send fewer", math.Sqrt(plan.MaxCells), items)
	}
	if method.name == methodQuartet && method.steps == 0 {
		method.steps = tree.DefaultSteps(items)
	}
	b.AddFinishingWork(tree.Work(method.name, items, method.steps))
	if err := b.Admit(0); err != nil {
		return err
	}
	return b.Reserve(int64(items*items) * treeCellBytes)
}

func (method *treeMethod) grow(ctx context.Context, from *matrix.Result, root rooting) (*tree.Result, error) {
	result := &tree.Result{
		Method: method.name, Codec: from.Codec, CodecVersion: from.CodecVersion, Formula: from.Formula,
		Common: from.Common,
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
	if err != nil {
		return nil, err
	}
	if scored {
		result.Score = &score
	}
	if grown, err = root.apply(grown); err != nil {
		return nil, err
	}
	result.Newick, result.Rooted, result.Root = grown.Newick(from.Names), grown.Rooted, root.asked
	result.Nodes = grown.Named(from.Names, from.Labels)
	result.Warnings = append(result.Warnings, grown.Warnings(from.Names)...)
	return result, nil
}
