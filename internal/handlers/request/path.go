package request

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-chi/chi/v5"
)

// Path returns a parameter of the route's pattern.
func Path(r *http.Request, name string) string {
	value, _ := url.PathUnescape(chi.URLParam(r, name)) // it is part of a path that net/url has escaped
	return value
}

// memberPath is the part of a path that comes before a member's name.
var memberPath = regexp.MustCompile(`^/v1/corpora/[^/]+/objects/`)

// KeepEscaped makes the router match the path as it was sent, so that an escaped slash stays inside its parameter. A
// member's name may have plain slashes too, since some proxies unescape them.
func KeepEscaped(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawPath = r.URL.EscapedPath()
		if before := memberPath.FindString(r.URL.RawPath); before != "" {
			r.URL.RawPath = before + strings.ReplaceAll(r.URL.RawPath[len(before):], "/", "%2F")
		}
		next.ServeHTTP(w, r)
	})
}
