// Package problem answers with errors, as in RFC 9457.
package problem

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strconv"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// statusHungUp appears only in logs and metrics, since nobody is left to read it.
const statusHungUp = 499

// RequestIDHeader holds the id under which a request is logged.
const RequestIDHeader = "X-Request-Id"

// flags say how the operator sets each limit.
var flags = map[fault.Limit]string{
	fault.ObjectSize:   "--max-object-size",
	fault.RequestSize:  "--max-request-size",
	fault.Items:        "--max-items",
	fault.ImportSize:   "--max-import-size",
	fault.ImportItems:  "--max-import-items",
	fault.DirectWork:   "--max-direct-work",
	fault.JobWork:      "--max-job-work",
	fault.Memory:       "--memory",
	fault.Queue:        "--queue",
	fault.Jobs:         "--max-jobs",
	fault.StorageQuota: "--storage-quota",
}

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

// Fail answers with a problem. An error that is not a fault goes to the log, and only its request id to the client.
func Fail(logger *slog.Logger, w http.ResponseWriter, r *http.Request, err error) {
	if errors.Is(err, context.Canceled) && r.Context().Err() != nil {
		err = context.Cause(r.Context())
	}
	found, isFault := errors.AsType[*fault.Error](err)
	switch {
	case isFault:
		if err.Error() != found.Detail { // there is a cause behind it that users may not see
			logger.Error("request refused", "request_id", w.Header().Get(RequestIDHeader), "error", err)
		}
		Write(w, statuses[found.Kind], found.Code, Detail(found))
	case r.Context().Err() != nil:
		Write(w, statusHungUp, "hung_up", "the client closed the connection")
	default:
		logger.Error("request failed", "request_id", w.Header().Get(RequestIDHeader), "error", err)
		Write(w, http.StatusInternalServerError, "internal_error",
			"the server failed on this request; its log has the cause under this request_id")
	}
}

// Detail adds to a fault's detail what only a server knows: its headers and its flags.
func Detail(f *fault.Error) string {
	detail := f.Detail
	if f.Limit == fault.DirectWork {
		detail += " with the header `Prefer: respond-async`"
	}
	if flag := flags[f.Limit]; flag != "" {
		detail += " (the limit is set by " + flag + ")"
	}
	return detail
}

// Write answers with a problem that is no fault.
func Write(w http.ResponseWriter, status int, code, detail string) {
	switch status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	body, _ := json.Marshal(api.Problem{ // strings and numbers always encode
		Type: "about:blank", Title: http.StatusText(status), Status: status,
		Code: code, Detail: detail, RequestID: w.Header().Get(RequestIDHeader),
	})
	w.Header().Set("Content-Type", "application/problem+json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // a client that has gone cannot be told
}
