package compute

import (
	"fmt"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/groups"
	"github.com/ncdserver/ncdserver/internal/analysis/sketch"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

// corpusIndex is the index of a corpus's anchors. That of a stored corpus is cached, and shared between requests.
type corpusIndex struct {
	*sketch.Index
	// doubtful has the members that a warning concerns whatever they are compared with, by their places.
	doubtful map[int32]distance.Subject
	bytes    int64
}

// memberSketch is cached for each stored object, so that only the new ones are read after a corpus has changed.
type memberSketch struct {
	sketch.Sketch
	// doubt is set where a warning concerns the object.
	doubt *distance.Subject
}

func (m memberSketch) bytes() int64 {
	if m.doubt == nil {
		return m.Footprint()
	}
	return m.Footprint() + int64(cap(m.doubt.Data))
}

// searchedCorpus loads the members of a corpus as they are needed, each once.
type searchedCorpus struct {
	builder *plan.Builder
	members []object.Input
	loaded  map[int32]plan.Item
	// work names the sketches in the cache. It is empty where they are not to be kept.
	work string
}

// load returns the members at some places.
func (c *searchedCorpus) load(places []int32) ([]plan.Item, error) {
	var missing []object.Input
	for _, place := range places {
		if _, found := c.loaded[place]; !found {
			missing = append(missing, c.members[place])
		}
	}
	fresh, err := c.builder.Load(missing)
	if err != nil {
		return nil, err
	}
	items := make([]plan.Item, len(places))
	for i, place := range places {
		if _, found := c.loaded[place]; !found {
			c.loaded[place], fresh = fresh[0], fresh[1:]
		}
		items[i] = c.loaded[place]
	}
	return items, nil
}

// index returns the corpus's index.
func (c *searchedCorpus) index(settings sketch.Settings, template distance.Template) (*corpusIndex, error) {
	b := c.builder
	var cache plan.CorpusCache[*corpusIndex]
	// Uploads leave no trace, so what depends on an uploaded template is not cached.
	if len(template.Data) == 0 || template.ID != "" {
		c.work = fmt.Sprint("sketch ", groups.Version, " ", settings.PartBytes, " ", template.ID)
		cache = plan.CacheFor[*corpusIndex](b, role.Corpus, c.work)
	}
	if cached, found := cache.Get(); found {
		return cached, b.Reserve(cached.bytes)
	}
	members, err := c.sketches(settings)
	if err != nil {
		return nil, err
	}
	x, sketches := &corpusIndex{doubtful: map[int32]distance.Subject{}}, make([]sketch.Sketch, len(members))
	for place, member := range members {
		sketches[place] = member.Sketch
		if member.doubt != nil {
			subject := *member.doubt
			subject.Name = c.members[place].Name
			x.doubtful[int32(place)] = subject
			x.bytes += member.bytes()
		}
	}
	if x.Index, err = groups.BuildIndex(b, sketches); err != nil {
		return nil, err
	}
	x.bytes += sketch.IndexBytes(sketches)
	cache.Put(x, x.bytes)
	return x, nil
}

func (c *searchedCorpus) cacheFor(place int32) (cache plan.CorpusCache[memberSketch]) {
	if c.work == "" {
		return cache
	}
	return plan.CacheForObject[memberSketch](c.builder, &c.members[place], c.work)
}

func (c *searchedCorpus) sketches(settings sketch.Settings) ([]memberSketch, error) {
	b, members := c.builder, make([]memberSketch, len(c.members))
	var missing []int32
	var cachedBytes int64
	for place := range c.members {
		var found bool
		members[place], found = c.cacheFor(int32(place)).Get()
		if found {
			cachedBytes += members[place].bytes()
		} else {
			missing = append(missing, int32(place))
		}
	}
	if err := b.Reserve(cachedBytes); err != nil {
		return nil, err
	}
	items, err := c.load(missing)
	if err != nil {
		return nil, err
	}
	sketches, err := groups.SketchAll(b, settings, len(items), func(i int) []byte { return items[i].Data() })
	if err != nil {
		return nil, err
	}
	for i, place := range missing {
		member := memberSketch{Sketch: sketches[i]}
		if subject := items[i].Subject(0); subject.Doubtful() {
			member.doubt = new(subject)
		}
		members[place] = member
		c.cacheFor(place).Put(member, member.bytes())
	}
	return members, nil
}

// distinct returns the places that are in any of lists, in order.
func distinct(lists [][]int32) []int32 {
	places := slices.Concat(lists...)
	slices.Sort(places)
	return slices.Compact(places)
}
