package handlers

import (
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/handlers/problem"
)

// fail answers with a problem.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	problem.Fail(s.Logger, w, r, err)
}

// withTicket runs a handler that needs the pool. It returns an error only while nothing has been written.
func (s *Server) withTicket(w http.ResponseWriter, r *http.Request, handle func(*pool.Ticket) error) {
	ticket := s.Engine.Pool.Ticket()
	defer ticket.Close()
	if err := handle(ticket); err != nil {
		s.fail(w, r, err)
	}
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
	body, err := json.Marshal(value)
	if err != nil {
		panic(err) // the API's types always encode
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)+1))
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // a client that has gone cannot be told
}
