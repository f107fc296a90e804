package handlers

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// statusHungUp appears only in logs and metrics, since nobody is left to read it.
const statusHungUp = 499

// ErrStopping is the cause with which to cancel requests that outlast a shutdown.
var ErrStopping = fault.New(fault.Unavailable, "shutting_down", "the server is shutting down; send this again shortly")

var statuses = map[fault.Kind]int{
	fault.Invalid:       http.StatusBadRequest,
	fault.Unprocessable: http.StatusUnprocessableEntity,
	fault.Unauthorized:  http.StatusUnauthorized,
	fault.Forbidden:     http.StatusForbidden,
	fault.NotFound:      http.StatusNotFound,
	fault.Conflict:      http.StatusConflict,
	fault.TooLarge:      http.StatusRequestEntityTooLarge,
	fault.Unsupported:   http.StatusUnsupportedMediaType,
	fault.TimedOut:      http.StatusRequestTimeout,
	fault.Busy:          http.StatusTooManyRequests,
	fault.Unavailable:   http.StatusServiceUnavailable,
	fault.StorageFull:   http.StatusInsufficientStorage,
}

// fail answers with a problem. An error that is not a fault goes to the log, and only its request id to the client.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(err, context.Canceled) && r.Context().Err() != nil {
		err = context.Cause(r.Context())
	}
	found, isFault := errors.AsType[*fault.Error](err)
	switch {
	case isFault:
		if err.Error() != found.Detail { // there is a cause behind it that users may not see
			s.Logger.Error("request refused", "request_id", w.Header().Get(requestIDHeader), "error", err)
		}
		writeProblem(w, statuses[found.Kind], found.Code, found.Detail)
	case r.Context().Err() != nil:
		writeProblem(w, statusHungUp, "hung_up", "the client closed the connection")
	default:
		s.Logger.Error("request failed", "request_id", w.Header().Get(requestIDHeader), "error", err)
		writeProblem(w, http.StatusInternalServerError, "internal_error", "the server failed on this request; its log has the cause under this request_id")
	}
}

func writeProblem(w http.ResponseWriter, status int, code, detail string) {
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	writeBody(w, status, "application/problem+json", api.Problem{
		Type: "about:blank", Title: http.StatusText(status), Status: status, Code: code, Detail: detail, RequestID: w.Header().Get(requestIDHeader),
	})
}

// answer writes a small value, or else the error. A nil value is no content.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, value any, err error) {
	switch {
	case err != nil:
		s.fail(w, r, err)
	case value == nil:
		w.WriteHeader(http.StatusNoContent)
	default:
		writeJSON(w, http.StatusOK, value)
	}
}

// writeJSON answers with a small value of package api.
func writeJSON(w http.ResponseWriter, status int, value any) {
	writeBody(w, status, "application/json", value)
}

func writeBody(w http.ResponseWriter, status int, mediaType string, value any) {
	body, err := json.Marshal(value)
	if err != nil {
		panic(err) // the API's types always encode
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // a client that has gone cannot be told
}

// badParameter words the generated router's errors, whose own text is about Go's types.
func (s *Server) badParameter(w http.ResponseWriter, r *http.Request, err error) {
	name := ""
	if bad, ok := errors.AsType[*api.InvalidParamFormatError](err); ok {
		name = bad.ParamName
	} else if doubled, ok := errors.AsType[*api.TooManyValuesForParamError](err); ok {
		name = doubled.ParamName
	}
	if _, err := queryOptions(r); err != nil {
		s.fail(w, r, err)
	} else if value := r.URL.Query().Get(name); value != "" {
		s.fail(w, r, fault.New(fault.Invalid, "bad_option", "option %s cannot be %.60q; /docs says what it takes", name, value))
	} else {
		s.fail(w, r, fault.New(fault.Invalid, "bad_parameter", "%q is malformed or given twice; /docs says what it takes", name))
	}
}
