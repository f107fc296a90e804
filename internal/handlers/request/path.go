package request

import (
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"
)

// Path returns a parameter of the route's pattern.
func Path(r *http.Request, name string) string {
	value, _ := url.PathUnescape(chi.URLParam(r, name)) // it is part of a path that net/url has escaped
	return value
}

// KeepEscaped makes the router match the path as it was sent, so that an escaped slash stays inside its parameter.
func KeepEscaped(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawPath = r.URL.EscapedPath()
		next.ServeHTTP(w, r)
	})
}
