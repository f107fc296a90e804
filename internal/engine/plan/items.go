package plan

import (
	"slices"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
)

// Item is an input and the content that is compared.
type Item struct {
	Input   *object.Input
	Content *prepare.Content
}

// Data returns the content's bytes.
func (it Item) Data() []byte { return it.Content.Data }

// Info describes the item for a result.
func (it Item) Info() distance.InputInfo {
	return distance.InputInfo{
		Name: it.Input.Name, Bytes: int64(len(it.Data())), SHA256: it.Input.Digest.String(), Prepared: it.Content.Steps,
		Description: it.Description(),
	}
}

// Description returns what the header of a single sequence says after its first word.
func (it Item) Description() string {
	if it.Content == nil || len(it.Content.Records) != 1 {
		return ""
	}
	return it.Content.Records[0].Description
}

// Subject returns what the warnings need to know of the item.
func (it Item) Subject(compressedSize float64) distance.Subject {
	return distance.Subject{
		Name: it.Input.Name, Data: it.Data(), Bytes: len(it.Data()), Size: compressedSize,
		Compressed: it.Content.Compressed,
		Doubts:     it.Content.Doubts,
	}
}

// InputWarnings returns the warnings that hold under any codec.
func InputWarnings(items []Item) []answer.Warning {
	subjects := make([]distance.Subject, len(items))
	for i, it := range items {
		subjects[i] = it.Subject(0)
	}
	return distance.InputWarnings(subjects)
}

// Names returns the items' names.
func Names(items []Item) []string {
	names := make([]string, len(items))
	for i, it := range items {
		names[i] = it.Input.Name
	}
	return names
}

// Labels returns the items' labels, or nil where none has one.
func Labels(items []Item) []string {
	return unlessAllEmpty(items, func(it Item) string { return it.Input.Label })
}

// Descriptions returns the items' descriptions, or nil where none has one.
func Descriptions(items []Item) []string { return unlessAllEmpty(items, Item.Description) }

func unlessAllEmpty(items []Item, text func(Item) string) []string {
	if !slices.ContainsFunc(items, func(it Item) bool { return text(it) != "" }) {
		return nil
	}
	texts := make([]string, len(items))
	for i, it := range items {
		texts[i] = text(it)
	}
	return texts
}

// NameBytes returns the size in JSON of the items' names, labels and descriptions: of all, and of the item that has
// the longest.
func NameBytes(items []Item) (total, longest int64) {
	for _, it := range items {
		bytes := TextBytes(it.Input.Name) + TextBytes(it.Input.Label) + TextBytes(it.Description())
		total += bytes
		longest = max(longest, bytes)
	}
	return total, longest
}

// TextBytes bounds the size of a string in JSON, with its quotes and a comma.
func TextBytes(text string) int64 {
	bytes := int64(len(text) + len(`"",`))
	for _, c := range text {
		switch {
		case c < ' ':
			bytes += int64(len(`\u0000`) - 1)
		case c == '"' || c == '\\' || c == utf8.RuneError:
			bytes += 2
		}
	}
	return bytes
}
