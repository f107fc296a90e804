package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/huge"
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

// storeContents returns the id of each entry's object, and writes those that are new. An entry without data must be there.
func (c *Change) storeContents(entries []Entry) (map[object.Digest]int64, error) {
	ids, prefixes := make(map[object.Digest]int64, len(entries)), make([]any, len(entries))
	for i := range entries {
		prefixes[i] = prefix(entries[i].Digest)
	}
	var id int64
	var digest object.Digest
	err := c.each(`SELECT id, digest FROM objects WHERE prefix IN `+among(prefixes), prefixes, []any{&id, digestColumn{&digest}}, func() error {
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
		rows = append(rows, c.lastID, prefixes[i], entry.Digest[:], entry.Size, entry.Data[:min(entry.Size, chunkBytes)])
		if entry.Size > chunkBytes {
			long = append(long, entry)
		}
	}
	if len(rows) > 0 {
		err = c.exec(`INSERT INTO objects (id, prefix, digest, size, head) VALUES `+marks(rows, 5), rows...)
	}
	for _, entry := range long {
		for start := int64(chunkBytes); start < entry.Size && err == nil; start += chunkBytes {
			err = c.exec(`INSERT INTO chunks (object_id, start, data) VALUES (?, ?, ?)`, ids[entry.Digest], start, entry.Data[start:min(entry.Size, start+chunkBytes)])
		}
	}
	return ids, err
}

// free deletes those of some objects that are no longer members of any set.
func (c *Change) free(ids []any) error {
	for batch := range slices.Chunk(ids, batchRows) {
		var size int64
		query := `DELETE FROM objects WHERE id IN ` + among(batch) + ` AND NOT EXISTS (SELECT 1 FROM members WHERE object_id = objects.id) RETURNING size`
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
	err := s.each(`SELECT id, digest, size, head FROM objects WHERE prefix IN `+among(prefixes), prefixes, columns, func() error {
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

func (s session) withChunks(id, size int64, head []byte) (data []byte, err error) {
	if data = head; head == nil || size > chunkBytes {
		data = append(huge.Make[byte](int(size))[:0], head...)
	}
	if size > chunkBytes {
		var chunk sql.RawBytes
		err = s.each(`SELECT data FROM chunks WHERE object_id = ? ORDER BY start`, []any{id}, []any{&chunk}, func() error {
			data = append(data, chunk...)
			return nil
		})
	}
	if err == nil && int64(len(data)) != size {
		err = fmt.Errorf("stored object %d has %d of its %d bytes", id, len(data), size)
	}
	return data, err
}
