package handlers

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// Access says who may use the server. With no token of either kind, anyone who can reach it may.
type Access struct {
	// Tokens may do anything. ReadTokens may compute and read, but not change stored data or a full token's jobs.
	Tokens, ReadTokens []string
	// Origins are the other sites whose pages may call the API, as in https://example.org.
	Origins []string
	// Hosts are the names, beside localhost, by which a server without tokens may be called.
	Hosts []string
}

// strictPolicy lets nothing in an answer load or run. Pages replace it with their own.
const strictPolicy = "default-src 'none'; frame-ancestors 'none'"

// readersJobs starts the id of each job that a read token sent, which is how such a token may also stop it.
const readersJobs = "r-"

type jobPrefixKey struct{}

type guard struct {
	server             *Server
	tokens, readTokens [][sha256.Size]byte
	crossOrigin        *http.CrossOriginProtection
}

func (s *Server) newGuard() (*guard, error) {
	g := &guard{server: s, tokens: digests(s.Access.Tokens), readTokens: digests(s.Access.ReadTokens), crossOrigin: http.NewCrossOriginProtection()}
	for _, origin := range s.Access.Origins {
		if err := g.crossOrigin.AddTrustedOrigin(origin); err != nil {
			return nil, fmt.Errorf("--allow-origin: %w", err)
		}
	}
	return g, nil
}

// digests hashes tokens, so that comparing them reveals not even their length.
func digests(tokens []string) (sums [][sha256.Size]byte) {
	for _, token := range tokens {
		sums = append(sums, sha256.Sum256([]byte(token)))
	}
	return sums
}

func (g *guard) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", strictPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		if g.shareWithOrigin(header, r) && r.Method == http.MethodOptions {
			header.Set("Access-Control-Allow-Methods", strings.Join(methods, ", "))
			header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Idempotency-Key, Prefer, "+requestIDHeader)
			w.WriteHeader(http.StatusNoContent)
		} else if reader, err := g.check(r); err != nil {
			g.server.fail(w, r, err)
		} else if reader {
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), jobPrefixKey{}, readersJobs)))
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func (g *guard) shareWithOrigin(header http.Header, r *http.Request) bool {
	origins, origin := g.server.Access.Origins, r.Header.Get("Origin")
	if len(origins) > 0 {
		header.Add("Vary", "Origin")
	}
	if !slices.Contains(origins, origin) {
		return false
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Location, Retry-After, NCD-Reliable, NCD-Warnings, "+requestIDHeader)
	return true
}

// check reports whether a request that it admits has only a read token.
func (g *guard) check(r *http.Request) (reader bool, err error) {
	path, hasTokens := r.URL.Path, len(g.tokens)+len(g.readTokens) > 0
	switch {
	case path == "/healthz" || path == "/readyz":
		return false, nil
	case g.crossOrigin.Check(r) != nil:
		return false, fault.New(fault.Forbidden, "foreign_origin", "another site's page may not call this server, unless its origin is given to --allow-origin")
	case !hasTokens:
		return false, g.checkHost(r)
	case !strings.HasPrefix(path, "/v1/") && path != "/metrics":
		return false, nil // the page and the API's description hold no data, and the page must load to ask for the token
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return false, fault.New(fault.Unauthorized, "missing_token", "this server needs a token; send the header `Authorization: Bearer TOKEN`")
	}
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	full, read := among(given, g.tokens), among(given, g.readTokens)
	switch {
	case !full && !read:
		return false, fault.New(fault.Unauthorized, "wrong_token", "the token is not one of this server's; ask its operator for one")
	case !full && changesStoredData(r):
		return false, fault.New(fault.Forbidden, "read_only_token", "this token may compute and read, but not change what is stored; send a full token")
	}
	return !full, nil
}

// checkHost stops DNS rebinding: a page whose own name was pointed at this machine. Where there are tokens, such a page
// has none.
func (g *guard) checkHost(r *http.Request) error {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	_, notAddress := netip.ParseAddr(host)
	allowed := slices.ContainsFunc(g.server.Access.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
	if allowed || notAddress == nil || host == "" || host == "localhost" {
		return nil
	}
	return fault.New(fault.Forbidden, "foreign_host", "a server without a token answers only to localhost, an IP address, or a name given to --allow-host, and not to %.100q", host)
}

func among(given [sha256.Size]byte, tokens [][sha256.Size]byte) bool {
	matches := 0
	for _, token := range tokens {
		matches |= subtle.ConstantTimeCompare(given[:], token[:])
	}
	return matches == 1
}

func changesStoredData(r *http.Request) bool {
	computes := r.Method == http.MethodPost && formats[strings.TrimPrefix(r.URL.Path, "/v1/")] != nil
	return !computes && !strings.HasPrefix(r.URL.EscapedPath(), "/v1/jobs/"+readersJobs) && r.Method != http.MethodGet && r.Method != http.MethodHead
}
