package handlers

import (
	"net/http"

	"github.com/ncdserver/ncdserver/internal/engine/options"
)

const defaultPage, longestPage = 100, 10_000

// withOptions reads the query string, and refuses any option that read does not ask for.
func withOptions(r *http.Request, read func(*options.Reader)) error {
	values, err := queryOptions(r)
	if err != nil {
		return err
	}
	reader := options.NewReader(values)
	read(reader)
	return reader.Err()
}

// onlyOptions refuses any option but those named.
func onlyOptions(r *http.Request, names ...string) error {
	return withOptions(r, func(reader *options.Reader) {
		for _, name := range names {
			reader.Has(name)
		}
	})
}

// page is the part of a list that a request asks for.
type page struct {
	after string
	limit int
}

func (p *page) read(r *options.Reader) {
	p.after, p.limit = r.Text("after", ""), r.Int("limit", defaultPage, 1, longestPage)
}

// cutPage takes a page from entries that follow p.after. next is empty where there are no more.
func cutPage[Entry any](p page, entries []Entry, name func(Entry) string) (taken []Entry, next string) {
	if len(entries) <= p.limit {
		return append([]Entry{}, entries...), ""
	}
	return entries[:p.limit], name(entries[p.limit-1])
}
