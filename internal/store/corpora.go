package store

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/fault"
)

type corpusRow struct {
	api.Corpus
	id       int64
	revision string
}

// findCorpus ignores spaces around a name, unless an older corpus has them.
func (s session) findCorpus(name string) (corpus corpusRow, found bool, err error) {
	corpus.Name = name
	found, err = s.row(`SELECT id, revision, objects, bytes FROM corpora WHERE name = ?`, []any{blob(name)},
		&corpus.id, &corpus.revision, &corpus.Objects, &corpus.Bytes)
	if trimmed := strings.TrimSpace(name); err == nil && !found && trimmed != name {
		return s.findCorpus(trimmed)
	}
	return corpus, found, err
}

func (s session) withCorpus(name string, run func(corpusRow) error) error {
	corpus, found, err := s.findCorpus(name)
	if err != nil {
		return err
	}
	if !found {
		return unknownCorpus(name)
	}
	return run(corpus)
}

// inCorpus runs queries on one moment of a corpus.
func (s *Store) inCorpus(ctx context.Context, name string, run func(session, corpusRow) error) error {
	return s.snapshot(ctx, func(tx session) error {
		return tx.withCorpus(name, func(corpus corpusRow) error { return run(tx, corpus) })
	})
}

// resize records a change to a corpus. A random revision does not repeat even after a restore.
func (c *Change) resize(corpus corpusRow, moreObjects, moreBytes int64) error {
	return c.exec(`INSERT INTO corpora (id, name, revision, objects, bytes) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE
		SET revision = excluded.revision, objects = excluded.objects, bytes = excluded.bytes`,
		corpus.id, blob(corpus.Name), rand.Text(), corpus.Objects+moreObjects, corpus.Bytes+moreBytes)
}

// Put writes all the entries to a corpus, or none. It creates the corpus if need be.
func (s *Store) Put(ctx context.Context, name string, entries Entries) (Tally, error) {
	return s.Import(ctx, name, "", entries)
}

// Import is Put under an idempotency key, by which CancelImport knows it. The key may be empty.
func (s *Store) Import(ctx context.Context, name, key string, entries Entries) (tally Tally, err error) {
	err = s.Change(ctx, func(c *Change) error {
		if err := c.claimImport(key); err != nil {
			return err
		}
		corpus, found, err := c.findCorpus(name)
		if err != nil {
			return err
		}
		if !found {
			corpus.id = c.newID()
		}
		if tally, err = c.put(corpus.id, entries); err != nil {
			return err
		}
		return c.resize(corpus, tally.Stored-tally.Replaced, tally.Bytes-tally.ReplacedBytes)
	})
	return tally, err
}

// DeleteMember takes an object out of a corpus.
func (s *Store) DeleteMember(ctx context.Context, corpusName, name string) error {
	return s.Free(ctx, func(c *Change) error {
		return c.withCorpus(corpusName, func(corpus corpusRow) error {
			members, bytes, err := c.drop(corpus.id, ` AND name = ?`, blob(name))
			if err != nil {
				return err
			}
			if members == 0 {
				return unknownMember(corpusName, name)
			}
			return c.resize(corpus, -members, -bytes)
		})
	})
}

// DeleteCorpus deletes a corpus, and the objects that only it holds.
func (s *Store) DeleteCorpus(ctx context.Context, name string) error {
	return s.Free(ctx, func(c *Change) error {
		return c.withCorpus(name, func(corpus corpusRow) error {
			if err := c.exec(`DELETE FROM corpora WHERE id = ?`, corpus.id); err != nil {
				return err
			}
			return c.discard(corpus.id)
		})
	})
}

// Corpora returns those after a name, in name order and without their labels.
func (s *Store) Corpora(ctx context.Context, after string, limit int) (corpora []api.Corpus, err error) {
	var corpus api.Corpus
	query := `SELECT name, objects, bytes FROM corpora WHERE name > ? ORDER BY name LIMIT ?`
	columns := []any{&corpus.Name, &corpus.Objects, &corpus.Bytes}
	err = s.read(ctx).each(query, []any{blob(after), limit}, columns, func() error {
		corpora = append(corpora, corpus)
		return nil
	})
	return corpora, err
}

// Corpus describes a corpus, with up to maxLabels of its commonest labels.
func (s *Store) Corpus(ctx context.Context, name string, maxLabels int) (described api.Corpus, err error) {
	err = s.inCorpus(ctx, name, func(tx session, corpus corpusRow) error {
		described, described.Labels = corpus.Corpus, map[string]int64{}
		var label string
		var count int64
		query := `SELECT label, count(*) FROM members WHERE set_id = ? AND length(label) > 0
			GROUP BY label ORDER BY 2 DESC, 1 LIMIT ?`
		return tx.each(query, []any{corpus.id, maxLabels}, []any{&label, &count}, func() error {
			described.Labels[label] = count
			return nil
		})
	})
	return described, err
}

// Revision never repeats for different contents of a corpus.
func (s *Store) Revision(ctx context.Context, name string) (revision string, err error) {
	err = s.read(ctx).withCorpus(name, func(corpus corpusRow) error {
		revision = corpus.revision
		return nil
	})
	return revision, err
}

// Members returns one snapshot of a corpus, in name order. reserve is told of their memory.
func (s *Store) Members(
	ctx context.Context, name string, reserve func(bytes int64) error,
) (revision string, members []object.Input, err error) {
	err = s.inCorpus(ctx, name, func(tx session, corpus corpusRow) error {
		if err := reserve(corpus.Objects * object.InputBytes); err != nil {
			return err
		}
		revision, members = corpus.revision, make([]object.Input, 0, corpus.Objects)
		return tx.eachMember(corpus.id, ` ORDER BY name`, nil, func(member object.Input) error {
			members = append(members, member)
			return reserve(int64(len(member.Name) + len(member.Label)))
		})
	})
	return revision, members, err
}

// Member finds one member of a corpus.
func (s *Store) Member(ctx context.Context, corpusName, name string) (member object.Input, err error) {
	err = s.inCorpus(ctx, corpusName, func(tx session, corpus corpusRow) error {
		found, err := tx.members(corpus.id, ` AND name = ?`, blob(name))
		if len(found) == 1 {
			member = found[0]
		} else if err == nil {
			err = unknownMember(corpusName, name)
		}
		return err
	})
	return member, err
}

func unknownMember(corpus, name string) error {
	return fault.New(fault.NotFound, "unknown_object",
		"corpus %q has no object %.200q; list its objects to see their names", corpus, name)
}
