package compute

import (
	"context"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/groups"
	"github.com/ncdserver/ncdserver/internal/analysis/overlap"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/options"
)

var overlapOption = options.Bool{
	Name: "overlap", Help: "Add to each pair how much of each item lies in the other, and the identity of that.",
}

// maxOverlapTiles is few, since every worker that takes one reads all the pairs that were found.
const maxOverlapTiles = 64

// addOverlapTiles adds a stage that puts out three figures for each listed pair, in their order. How many pairs there
// are is not known yet, so it plans for one for each item.
func (p *groupsPlan) addOverlapTiles(b *plan.Builder) error {
	b.EndStage()
	b.DependsOn("overlap " + overlap.Version)
	template, longest := p.join.Measure.Template.Data, 0
	for _, content := range p.join.Contents {
		longest = max(longest, len(content))
	}
	typical := meanSize(b.Inputs(manyItems.Role))
	pairSeconds := overlap.Cost(typical+len(template), typical).Time.Seconds()
	planned := pairSeconds * float64(min(p.maxListed(), int64(len(p.items))))
	if err := b.Admit(planned); err != nil {
		return err
	}
	listed := plan.Once(func(_ context.Context, earlier plan.Outputs) ([]groups.Edge, error) {
		edges, _ := p.join.Listed(p.gather(earlier), p.shape.MaxPairs)
		if err := b.TryReserve(int64(min(2*len(edges), len(p.items))) * plan.ItemBytes); err != nil {
			return nil, err
		}
		return edges, b.Admit(max(pairSeconds*float64(len(edges))-planned, 0))
	})
	finder := newOverlapFinder(p.items, template)
	tiles := min(int(planned/plan.ShortestTile.Seconds())+1, maxOverlapTiles)
	p.overlapTiles = plan.Span{From: b.NextTile(), To: b.NextTile() + tiles}
	for piece := range tiles {
		b.Add(plan.Tile{
			Work: plan.Duration(planned / float64(tiles)), ReadsEarlier: true,
			ScratchBytes: overlap.Cost(longest+len(template), longest).ScratchBytes,
			Run: func(ctx context.Context, earlier plan.Outputs) ([]float64, error) {
				edges, err := listed(ctx, earlier)
				if err != nil {
					return nil, err
				}
				own := plan.Span{To: len(edges)}.Piece(piece, tiles)
				return overlapsOf(ctx, finder, edges[own.From:own.To])
			},
		})
	}
	return nil
}

func overlapsOf(ctx context.Context, finder *overlapFinder, edges []groups.Edge) ([]float64, error) {
	figures := make([]float64, 0, 3*len(edges))
	for _, edge := range edges {
		shared, err := finder.find(ctx, int(edge.X), int(edge.Y), 0)
		if err != nil {
			return nil, err
		}
		figures = append(figures, shared.XInY, shared.YInX, shared.Identity)
	}
	return figures, nil
}

// setOverlaps gives the pairs the figures of the overlap tiles, if there are any.
func (p *groupsPlan) setOverlaps(pairs []groups.Pair, outputs plan.Outputs) {
	figures := slices.Concat(outputs[p.overlapTiles.From:p.overlapTiles.To]...)
	for i := range len(figures) / 3 {
		pairs[i].XInY, pairs[i].YInX, pairs[i].Identity = &figures[3*i], &figures[3*i+1], &figures[3*i+2]
	}
}
