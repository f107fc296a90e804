package plan

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
	"github.com/ncdserver/ncdserver/internal/prefetch"
)

// ItemBytes is about the memory that a request spends on an input beside its data and its name.
const ItemBytes = 500

// Load reads and prepares the inputs of each list, and returns them in one.
func (b *Builder) Load(lists ...[]object.Input) ([]Item, error) {
	count := 0
	for _, inputs := range lists {
		count += len(inputs)
	}
	if err := b.Reserve(int64(count) * ItemBytes); err != nil {
		return nil, err
	}
	items := make([]Item, 0, count)
	var unprepared []*Item
	var memory int64
	for _, inputs := range lists {
		for i := range inputs {
			items = append(items, Item{Input: &inputs[i]})
			it := &items[len(items)-1]
			if it.Input.Lasting() {
				it.Content, _ = b.host.Cache.Get(b.contentKey(it.Input)).(*prepare.Content)
			}
			if it.Content != nil {
				memory += int64(len(it.Data()))
				continue
			}
			if it.Input.Data == nil {
				memory += it.Input.Size
			}
			unprepared = append(unprepared, it)
		}
	}
	nameBytes, longestName := NameBytes(items)
	if err := b.ReserveNames(count, nameBytes, longestName); err != nil {
		return nil, err
	}
	if err := b.Reserve(memory); err != nil {
		return nil, err
	}
	return items, b.prepare(unprepared)
}

// ReserveNames counts the memory that a result and its formats spend on copies of some items' names, whose sizes are
// as NameBytes gives them. Load does so for the items that it loads.
func (b *Builder) ReserveNames(items int, totalBytes, longestBytes int64) error {
	// ItemBytes covers a name of shortNameBytes. A tree as NEXUS makes the most copies.
	const shortNameBytes, copies = 32, 8
	b.longestName = max(b.longestName, longestBytes)
	return b.Reserve(copies * max(totalBytes-int64(items)*shortNameBytes, 0))
}

func (b *Builder) contentKey(input *object.Input) CacheKey {
	return CacheKey{Digest: input.Digest, Preparation: b.Preparation.ForFile(input.Name), Work: "content"}
}

func (b *Builder) prepare(items []*Item) error {
	sent, err := b.dataAsSent(items)
	if err != nil {
		return err
	}
	var work time.Duration
	for i, data := range sent {
		prefetch.Ahead(sent, i)
		work += preparationWork(b.Preparation, data)
	}
	limits := prepare.Limits{MaxBytes: b.host.Limits.ObjectBytes, Reserve: b.TryReserve}
	var uploadedBytes atomic.Int64
	return b.plan.ticket.Each(b.ctx, pool.Batch{Tasks: len(items), Work: work}, func(ctx context.Context, i int) error {
		prefetch.Ahead(sent, i)
		it := items[i]
		content, err := b.Preparation.Prepare(ctx, it.Input.Name, sent[i], limits)
		if err != nil {
			return fault.In(it.Input.Name, err)
		}
		it.Content = &content
		if it.Input.Lasting() {
			b.host.Cache.Put(b.contentKey(it.Input), it.Content, content.MemoryBytes())
			return nil
		}
		if limit := b.host.Limits.RequestBytes; uploadedBytes.Add(int64(len(content.Data))) > limit {
			return fault.RequestSize.Fault(fault.TooLarge, "unpacks_too_large",
				"the files unpack to over %s, which is the limit; send fewer", fault.Bytes(limit))
		}
		return nil
	})
}

func (b *Builder) dataAsSent(items []*Item) ([][]byte, error) {
	// Neighbours in a corpus were mostly stored together, so they are read in their order.
	var digests []object.Digest
	for _, it := range items {
		if it.Input.Data == nil {
			digests = append(digests, it.Input.Digest)
		}
	}
	stored := make(map[object.Digest][]byte, len(digests))
	digests = slices.DeleteFunc(digests, func(digest object.Digest) bool {
		_, repeated := stored[digest]
		stored[digest] = nil
		return repeated
	})
	if len(digests) > 0 {
		err := b.host.Read(b.ctx, digests, func(digest object.Digest, data []byte) error {
			stored[digest] = data
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	sent := make([][]byte, len(items))
	for i, it := range items {
		sent[i] = it.Input.Data
		if sent[i] == nil {
			sent[i] = stored[it.Input.Digest]
		}
	}
	return sent, nil
}
