package overlap

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/codecs/mix"
)

// Template is content that makes no passage. It is safe for concurrent use.
type Template struct{ content mix.Content }

// NewTemplate does the work on a template that is needed once. It returns nil for empty data.
func NewTemplate(ctx context.Context, data []byte) (*Template, error) {
	if len(data) == 0 {
		return nil, nil
	}
	content, err := mix.NewContent(ctx, data)
	return &Template{content}, err
}

// spansIn returns what an input has from the template. It takes only the pieces of each passage: what lies between
// them may be the answers in a form.
func (t *Template) spansIn(ctx context.Context, in *Input) (spans, error) {
	content, err := mix.NewContent(ctx, in.data)
	if err != nil {
		return nil, err
	}
	var pieces []span
	rules := rulesFor(in.sequence, min(len(in.data), len(t.content.Data())), 0)
	err = eachChain(ctx, t.content, whole(content), rules, func(c *chain) {
		if rules.accepts(c.bytes, c.bits) {
			for _, p := range c.pieces {
				pieces = append(pieces, span{p.target, p.target + p.bytes})
			}
		}
	})
	return unionOf(pieces), err
}
