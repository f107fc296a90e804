package store

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ncdserver/ncdserver/internal/engine/object"
)

// Selection chooses some members of a corpus, in name order.
type Selection struct {
	// After is the name that they follow, and Limit the most that are wanted.
	After string
	Limit int
	// Name must be part of a member's name, in any case, and Label all of its label. Either may be empty.
	Name, Label string
}

// Filter returns those of some members that the selection wants, up to its limit. It reuses their slice.
func (s Selection) Filter(members []object.Input) []object.Input {
	part := foldName(s.Name)
	members = slices.DeleteFunc(members, func(member object.Input) bool {
		return member.Name <= s.After ||
			s.Label != "" && member.Label != s.Label ||
			part != "" && !strings.Contains(foldName(member.Name), part)
	})
	return members[:min(len(members), s.Limit)]
}

func foldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// Page returns the selected members of a corpus.
func (s *Store) Page(ctx context.Context, name string, selection Selection) (members []object.Input, err error) {
	// Names are stored as bytes, which SQL cannot compare without regard to case, so they are filtered here in batches.
	const filteredRows = 2000
	condition, rows := ` AND name > ?`, selection.Limit
	var label []any
	if selection.Label != "" {
		condition, label = ` AND label = ?`+condition, []any{blob(selection.Label)}
	}
	if selection.Name != "" {
		rows = filteredRows
	}
	err = s.inCorpus(ctx, name, func(tx session, corpus corpusRow) error {
		for after := selection.After; len(members) < selection.Limit; {
			args := append(slices.Clip(label), blob(after), rows)
			batch, err := tx.members(corpus.id, condition+` ORDER BY name LIMIT ?`, args...)
			if err != nil || len(batch) == 0 {
				return err
			}
			after = batch[len(batch)-1].Name
			members = append(members, selection.Filter(batch)...)
		}
		return nil
	})
	return members[:min(len(members), selection.Limit)], err
}
