package handlers

import (
	"io"
	"net/http"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/store"
)

// excerptedBytes bounds what one page reads for its excerpts, beside its first member.
const excerptedBytes = 32 << 20

// longestExcerpt is in characters.
const longestExcerpt = 10_000

var (
	nameFilter    = options.Text{Name: "name", Help: "Lists only those with this in their name, in any case."}
	labelFilter   = options.Text{Name: "label", Help: "Lists only those with this label."}
	excerptOption = options.Int{Name: "excerpt", Max: longestExcerpt, Help: "How many characters of each text to give."}
)

// ListMembers answers GET /v1/corpora/{corpus}/objects.
func (s *Server) ListMembers(w http.ResponseWriter, r *http.Request) {
	s.withTicket(w, r, func(ticket *pool.Ticket) error {
		p, set, err := readPage(r, nameFilter, labelFilter, excerptOption)
		if err != nil {
			return err
		}
		corpus, characters := request.Path(r, "corpus"), excerptOption.Get(set)
		members, err := s.Catalog.Page(r.Context(), corpus, store.Selection{
			After: p.after, Limit: p.limit + 1, Name: nameFilter.Get(set), Label: labelFilter.Get(set),
		})
		if err != nil {
			return err
		}
		members, next := cutPage(p, members, func(member object.Input) string { return member.Name })
		list := api.MemberPage{Objects: make([]api.Member, len(members)), Next: next}
		for i, member := range members {
			list.Objects[i] = describeMember(member)
			if member.Mounted {
				list.Objects[i].Ref = corpus + "/" + member.Name
			}
		}
		if characters > 0 {
			if err := s.addExcerpts(r, ticket, list.Objects, members, characters); err != nil {
				return err
			}
		}
		writeJSON(w, http.StatusOK, list)
		return nil
	})
}

func (s *Server) addExcerpts(
	r *http.Request, ticket *pool.Ticket, listed []api.Member, members []object.Input, characters int,
) error {
	const copies = 4 // the text, and its JSON with escapes in a buffer that doubles
	if err := ticket.Reserve(r.Context(), copies*int64(len(members))*answer.ExcerptBytes(characters)); err != nil {
		return err
	}
	var read int64
	for i, member := range members {
		if i > 0 {
			if read+member.Size > excerptedBytes {
				continue
			}
			read += member.Size
		}
		var err error
		listed[i].Excerpt, err = s.Engine.Excerpt(r.Context(), request.Path(r, "corpus"), member, characters)
		if err != nil {
			return err
		}
	}
	return nil
}

// GetMemberExcerpt answers GET /v1/corpora/{corpus}/excerpts/{name}.
func (s *Server) GetMemberExcerpt(w http.ResponseWriter, r *http.Request) {
	corpus, name := request.Path(r, "corpus"), request.Path(r, "name")
	s.withTicket(w, r, func(*pool.Ticket) error {
		if _, err := request.Options(r); err != nil {
			return err
		}
		member, err := s.Catalog.Member(r.Context(), corpus, name)
		if err != nil {
			return err
		}
		excerpt, err := s.Engine.Excerpt(r.Context(), corpus, member, longestExcerpt)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, excerpt) // a client that has gone cannot be told
		return nil
	})
}
