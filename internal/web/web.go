// Package web serves the page and the API reference. Both are static, and talk to the server as any client does.
package web

import (
	"embed"
	"net/http"
	"sync"

	swagger "github.com/swaggest/swgui/v5/static"
	"github.com/vearutop/statigz"
)

//go:embed assets
var assets embed.FS

// policy allows nothing inline and nothing from elsewhere. Drawings are shown from blobs, and Swagger UI's icons are data.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob: data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Handler serves /, /docs and /assets/*. It reads the files at the first request, so that commands start quickly.
func Handler(notFound http.HandlerFunc) http.Handler {
	routes := sync.OnceValue(func() http.Handler { return newRoutes(notFound) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cache-Control", "no-cache") // the names stay when the server is upgraded, and the ETags do not
		routes().ServeHTTP(w, r)
	})
}

func newRoutes(notFound http.HandlerFunc) http.Handler {
	const swaggerPath = "/assets/swagger"
	ours, routes := statigz.FileServer(assets, statigz.OnNotFound(notFound)), http.NewServeMux()
	page := func(name string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets, name) }
	}
	routes.Handle("/{$}", page("assets/index.html"))
	routes.Handle("/docs", page("assets/docs.html"))
	routes.Handle("/assets/", ours)
	routes.Handle(swaggerPath+"/", http.StripPrefix(swaggerPath, statigz.FileServer(swagger.FS, statigz.OnNotFound(notFound))))
	return routes
}
