package middleware

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/handlers/problem"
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

// Level is what a route asks of its caller.
type Level int

// The levels.
const (
	// Probe routes answer anyone, under any host name.
	Probe Level = iota + 1
	// Public routes hold no data, and need no token.
	Public
	// Read routes take a token of either kind, and Write routes only a full one.
	Read
	Write
)

// StrictPolicy lets nothing in an answer load or run. Pages replace it with their own.
const StrictPolicy = "default-src 'none'; frame-ancestors 'none'"

// Caller is who sent a request. The zero value may do anything, as on a server without tokens.
type Caller struct {
	// ReadOnly is set for a read token.
	ReadOnly bool
	// TokenDigest is the SHA-256 of the token, and zero where there is none.
	TokenDigest [sha256.Size]byte
}

type callerKey struct{}

// CallerOf returns who sent a request that a guard has admitted.
func CallerOf(r *http.Request) Caller {
	caller, _ := r.Context().Value(callerKey{}).(Caller)
	return caller
}

// ErrReadOnly refuses a read token.
var ErrReadOnly = fault.New(fault.Forbidden, "read_only_token",
	"this token may compute and read, but not change what is stored; send a full token")

// Guard enforces an Access.
type Guard struct {
	access             Access
	logger             *slog.Logger
	tokens, readTokens [][sha256.Size]byte
	crossOrigin        *http.CrossOriginProtection
}

// NewGuard returns the guard of a server.
func NewGuard(access Access, logger *slog.Logger) (*Guard, error) {
	g := &Guard{
		access: access, logger: logger, tokens: digests(access.Tokens), readTokens: digests(access.ReadTokens),
		crossOrigin: http.NewCrossOriginProtection(),
	}
	for _, origin := range access.Origins {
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

// Headers sets the headers that protect every answer, and answers the preflight requests of allowed origins.
func (g *Guard) Headers(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", StrictPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		shared := g.shareWithOrigin(header, r)
		if !shared || r.Method != http.MethodOptions {
			next.ServeHTTP(w, r)
			return
		}
		header.Set("Access-Control-Allow-Methods", strings.Join(Methods, ", "))
		header.Set("Access-Control-Allow-Headers",
			"Authorization, Content-Encoding, Content-Type, Idempotency-Key, Prefer, "+problem.RequestIDHeader)
		w.WriteHeader(http.StatusNoContent)
	})
}

// Require lets through only the callers that a level admits.
func (g *Guard) Require(level Level, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		caller, err := g.check(level, r)
		if err != nil {
			problem.Fail(g.logger, w, r, err)
			return
		}
		next(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
	}
}

func (g *Guard) shareWithOrigin(header http.Header, r *http.Request) bool {
	origins, origin := g.access.Origins, r.Header.Get("Origin")
	if len(origins) > 0 {
		header.Add("Vary", "Origin")
	}
	if !slices.Contains(origins, origin) {
		return false
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers",
		"Location, Retry-After, NCD-Reliable, NCD-Warnings, NCD-Split, "+problem.RequestIDHeader)
	return true
}

func (g *Guard) check(level Level, r *http.Request) (Caller, error) {
	switch {
	case level == Probe:
		return Caller{}, nil
	case g.crossOrigin.Check(r) != nil:
		return Caller{}, fault.New(fault.Forbidden, "foreign_origin",
			"another site's page may not call this server, unless its origin is given to --allow-origin")
	case len(g.tokens)+len(g.readTokens) == 0:
		return Caller{}, g.checkHost(r)
	case level == Public:
		return Caller{}, nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return Caller{}, fault.New(fault.Unauthorized, "missing_token",
			"this server needs a token; send the header `Authorization: Bearer TOKEN`")
	}
	given := sha256.Sum256([]byte(strings.TrimSpace(token)))
	full, read := among(given, g.tokens), among(given, g.readTokens)
	switch {
	case !full && !read:
		return Caller{}, fault.New(fault.Unauthorized, "wrong_token",
			"the token is not one of this server's; ask its operator for one")
	case !full && level != Read:
		return Caller{}, ErrReadOnly
	}
	return Caller{ReadOnly: !full, TokenDigest: given}, nil
}

// checkHost stops DNS rebinding: a page whose own name was pointed at this machine. Where there are tokens, such a page
// has none.
func (g *Guard) checkHost(r *http.Request) error {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	_, notAddress := netip.ParseAddr(host)
	allowed := slices.ContainsFunc(g.access.Hosts, func(name string) bool { return strings.EqualFold(name, host) })
	if allowed || notAddress == nil || host == "" || host == "localhost" {
		return nil
	}
	return fault.New(fault.Forbidden, "foreign_host",
		"a server without a token answers only to localhost, an IP address, "+
			"or a name given to --allow-host, and not to %.100q", host)
}

func among(given [sha256.Size]byte, tokens [][sha256.Size]byte) bool {
	matches := 0
	for _, token := range tokens {
		matches |= subtle.ConstantTimeCompare(given[:], token[:])
	}
	return matches == 1
}
