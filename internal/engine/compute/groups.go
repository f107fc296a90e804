package compute

import (
	"context"
	"fmt"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/groups"
	"github.com/ncdserver/ncdserver/internal/analysis/sketch"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Groups finds the pairs within a threshold, and the groups that they join.
var Groups = &Computation{
	Name:    "groups",
	Summary: "The near-copies among many files, and the groups that they form.",
	Inputs: []Input{
		manyItems,
		{
			Role: role.Against, Help: "What the items are compared with, in place of each other", Corpus: "against",
			Splits: true,
		},
		givenInput,
		labelsInput,
	},
	Options:   oneMeasure(groupsThresholdOption, exhaustiveOption, maxPairsOption, overlapOption, excerptOption(0)),
	NewResult: func() answer.Result { return new(groups.Result) },
	Plan:      planGroups,
}

var (
	groupsThresholdOption = options.Number{
		Name: "threshold", Default: 0.5, Min: 0, Max: 1, Help: "Only pairs at or under this distance.",
	}
	exhaustiveOption = options.Bool{
		Name: "exhaustive", NoDefault: true,
		Help: "Measure every pair, or only the candidates of an index. By default, the index serves large sets.",
	}
	maxPairsOption = options.Int{
		Name: "max_pairs", Default: 100_000, Min: 1, Max: 2_000_000,
		Help: "How many of the closest pairs to list. The groups follow all of them.",
	}
)

// maxUnaskedPairs is the most that are measured in full where the index cannot serve, unless exhaustive asks for it.
const maxUnaskedPairs = 10_000_000

func planGroups(b *plan.Builder) (plan.Finisher, error) {
	rows, against := b.Inputs(role.Items), b.Inputs(role.Against)
	if err := b.Need(role.Items, 2-min(len(against), 1)); err != nil {
		return plan.Finisher{}, err
	}
	request := groups.Request{
		Against: len(against), Measure: readMeasure(b), Threshold: groupsThresholdOption.Get(b.Options), Runner: b,
	}
	var err error
	if request.Method, err = readMethod(b, request.Threshold); err != nil {
		return plan.Finisher{}, err
	}
	if err := refuseQuadratic(request, groups.PairCount(len(rows), len(against))); err != nil {
		return plan.Finisher{}, err
	}
	items, err := b.Load(rows, against)
	if err != nil {
		return plan.Finisher{}, err
	}
	set, err := b.NewSparseSet(request.Measure, items)
	if err != nil {
		return plan.Finisher{}, err
	}
	request.Contents, request.Analyze = contentsOf(items), set.Object
	b.DependsOn("groups " + groups.Version)
	join, err := groups.NewJoin(request)
	if err != nil {
		return plan.Finisher{}, err
	}
	shape := groups.Shape{MaxPairs: maxPairsOption.Get(b.Options), ExcerptCharacters: excerptOption(0).Get(b.Options)}
	p := &groupsPlan{join: join, items: items, shape: shape}
	if p.tiles, err = b.AddSteps(join.Steps(), join.Work, 2*set.ScratchBytes, p.measure); err != nil {
		return plan.Finisher{}, err
	}
	if overlapOption.Get(b.Options) {
		if err := p.addOverlapTiles(b); err != nil {
			return plan.Finisher{}, err
		}
	}
	return plan.Finisher{ResultBytes: p.resultBytes(), Make: p.finish}, b.Reserve(p.gatheringBytes())
}

// readMethod returns the method that exhaustive asks for.
func readMethod(b *plan.Builder, threshold float64) (groups.Method, error) {
	switch {
	case !b.Options.Given(exhaustiveOption):
		return groups.Auto, nil
	case exhaustiveOption.Get(b.Options):
		return groups.Exhaustive, nil
	case threshold > sketch.MaxThreshold:
		return 0, fault.New(fault.Invalid, "bad_option",
			"the index finds no pairs past a distance of %[1]g; send threshold=%[1]g or less, or send exhaustive=true",
			sketch.MaxThreshold)
	}
	return groups.Indexed, nil
}

// refuseQuadratic refuses a large set that the index cannot serve, before any of it is read.
func refuseQuadratic(r groups.Request, pairs int64) error {
	if r.Method != groups.Auto || pairs <= maxUnaskedPairs || groups.Indexable(r.Measure, r.Threshold) {
		return nil
	}
	cause := fmt.Sprintf("past a threshold of %g", sketch.MaxThreshold)
	cure := fmt.Sprintf("threshold=%g or less", sketch.MaxThreshold)
	if !groups.IndexSuits(r.Measure) {
		cause, cure = "under this measure", "codec=mix with no separator or overhead"
	}
	return fault.New(fault.Unprocessable, "too_many_pairs",
		"%s no index can serve, and all %d pairs would have to be measured; send %s, or send exhaustive=true as a job",
		cause, pairs, cure)
}

func contentsOf(items []plan.Item) [][]byte {
	contents := make([][]byte, len(items))
	for i, it := range items {
		contents[i] = it.Data()
	}
	return contents
}

// groupsPlan is the tiles of a join, each of which puts out a groups.Found.
type groupsPlan struct {
	join                *groups.Join
	items               []plan.Item
	shape               groups.Shape
	tiles, overlapTiles plan.Span
}

func (p *groupsPlan) measure(ctx context.Context, steps plan.Span) ([]float64, error) {
	found, err := p.join.Run(ctx, steps.From, steps.To)
	return found.Numbers(), err
}

func (p *groupsPlan) gather(outputs plan.Outputs) *groups.Found {
	var found groups.Found
	for _, output := range outputs[p.tiles.From:p.tiles.To] {
		found.Add(output)
	}
	return &found
}

func (p *groupsPlan) finish(_ context.Context, outputs plan.Outputs) (answer.Result, error) {
	result := p.join.Result(p.gather(outputs), p.shape, p)
	p.setOverlaps(result.Pairs, outputs)
	return result, nil
}

// Label implements groups.Items.
func (p *groupsPlan) Label(item int) string { return p.items[item].Input.Label }

// Subject implements groups.Items.
func (p *groupsPlan) Subject(item int) distance.Subject { return p.items[item].Subject(0) }

func (p *groupsPlan) maxListed() int64 { return min(p.join.MaxPairs(), int64(p.shape.MaxPairs)) }

func (p *groupsPlan) maxMembers() int64 { return min(int64(len(p.items)), 2*p.join.MaxPairs()) }

func (p *groupsPlan) excerptBytes() int64 {
	return p.maxMembers() * answer.ExcerptBytes(p.shape.ExcerptCharacters)
}

// resultBytes counts each name twice in the groups, where it may be a representative.
func (p *groupsPlan) resultBytes() int64 {
	const pairFieldBytes, memberFieldBytes = 180, 50
	names, longest := plan.NameBytes(p.items)
	members := 2*min(names, p.maxMembers()*longest) + p.maxMembers()*memberFieldBytes + p.excerptBytes()
	return p.maxListed()*(pairFieldBytes+2*longest) + members
}

// gatheringBytes covers the tiles' outputs, and the result that is made of them.
func (p *groupsPlan) gatheringBytes() int64 {
	const edgeBytes, pairBytes, itemBytes = 64, 160, 200
	return p.join.MaxEdges()*edgeBytes + p.maxListed()*pairBytes + int64(len(p.items))*itemBytes + p.excerptBytes()
}
