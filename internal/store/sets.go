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
	// KeepsOther refuses the entry where a member of its name has other content. It also leaves a member its
	// label, if the entry has none.
	KeepsOther bool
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

// putBatch finds names only through ON CONFLICT. Asked for a list of them, PostgreSQL scans the whole set, which it
// takes to be as small as it was before the import.
func (c *Change) putBatch(set int64, batch []Entry, tally *Tally) error {
	const width, labelColumn = 7, 2
	ids, err := c.storeContents(batch)
	if err != nil {
		return err
	}
	batchID, byName, rows := c.newID(), make(map[string]*Entry, len(batch)), make([]any, 0, width*len(batch))
	for i := range batch {
		entry := &batch[i]
		if byName[entry.Name] != nil {
			return doubledName(entry)
		}
		byName[entry.Name] = entry
		rows = append(rows, set, blob(entry.Name), blob(entry.Label), entry.Digest[:], entry.Size)
		rows = append(rows, ids[entry.Digest], batchID)
		tally.Stored, tally.Bytes = tally.Stored+1, tally.Bytes+entry.Size
		c.storedBytes += int64(len(entry.Name)+len(entry.Label)) + rowBytes
	}
	insert := `INSERT INTO members (set_id, name, label, digest, size, object_id, batch_id) VALUES ` +
		marks(rows, width) + ` ON CONFLICT (set_id, name) DO `
	inserted, err := c.count(insert+`NOTHING`, rows...)
	if err != nil {
		return err
	}
	if inserted == len(batch) {
		return c.checkQuota()
	}

	// This update changes nothing, and returns the members that are about to be replaced.
	const touch = `UPDATE SET size = members.size WHERE members.batch_id <> excluded.batch_id`
	keptLabels := map[string]string{}
	replaced, err := c.forget(insert+touch, rows, func(old oldMember) error {
		tally.Replaced, tally.ReplacedBytes = tally.Replaced+1, tally.ReplacedBytes+old.size
		if old.batchID > c.id {
			return doubledName(byName[old.name])
		}
		entry := byName[old.name]
		if entry.KeepsOther && entry.Label == "" {
			keptLabels[old.name] = old.label
		}
		if entry.KeepsOther && entry.Digest != old.digest {
			return fault.New(fault.Conflict, "would_replace", "%s: the corpus already has other content named %.200q; "+
				"rename the file or the item, or send replace=true", entry.Where, entry.Name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i := range batch {
		if label := keptLabels[batch[i].Name]; label != "" {
			rows[i*width+labelColumn] = blob(label)
			c.storedBytes += int64(len(label))
		}
	}
	const overwrite = `UPDATE SET label = excluded.label, digest = excluded.digest, size = excluded.size,
		object_id = excluded.object_id, batch_id = excluded.batch_id`
	if err := c.exec(insert+overwrite, rows...); err != nil {
		return err
	}
	if err := c.free(replaced); err != nil {
		return err
	}
	return c.checkQuota()
}

func doubledName(second *Entry) error {
	return fault.New(fault.Unprocessable, "doubled_name",
		"%s: the name %.200q was already used in this import; give each item its own name", second.Where, second.Name)
}

type oldMember struct {
	name, label   string
	digest        object.Digest
	size, batchID int64
}

// forget takes the members that a statement touches off the quota, and returns the ids of their objects for free.
func (c *Change) forget(statement string, args []any, see func(oldMember) error) (ids []any, err error) {
	var old oldMember
	var id int64
	columns := []any{&old.name, &old.label, digestColumn{&old.digest}, &old.size, &old.batchID, &id}
	statement += ` RETURNING name, label, digest, size, batch_id, object_id`
	err = c.each(statement, args, columns, func() error {
		ids = append(ids, id)
		c.storedBytes -= int64(len(old.name)+len(old.label)) + rowBytes
		return see(old)
	})
	return ids, err
}

// drop deletes the members of a set that meet a condition, and the objects that nothing else holds.
func (c *Change) drop(set int64, condition string, args ...any) (members, bytes int64, err error) {
	statement := `DELETE FROM members WHERE set_id = ?` + condition
	ids, err := c.forget(statement, append([]any{set}, args...), func(old oldMember) error {
		bytes += old.size
		return nil
	})
	if err != nil {
		return 0, 0, err
	}
	return int64(len(ids)), bytes, c.free(ids)
}

// eachMember takes those of a set that meet a condition, which may also order and limit them.
func (s session) eachMember(set int64, condition string, args []any, take func(object.Input) error) error {
	var member object.Input
	columns := []any{&member.Name, &member.Label, digestColumn{&member.Digest}, &member.Size}
	query := `SELECT name, label, digest, size FROM members WHERE set_id = ?` + condition
	return s.each(query, append([]any{set}, args...), columns, func() error { return take(member) })
}

func (s session) members(set int64, condition string, args ...any) (members []object.Input, err error) {
	err = s.eachMember(set, condition, args, func(member object.Input) error {
		members = append(members, member)
		return nil
	})
	return members, err
}
