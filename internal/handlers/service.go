package handlers

import (
	"encoding/hex"
	"net/http"

	"github.com/ncdserver/ncdserver"
	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/handlers/middleware"
)

// GetHealth answers while the process lives.
func (s *Server) GetHealth(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, api.Status{Status: "alive", Version: s.Version})
}

// GetReadiness answers 200 while the server wants more work, and has a database that takes writes.
func (s *Server) GetReadiness(w http.ResponseWriter, r *http.Request) {
	var err error
	if s.draining.Err() != nil {
		err = ErrStopping
	} else if s.Store != nil {
		_, err = s.Store.Usage(r.Context())
	}
	s.answer(w, r, api.Status{Status: "ready", Version: s.Version}, err)
}

// GetAccess tells the caller what it may do, and which token it has sent.
func (s *Server) GetAccess(w http.ResponseWriter, r *http.Request) {
	const idBytes = 4
	caller := middleware.CallerOf(r)
	access := api.Access{Role: api.AccessRoleFull, TokenID: hex.EncodeToString(caller.TokenDigest[:idBytes])}
	switch {
	case caller == middleware.Caller{}:
		access = api.Access{Role: api.AccessRoleOpen}
	case caller.ReadOnly:
		access.Role = api.AccessRoleRead
	}
	w.Header().Set("Cache-Control", "no-store")
	writeJSON(w, http.StatusOK, access)
}

// GetMetrics answers a Prometheus scrape.
func (s *Server) GetMetrics(w http.ResponseWriter, r *http.Request) { s.scrape.ServeHTTP(w, r) }

// ListCodecs describes the table of codecs.
func (s *Server) ListCodecs(w http.ResponseWriter, _ *http.Request) {
	var list []api.CodecInfo
	for _, entry := range codecs.All() {
		if family := entry.Family; entry.Level <= 1 {
			list = append(list, api.CodecInfo{
				Name: family.Name, Summary: family.Summary, Version: family.Version, Overhead: family.OverheadBytes,
				Default: family.Name == codecs.Default,
			})
		}
		level := api.CodecLevel{Codec: entry.Name, Level: entry.Level}
		if entry.Reach > 0 {
			level.Reach = &entry.Reach
		}
		list[len(list)-1].Levels = append(list[len(list)-1].Levels, level)
	}
	writeJSON(w, http.StatusOK, api.CodecList{Codecs: list})
}

func serveSpec(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/yaml")
	_, _ = w.Write(ncdserver.OpenAPI) // a client that has gone cannot be told
}
