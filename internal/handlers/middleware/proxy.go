package middleware

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// plainPath has nothing that needs escaping, and cannot be taken for another host.
var plainPath = regexp.MustCompile(`^(/[\w~-][\w~.-]*)*$`)

type prefixKey struct{}

// PrefixOf returns what comes before the server's own paths in the client's URLs, as in "/ncd". It is usually empty.
func PrefixOf(r *http.Request) string {
	prefix, _ := r.Context().Value(prefixKey{}).(string)
	return prefix
}

// PathPrefix serves behind a proxy that puts the server under a path, whether or not the proxy takes that path off. The
// header X-Forwarded-Prefix gives it where configured is empty. It must come before KeepEscaped.
func PathPrefix(configured string) (func(http.Handler) http.Handler, error) {
	configured = strings.TrimSuffix(configured, "/")
	if !plainPath.MatchString(configured) {
		return nil, fmt.Errorf("--path-prefix takes a plain path such as /ncd, not %q", configured)
	}
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			prefix := configured
			if prefix == "" {
				prefix = strings.TrimSuffix(r.Header.Get("X-Forwarded-Prefix"), "/")
			}
			if prefix == "" || !plainPath.MatchString(prefix) {
				next.ServeHTTP(w, r)
				return
			}
			r = r.WithContext(context.WithValue(r.Context(), prefixKey{}, prefix))
			switch path := r.URL.EscapedPath(); {
			case path == prefix: // from where the page's relative links would lead outside
				http.Redirect(w, r, prefix+"/", http.StatusFound)
			case strings.HasPrefix(path, prefix+"/"):
				http.StripPrefix(prefix, next).ServeHTTP(w, r)
			default:
				next.ServeHTTP(w, r)
			}
		})
	}, nil
}
