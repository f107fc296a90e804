package handlers

import (
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/store"
)

func describeMember(input object.Input) api.Member {
	return api.Member{Name: input.Name, Label: input.Label, Ref: input.Digest.Ref(), Bytes: input.Size}
}

var errEmptyBody = fault.New(fault.Invalid, "empty_body",
	"the body is empty, and a PUT stores its body as the content; send the content, or use PATCH to change the label")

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
		// An empty body is more often a try to change the label, or a forgotten file, than an empty object.
		if input.Size == 0 && label != "" {
			return errEmptyBody
		}
		entry := store.Entry{Input: input, KeepsOther: input.Size == 0}
		tally, err := s.Store.Put(r.Context(), corpus, func(yield func(store.Entry, error) bool) { yield(entry, nil) })
		if entry.KeepsOther && fault.KindOf(err) == fault.Conflict {
			return errEmptyBody
		}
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

// PatchMember answers PATCH /v1/corpora/{corpus}/objects/{name}.
func (s *Server) PatchMember(w http.ResponseWriter, r *http.Request) {
	corpus, name := request.Path(r, "corpus"), request.Path(r, "name")
	s.withTicket(w, r, func(ticket *pool.Ticket) error {
		if err := s.checkWritable(corpus); err != nil {
			return err
		}
		label, err := readNewLabel(r, ticket)
		if err != nil {
			return err
		}
		if err := checkMember(name, label); err != nil {
			return err
		}
		member, err := s.Store.SetLabel(r.Context(), corpus, name, label)
		if err != nil {
			return err
		}
		writeJSON(w, http.StatusOK, describeMember(member))
		return nil
	})
}

// readNewLabel takes the label from the query or from a JSON body. An empty one takes the member's label away.
func readNewLabel(r *http.Request, ticket *pool.Ticket) (string, error) {
	const maxBodyBytes = 64 << 10
	set, err := request.Options(r, labelOption)
	if err != nil {
		return "", err
	}
	tooLarge := fault.New(fault.TooLarge, "request_too_large", "the body is over %s, and should hold only a label",
		fault.Bytes(maxBodyBytes))
	body, err := request.NewBody(r, ticket, maxBodyBytes, tooLarge)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(body)
	if err != nil {
		return "", err
	}
	values := maps.Clone(set.Sent())
	if len(text) > 0 {
		var change api.LabelChange
		if err := json.Unmarshal(text, &change, json.RejectUnknownMembers(true)); err != nil {
			return "", fault.New(fault.Invalid, "bad_json", `the body is not as in {"label": "sport"}: %.200v`, err)
		}
		if change.Label != nil {
			if err := values.Add(labelOption.Name, *change.Label); err != nil {
				return "", err
			}
		}
	}
	label, given := values[labelOption.Name]
	if !given {
		return "", fault.New(fault.Invalid, "missing_input", "a PATCH changes the label, and none is given")
	}
	return label, nil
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
