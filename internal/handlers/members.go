package handlers

import (
	"context"
	"net/http"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/store"
)

func describeMember(input object.Input) api.Member {
	return api.Member{Name: input.Name, Label: input.Label, Ref: input.Digest.Ref(), Bytes: input.Size}
}

// ListMembers answers GET /v1/corpora/{corpus}/objects.
func (s *Server) ListMembers(w http.ResponseWriter, r *http.Request) {
	corpus := request.Path(r, "corpus")
	var list api.MemberPage
	p, _, err := readPage(r)
	if err == nil {
		list.Objects, err = s.membersFrom(r.Context(), corpus, p)
		list.Objects, list.Next = cutPage(p, list.Objects, func(member api.Member) string { return member.Name })
	}
	s.answer(w, r, list, err)
}

// membersFrom returns over a page of a corpus, if it has so many. A mounted file's reference is by its name.
func (s *Server) membersFrom(ctx context.Context, corpus string, p page) (members []api.Member, err error) {
	if folder := s.Engine.Mounts[corpus]; folder != nil {
		files, err := folder.List()
		for _, file := range files {
			if file.Name > p.after {
				members = append(members, api.Member{Name: file.Name, Label: file.Label, Ref: corpus + "/" + file.Name, Bytes: file.Size})
			}
		}
		return members, err
	}
	stored, err := s.Store.Page(ctx, corpus, p.after, p.limit+1)
	for _, input := range stored {
		members = append(members, describeMember(input))
	}
	return members, err
}

// PutMember answers PUT /v1/corpora/{corpus}/objects/{name}.
func (s *Server) PutMember(w http.ResponseWriter, r *http.Request) {
	corpus, name := request.Path(r, "corpus"), request.Path(r, "name")
	s.withTicket(w, r, func(ticket *pool.Ticket) error {
		set, err := request.Options(r, labelOption)
		if err != nil {
			return err
		}
		label := labelOption.Get(set)
		if err := s.checkWritable(corpus); err != nil {
			return err
		}
		if err := checkMember(name, label); err != nil {
			return err
		}
		input, err := s.readObject(r, ticket)
		if err != nil {
			return err
		}
		input.Name, input.Label = name, label
		tally, err := s.Store.Put(r.Context(), corpus, store.Only(input))
		if err != nil {
			return err
		}
		status := http.StatusCreated
		if tally.Replaced > 0 {
			status = http.StatusOK
		}
		writeJSON(w, status, describeMember(input))
		return nil
	})
}

// GetMember answers GET /v1/corpora/{corpus}/objects/{name}.
func (s *Server) GetMember(w http.ResponseWriter, r *http.Request) {
	corpus, name := request.Path(r, "corpus"), request.Path(r, "name")
	if strings.Contains(corpus, "/") { // which would move the line between the corpus and the name
		s.fail(w, r, checkCorpusName(corpus))
		return
	}
	s.serveContent(w, r, corpus+"/"+name)
}

// DeleteMember answers DELETE /v1/corpora/{corpus}/objects/{name}.
func (s *Server) DeleteMember(w http.ResponseWriter, r *http.Request) {
	corpus, name := request.Path(r, "corpus"), request.Path(r, "name")
	err := s.checkWritable(corpus)
	if err == nil {
		err = s.Store.DeleteMember(r.Context(), corpus, name)
	}
	s.answer(w, r, nil, err)
}
