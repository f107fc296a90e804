package handlers

import (
	"net/http"

	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/options"
)

var (
	afterOption = options.Text{Name: "after", Help: "The `next` of the page before."}
	limitOption = options.Int{Name: "limit", Default: 100, Min: 1, Max: 10_000, Help: "The most entries on a page."}
)

// page is the part of a list that a request asks for.
type page struct {
	after string
	limit int
}

// readPage parses the query string, which may have other options too.
func readPage(r *http.Request, others ...options.Option) (page, options.Set, error) {
	set, err := request.Options(r, append(options.List{afterOption, limitOption}, others...)...)
	return page{after: afterOption.Get(set), limit: limitOption.Get(set)}, set, err
}

// cutPage takes a page from entries that follow p.after. next is empty where there are no more.
func cutPage[Entry any](p page, entries []Entry, name func(Entry) string) (taken []Entry, next string) {
	if len(entries) <= p.limit {
		return append([]Entry{}, entries...), ""
	}
	return entries[:p.limit], name(entries[p.limit-1])
}
