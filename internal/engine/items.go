package engine

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
)

// item is an input and the content that is compared.
type item struct {
	input   *object.Input
	content *prepare.Content
}

func (it item) data() []byte { return it.content.Data }

func (it item) info() api.InputInfo {
	return api.InputInfo{Name: it.input.Name, Bytes: int64(len(it.data())), SHA256: it.input.Digest.String(), Prepared: it.content.Steps}
}

func (it item) subject(compressedSize float64) distance.Subject {
	return distance.Subject{Name: it.input.Name, Bytes: len(it.data()), Size: compressedSize, Compressed: it.content.Compressed}
}

func inputWarnings(items []item) []api.Warning {
	subjects := make([]distance.Subject, len(items))
	for i, it := range items {
		subjects[i] = it.subject(0)
	}
	return distance.InputWarnings(subjects)
}

func namesOf(items []item) []string {
	names := make([]string, len(items))
	for i, it := range items {
		names[i] = it.input.Name
	}
	return names
}

// labelsOf returns nil where no item has a label.
func labelsOf(items []item) []string {
	if !slices.ContainsFunc(items, func(it item) bool { return it.input.Label != "" }) {
		return nil
	}
	labels := make([]string, len(items))
	for i, it := range items {
		labels[i] = it.input.Label
	}
	return labels
}

// load reads and prepares the inputs of each list, and returns them in one.
func (b *builder) load(lists ...[]object.Input) ([]item, error) {
	var count int
	var memory int64
	for _, inputs := range lists {
		count += len(inputs)
	}
	items := make([]item, 0, count)
	var unprepared []*item
	for _, inputs := range lists {
		for i := range inputs {
			it := item{input: &inputs[i]}
			if it.input.Lasting() {
				it.content, _ = b.engine.cache.Get(b.cacheKey(it, "")).(*prepare.Content)
			}
			items = append(items, it)
			switch {
			case it.content != nil:
				memory += int64(len(it.data()))
			case it.input.Data == nil:
				memory += it.input.Size
				fallthrough
			default:
				unprepared = append(unprepared, &items[len(items)-1])
			}
		}
	}
	if err := b.reserve(memory + int64(count)*ItemBytes); err != nil {
		return nil, err
	}
	return items, b.prepare(unprepared)
}

func (b *builder) cacheKey(it item, work string) cacheKey {
	return cacheKey{digest: it.input.Digest, prepared: b.prepared, work: work}
}

func (b *builder) prepare(items []*item) error {
	sent, err := b.dataAsSent(items)
	if err != nil {
		return err
	}
	var work time.Duration
	for _, data := range sent {
		work += readingWork(data)
	}
	limits := prepare.Limits{MaxBytes: b.engine.Limits.ObjectBytes, Reserve: b.ticket.Claim}
	var sentBytes atomic.Int64
	return b.ticket.Each(b.ctx, pool.Batch{Tasks: len(items), Work: work}, func(ctx context.Context, i int) (err error) {
		it := items[i]
		it.content = new(prepare.Content)
		if !b.prepared {
			*it.content = prepare.None(sent[i])
		} else if *it.content, err = prepare.Auto(ctx, sent[i], limits); err != nil {
			return fault.In(it.input.Name, err)
		}
		if it.input.Lasting() {
			b.engine.cache.Put(b.cacheKey(*it, ""), it.content, int64(cap(it.data())))
		} else if limit := b.engine.Limits.RequestBytes; sentBytes.Add(int64(len(it.data()))) > limit {
			return fault.New(fault.TooLarge, "unpacks_too_large", "the files unpack to over %s, which is the limit (--max-request-size); send fewer", fault.Bytes(limit))
		}
		return nil
	})
}

func (b *builder) dataAsSent(items []*item) ([][]byte, error) {
	stored := map[object.Digest][]byte{}
	for _, it := range items {
		if it.input.Data == nil {
			stored[it.input.Digest] = nil
		}
	}
	if len(stored) > 0 {
		err := b.engine.library.Read(b.ctx, slices.Collect(maps.Keys(stored)), func(digest object.Digest, data []byte) error {
			stored[digest] = data
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	sent := make([][]byte, len(items))
	for i, it := range items {
		if sent[i] = it.input.Data; sent[i] == nil {
			sent[i] = stored[it.input.Digest]
		}
	}
	return sent, nil
}

// readingWork estimates the time to prepare or split data. A few packed bytes can take seconds, so they never count as
// short work.
func readingWork(data []byte) time.Duration {
	const packedFactor = 30
	work := time.Duration(len(data)) * perByte
	if prepare.Packed(data) {
		return pool.ShortWork + work*packedFactor
	}
	return work
}
