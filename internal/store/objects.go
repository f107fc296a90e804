package store

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// looseSet holds the objects that were stored by themselves, each named by its digest.
const looseSet = 0

// holders are the members that hold the object of a prefix and a digest, but for those of deleted sets.
const holders = ` FROM objects JOIN members ON object_id = objects.id WHERE prefix = ? AND objects.digest = ?
	AND NOT EXISTS (SELECT 1 FROM garbage WHERE garbage.set_id = members.set_id) `

func byDigest(input object.Input) object.Input {
	input.Name, input.Label = string(input.Digest[:]), ""
	return input
}

// PutObject stores an object until DeleteObject.
func (s *Store) PutObject(ctx context.Context, input object.Input) error {
	return s.Change(ctx, func(c *Change) error {
		_, err := c.put(looseSet, Only(byDigest(input)))
		return err
	})
}

// Object finds an object that was stored by itself or is in a corpus. What only a job holds is not found.
func (s *Store) Object(ctx context.Context, digest object.Digest) (object.Input, error) {
	input := object.Input{Digest: digest}
	const query = `SELECT objects.size` + holders + `AND set_id >= 0 LIMIT 1`
	found, err := s.read(ctx).row(query, []any{prefix(digest), digest[:]}, &input.Size)
	if err == nil && !found {
		err = unknownObject(digest)
	}
	return input, err
}

// DeleteObject deletes an object that no corpus holds. A job that needs it keeps it out of sight until it ends.
func (s *Store) DeleteObject(ctx context.Context, digest object.Digest) error {
	return s.Free(ctx, func(c *Change) error {
		var corpus, name string
		const query = `SELECT (SELECT name FROM corpora WHERE corpora.id = set_id), members.name` + holders +
			`AND set_id > 0 LIMIT 1`
		held, err := c.row(query, []any{prefix(digest), digest[:]}, &corpus, &name)
		if err != nil {
			return err
		}
		if held {
			return fault.New(fault.Conflict, "object_in_use",
				"the corpus %q holds this object as %.200q; delete it there first", corpus, name)
		}
		dropped, _, err := c.drop(looseSet, ` AND name = ?`, digest[:])
		if err == nil && dropped == 0 {
			err = unknownObject(digest)
		}
		return err
	})
}

func unknownObject(digest object.Digest) error {
	return fault.New(fault.NotFound, "unknown_object",
		"there is no object %s; store it with POST /v1/objects", digest.Ref())
}
