package store

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/engine/object"
)

// SetLabel changes one member's label, and returns the member.
func (s *Store) SetLabel(ctx context.Context, corpusName, name, label string) (member object.Input, err error) {
	err = s.Change(ctx, func(c *Change) error {
		return c.withCorpus(corpusName, func(corpus corpusRow) error {
			found, err := c.members(corpus.id, ` AND name = ?`, blob(name))
			if err != nil {
				return err
			}
			if len(found) == 0 {
				return unknownMember(corpusName, name)
			}
			member = found[0]
			c.storedBytes += int64(len(label) - len(member.Label))
			member.Label = label
			if err := c.checkQuota(); err != nil {
				return err
			}
			const update = `UPDATE members SET label = ? WHERE set_id = ? AND name = ?`
			err = c.exec(update, blob(label), corpus.id, blob(name))
			if err != nil {
				return err
			}
			return c.resize(corpus, 0, 0)
		})
	})
	return member, err
}
