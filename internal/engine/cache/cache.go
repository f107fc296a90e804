// Package cache keeps the most recently used values that fit in a number of bytes.
package cache

import "sync"

// entryBytes is what the cache itself spends on an entry.
const entryBytes = 200

// Cache is safe for concurrent use.
type Cache[K comparable] struct {
	capacity int64

	mutex   sync.Mutex
	entries map[K]*entry[K]
	ring    entry[K] // ring.older is the newest entry, and ring.newer the oldest
	stats   Stats
}

type entry[K comparable] struct {
	key          K
	value        any
	bytes        int64
	newer, older *entry[K]
}

// Stats counts a cache's use.
type Stats struct{ Hits, Misses, Bytes int64 }

// New returns an empty cache.
func New[K comparable](capacityBytes int64) *Cache[K] {
	c := &Cache[K]{capacity: capacityBytes, entries: map[K]*entry[K]{}}
	c.ring.newer, c.ring.older = &c.ring, &c.ring
	return c
}

// Get returns a value, or nil.
func (c *Cache[K]) Get(key K) any {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	found := c.entries[key]
	if found == nil {
		c.stats.Misses++
		return nil
	}
	c.stats.Hits++
	found.unlink()
	c.link(found)
	return found.value
}

// Put keeps a value, unless it would push out over half of the rest.
func (c *Cache[K]) Put(key K, value any, bytes int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	bytes += entryBytes
	if bytes > c.capacity/2 || c.entries[key] != nil {
		return
	}
	for c.stats.Bytes+bytes > c.capacity {
		oldest := c.ring.newer
		oldest.unlink()
		delete(c.entries, oldest.key)
		c.stats.Bytes -= oldest.bytes
	}
	added := &entry[K]{key: key, value: value, bytes: bytes}
	c.entries[key] = added
	c.link(added)
	c.stats.Bytes += bytes
}

// Stats returns the counts so far.
func (c *Cache[K]) Stats() Stats {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.stats
}

func (c *Cache[K]) link(newest *entry[K]) {
	newest.newer, newest.older = &c.ring, c.ring.older
	newest.newer.older, newest.older.newer = newest, newest
}

func (e *entry[K]) unlink() { e.newer.older, e.older.newer = e.older, e.newer }
