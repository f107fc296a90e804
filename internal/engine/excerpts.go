package engine

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Excerpt returns the start of a corpus's member as it is compared by default. It is empty where that is no text, or
// where the member cannot be prepared.
func (e *Engine) Excerpt(ctx context.Context, corpus string, member object.Input, characters int) (string, error) {
	excerpt, err := e.excerpt(ctx, corpus, member, characters)
	switch fault.KindOf(err) {
	case fault.Unprocessable, fault.TooLarge, fault.Unsupported, fault.NotFound, fault.Conflict:
		return "", nil
	default:
		return excerpt, err
	}
}

func (e *Engine) excerpt(ctx context.Context, corpus string, member object.Input, characters int) (string, error) {
	defaults, err := options.Parse(nil, plan.PreparationOptions...)
	if err != nil {
		return "", err
	}
	if member.Mounted { // which is listed without its digest
		if member, err = e.store.Member(ctx, corpus, member.Name); err != nil {
			return "", err
		}
	}
	ticket := e.Pool.Ticket()
	defer ticket.Close()
	var excerpt string
	_, err = e.host.Build(ctx, ticket, plan.Task{Options: defaults}, func(b *plan.Builder) (plan.Finisher, error) {
		items, err := b.Load([]object.Input{member})
		if err == nil {
			excerpt = answer.Excerpt(items[0].Data(), characters)
		}
		return plan.Finisher{}, err
	}, true)
	return excerpt, err
}
