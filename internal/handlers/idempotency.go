package handlers

import (
	"crypto/sha256"
	"net/http"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/handlers/middleware"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
)

const (
	idempotencyHeader = "Idempotency-Key"
	maxKeyBytes       = 255
)

// idempotencyKey returns a request's key, if it has one, in a form that no other token's key can have.
func idempotencyKey(r *http.Request) (string, error) {
	key, token := r.Header.Get(idempotencyHeader), middleware.CallerOf(r).TokenDigest
	if len(key) > maxKeyBytes {
		return "", fault.New(fault.Invalid, "bad_parameter",
			"%s is over %d bytes, which is the limit", idempotencyHeader, maxKeyBytes)
	}
	if key == "" || token == [sha256.Size]byte{} {
		return key, nil
	}
	scoped := sha256.Sum256(append(token[:], key...))
	return string(scoped[:]), nil
}

// importKey is idempotencyKey for an import, whose key is also its corpus's own.
func importKey(r *http.Request) (string, error) {
	key, err := idempotencyKey(r)
	if key == "" {
		return "", err
	}
	return request.Path(r, "corpus") + "/" + key, nil
}

// CancelImport answers POST /v1/corpora/{corpus}/import/cancel. A client that merely hangs up cannot know whether the
// server had the whole upload by then.
func (s *Server) CancelImport(w http.ResponseWriter, r *http.Request) {
	s.answer(w, r, nil, s.cancelImport(r))
}

func (s *Server) cancelImport(r *http.Request) error {
	if err := s.checkWritable(request.Path(r, "corpus")); err != nil {
		return err
	}
	key, err := importKey(r)
	if err != nil {
		return err
	}
	if key == "" {
		return fault.New(fault.Invalid, "bad_parameter", "send the %s that the import was sent with", idempotencyHeader)
	}
	return s.Store.CancelImport(r.Context(), key)
}
