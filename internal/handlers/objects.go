package handlers

import (
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/handlers/middleware"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
)

// CreateObject answers POST /v1/objects.
func (s *Server) CreateObject(w http.ResponseWriter, r *http.Request) {
	s.withTicket(w, r, func(ticket *pool.Ticket) error {
		if _, err := request.Options(r); err != nil {
			return err
		}
		input, err := s.readObject(r, ticket)
		if err != nil {
			return err
		}
		if err := s.Store.PutObject(r.Context(), input); err != nil {
			return err
		}
		w.Header().Set("Location", middleware.PrefixOf(r)+"/v1/objects/"+input.Digest.String())
		writeJSON(w, http.StatusCreated, api.StoredObject{Ref: input.Digest.Ref(), Bytes: input.Size})
		return nil
	})
}

// readObject takes the whole body for an object, unless it is a form, whose wrapping nobody means to store.
func (s *Server) readObject(r *http.Request, ticket *pool.Ticket) (object.Input, error) {
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType == "multipart/form-data" {
		return object.Input{}, fault.New(fault.Unsupported, "unsupported_type",
			"here the body itself is the object; "+
				"send it with curl --data-binary @FILE or -T FILE, or send the form to a corpus's /import")
	}
	limit := s.Engine.Limits.ObjectBytes
	body, err := request.NewBody(r, ticket, limit, s.Engine.CheckObjectSize("the body", limit+1))
	if err != nil {
		return object.Input{}, err
	}
	data, err := body.ReadAll(body, limit)
	if err != nil {
		return object.Input{}, err
	}
	return engine.Hashed(r.Context(), ticket, data)
}

// GetObject answers GET /v1/objects/{sha256}.
func (s *Server) GetObject(w http.ResponseWriter, r *http.Request) {
	sha256 := request.Path(r, "sha256")
	s.serveContent(w, r, object.RefPrefix+strings.TrimPrefix(sha256, object.RefPrefix))
}

// serveContent answers with the object that a reference names.
func (s *Server) serveContent(w http.ResponseWriter, r *http.Request, ref string) {
	s.withTicket(w, r, func(ticket *pool.Ticket) error {
		data, err := s.Engine.Content(r.Context(), ticket, ref)
		if err != nil {
			return err
		}
		writeContent(w, data)
		return nil
	})
}

// writeContent answers with a user's bytes, in a way that no browser shows or runs.
func writeContent(w http.ResponseWriter, data []byte) {
	header := w.Header()
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Disposition", "attachment")
	header.Set("Content-Security-Policy", middleware.StrictPolicy+"; sandbox")
	header.Set("Content-Length", strconv.Itoa(len(data)))
	_, _ = w.Write(data) // a client that has gone cannot be told
}

// DeleteObject answers DELETE /v1/objects/{sha256}.
func (s *Server) DeleteObject(w http.ResponseWriter, r *http.Request) {
	sha256 := request.Path(r, "sha256")
	digest, err := object.ParseDigest(strings.TrimPrefix(sha256, object.RefPrefix))
	if err == nil {
		err = s.Store.DeleteObject(r.Context(), digest)
	}
	s.answer(w, r, nil, err)
}
