// Package codecs is the table of compressors, and finds one by the name that a user gives.
package codecs

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// Default names the codec that is used where a request names none.
const Default = "mix"

// Entry is one codec at one level.
type Entry struct {
	// Name is NAME:NUMBER, or NAME where the family has no levels.
	Name   string
	Family codec.Family
	Level  int
	// Reach is as in codec.Family, and 0 where it has no bound.
	Reach int64
	Codec codec.Codec
}

// All returns every level of every codec, in the table's order and from fast to best.
var All = sync.OnceValue(func() []Entry {
	var entries []Entry
	for _, family := range families {
		for level := min(1, family.Levels); level <= family.Levels; level++ {
			entry := Entry{Name: family.Name, Family: family, Level: level, Codec: family.New(level)}
			if level > 0 {
				entry.Name += ":" + strconv.Itoa(level)
			}
			if family.Reach != nil {
				entry.Reach = family.Reach(level)
			}
			entries = append(entries, entry)
		}
	}
	return entries
})

// Lookup finds NAME or NAME:LEVEL, where a level is a number, "fast" or "best".
func Lookup(spec string) (Entry, error) {
	name, word, _ := strings.Cut(strings.ToLower(strings.TrimSpace(spec)), ":")
	first := slices.IndexFunc(All(), func(e Entry) bool { return e.Family.Name == name })
	if first < 0 {
		return Entry{}, fault.New(fault.Invalid, "unknown_codec",
			"there is no codec %q; use one of %s", name, familyNames())
	}
	levels := All()[first].Family.Levels
	number, err := strconv.Atoi(word)
	switch {
	case word == "" || word == "best":
		return All()[first+max(levels-1, 0)], nil
	case word == "fast":
		return All()[first], nil
	case levels == 0:
		return Entry{}, fault.New(fault.Invalid, "unknown_level", "%s has no levels; send codec=%s", name, name)
	case err != nil || number < 1 || number > levels:
		return Entry{}, fault.New(fault.Invalid, "unknown_level",
			"%s has no level %q; use 1 to %d, fast or best", name, word, levels)
	}
	return All()[first+number-1], nil
}

func familyNames() string {
	names := make([]string, len(families))
	for i, family := range families {
		names[i] = family.Name
	}
	return strings.Join(names, ", ")
}
