package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/ncdserver/ncdserver/internal/engine/object"
)

const chunkBytes = 1 << 20

func prefix(digest object.Digest) int64 { return int64(binary.BigEndian.Uint64(digest[:])) }

// digestColumn scans into a digest.
type digestColumn struct{ *object.Digest }

func (c digestColumn) Scan(value any) error {
	raw, _ := value.([]byte)
	if copy(c.Digest[:], raw) != len(c.Digest) {
		return fmt.Errorf("a stored digest has %d bytes", len(raw))
	}
	return nil
}

// storeContents returns the id of each entry's object, and writes those that are new. An entry without data must be
// stored already.
func (c *Change) storeContents(entries []Entry) (map[object.Digest]int64, error) {
	ids, prefixes := make(map[object.Digest]int64, len(entries)), make([]any, len(entries))
	for i := range entries {
		prefixes[i] = prefix(entries[i].Digest)
	}
	var id int64
	var digest object.Digest
	query := `SELECT id, digest FROM objects WHERE prefix IN ` + among(prefixes)
	err := c.each(query, prefixes, []any{&id, digestColumn{&digest}}, func() error {
		ids[digest] = id
		return nil
	})
	if err != nil {
		return nil, err
	}
	var rows []any
	var long []*Entry
	for i := range entries {
		entry := &entries[i]
		if ids[entry.Digest] != 0 {
			continue
		}
		if entry.Data == nil {
			return nil, errGone
		}
		ids[entry.Digest] = c.newID()
		c.storedBytes += entry.Size + rowBytes
		head := entry.Data[:min(entry.Size, chunkBytes)]
		rows = append(rows, c.lastID, prefixes[i], entry.Digest[:], entry.Size, head)
		if entry.Size > chunkBytes {
			long = append(long, entry)
		}
	}
	if len(rows) == 0 {
		return ids, nil
	}
	err = c.exec(`INSERT INTO objects (id, prefix, digest, size, head) VALUES `+marks(rows, 5), rows...)
	if err != nil {
		return nil, err
	}
	for _, entry := range long {
		if err := c.storeChunks(ids[entry.Digest], entry.Data); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// storeChunks writes what follows an object's head.
func (c *Change) storeChunks(id int64, data []byte) error {
	for start := chunkBytes; start < len(data); start += chunkBytes {
		chunk := data[start:min(len(data), start+chunkBytes)]
		if err := c.exec(`INSERT INTO chunks (object_id, start, data) VALUES (?, ?, ?)`, id, start, chunk); err != nil {
			return err
		}
	}
	return nil
}

// free deletes those of some objects that are no longer members of any set.
func (c *Change) free(ids []any) error {
	for batch := range slices.Chunk(ids, batchRows) {
		var size int64
		query := `DELETE FROM objects WHERE id IN ` + among(batch) +
			` AND NOT EXISTS (SELECT 1 FROM members WHERE object_id = objects.id) RETURNING size`
		err := c.each(query, batch, []any{&size}, func() error {
			c.storedBytes -= size + rowBytes
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Read hands over the content of each object, in any order. take must be quick.
func (s *Store) Read(ctx context.Context, digests []object.Digest, take func(object.Digest, []byte) error) error {
	return s.snapshot(ctx, func(tx session) error {
		for batch := range slices.Chunk(digests, batchRows) {
			if err := tx.readBatch(batch, take); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s session) readBatch(digests []object.Digest, take func(object.Digest, []byte) error) error {
	type stored struct {
		id, size int64
		data     []byte
	}
	found, prefixes := make(map[object.Digest]stored, len(digests)), make([]any, len(digests))
	for i, digest := range digests {
		prefixes[i] = prefix(digest)
	}
	var row stored
	var digest object.Digest
	columns := []any{&row.id, digestColumn{&digest}, &row.size, &row.data}
	query := `SELECT id, digest, size, head FROM objects WHERE prefix IN ` + among(prefixes)
	err := s.each(query, prefixes, columns, func() error {
		found[digest] = row
		return nil
	})
	if err != nil {
		return err
	}
	for _, digest := range digests {
		row, ok := found[digest]
		if !ok {
			return errGone
		}
		data, err := s.withChunks(row.id, row.size, row.data)
		if err != nil {
			return err
		}
		if err := take(digest, data); err != nil {
			return err
		}
	}
	return nil
}

// withChunks returns an object's content, given its head.
func (s session) withChunks(id, size int64, head []byte) ([]byte, error) {
	data := head
	if head == nil || size > chunkBytes { // an empty object's content is not nil either
		data = append(make([]byte, 0, size), head...)
	}
	if size > chunkBytes {
		var chunk sql.RawBytes
		const query = `SELECT data FROM chunks WHERE object_id = ? ORDER BY start`
		err := s.each(query, []any{id}, []any{&chunk}, func() error {
			data = append(data, chunk...)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if int64(len(data)) != size {
		return nil, fmt.Errorf("stored object %d has %d of its %d bytes", id, len(data), size)
	}
	return data, nil
}
