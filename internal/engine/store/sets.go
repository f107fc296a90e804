package store

import (
	"iter"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// Entry is an object on its way into a set.
type Entry struct {
	object.Input
	// Where says where in users' files it was found.
	Where string
}

// Entries yields entries, or else an error and no more.
type Entries = iter.Seq2[Entry, error]

// Only returns some inputs as entries.
func Only(inputs ...object.Input) Entries {
	return func(yield func(Entry, error) bool) {
		for _, input := range inputs {
			if !yield(Entry{Input: input}, nil) {
				return
			}
		}
	}
}

// Tally counts what was put in a set, and what that took the place of.
type Tally struct{ Stored, Bytes, Replaced, ReplacedBytes int64 }

// put writes entries under their names, which must differ.
func (c *Change) put(set int64, entries Entries) (tally Tally, err error) {
	const batchBytes = 4 << 20
	var batch []Entry
	var bytes int
	for entry, err := range entries {
		if err != nil {
			return tally, err
		}
		batch, bytes = append(batch, entry), bytes+len(entry.Data)
		if len(batch) == batchRows || bytes >= batchBytes {
			if err := c.putBatch(set, batch, &tally); err != nil {
				return tally, err
			}
			clear(batch)
			batch, bytes = batch[:0], 0
		}
	}
	if len(batch) > 0 {
		err = c.putBatch(set, batch, &tally)
	}
	return tally, err
}

func (c *Change) putBatch(set int64, batch []Entry, tally *Tally) error {
	ids, err := c.storeContents(batch)
	if err != nil {
		return err
	}
	byName := make(map[string]*Entry, len(batch))
	names, rows := make([]any, 0, len(batch)+1), make([]any, 0, 7*len(batch))
	for i := range batch {
		entry := &batch[i]
		if byName[entry.Name] != nil {
			return doubledName(entry)
		}
		byName[entry.Name], names = entry, append(names, blob(entry.Name))
		rows = append(rows, set, names[i], blob(entry.Label), entry.Digest[:], entry.Size, ids[entry.Digest], c.id)
		tally.Stored, tally.Bytes = tally.Stored+1, tally.Bytes+entry.Size
		c.storedBytes += int64(len(entry.Name)+len(entry.Label)) + rowBytes
	}
	replaced, err := c.remove(set, ` AND name IN `+among(names), names, func(old removedMember) error {
		tally.Replaced, tally.ReplacedBytes = tally.Replaced+1, tally.ReplacedBytes+old.size
		if old.changeID == c.id {
			return doubledName(byName[old.name])
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := c.exec(`INSERT INTO members (set_id, name, label, digest, size, object_id, change_id) VALUES `+marks(rows, 7), rows...); err != nil {
		return err
	}
	if err := c.free(replaced); err != nil {
		return err
	}
	return c.checkQuota()
}

func doubledName(second *Entry) error {
	return fault.New(fault.Unprocessable, "doubled_name", "%s: the name %.200q was already used in this import; give each item its own name", second.Where, second.Name)
}

type removedMember struct {
	name           string
	size, changeID int64
}

// remove deletes the members of a set that meet a condition, and returns the ids of their objects for free.
func (c *Change) remove(set int64, condition string, args []any, see func(removedMember) error) (ids []any, err error) {
	var old removedMember
	var labelBytes, id int64
	query := `DELETE FROM members WHERE set_id = ?` + condition + ` RETURNING name, length(label), size, change_id, object_id`
	err = c.each(query, append([]any{set}, args...), []any{&old.name, &labelBytes, &old.size, &old.changeID, &id}, func() error {
		ids = append(ids, id)
		c.storedBytes -= int64(len(old.name)) + labelBytes + rowBytes
		return see(old)
	})
	return ids, err
}

// drop deletes the members of a set that meet a condition, and the objects that nothing else holds.
func (c *Change) drop(set int64, condition string, args ...any) (members, bytes int64, err error) {
	ids, err := c.remove(set, condition, args, func(old removedMember) error {
		bytes += old.size
		return nil
	})
	if err != nil {
		return 0, 0, err
	}
	return int64(len(ids)), bytes, c.free(ids)
}

// empty drops all of a set, a page at a time, so that its size does not matter to memory.
func (c *Change) empty(set int64) error {
	const pageRows = 10_000
	for from := blob(""); ; {
		var to []byte
		more, err := c.row(`SELECT name FROM members WHERE set_id = ? AND name >= ? ORDER BY name LIMIT 1 OFFSET ?`, []any{set, from, pageRows}, &to)
		if err != nil {
			return err
		}
		if !more {
			_, _, err := c.drop(set, ` AND name >= ?`, from)
			return err
		}
		if _, _, err := c.drop(set, ` AND name >= ? AND name < ?`, from, to); err != nil {
			return err
		}
		from = to
	}
}

// members returns those of a set that meet a condition, which may also order and limit them.
func (s session) members(set int64, condition string, args ...any) (members []object.Input, err error) {
	var member object.Input
	columns := []any{&member.Name, &member.Label, digestColumn{&member.Digest}, &member.Size}
	err = s.each(`SELECT name, label, digest, size FROM members WHERE set_id = ?`+condition, append([]any{set}, args...), columns, func() error {
		members = append(members, member)
		return nil
	})
	return members, err
}
