// Package web serves the page and the API reference. Both are static, and talk to the server as any client does.
package web

import (
	"embed"
	"encoding/json"
	"net/http"
	"sync"

	swagger "github.com/swaggest/swgui/v5/static"
	"github.com/vearutop/statigz"
	"go.yaml.in/yaml/v4"

	"github.com/ncdserver/ncdserver"
	"github.com/ncdserver/ncdserver/internal/render/report"
)

//go:embed assets
var assets embed.FS

// policy allows nothing from elsewhere, and nothing inline but the style of a report, which inherits it in a frame.
// Drawings and reports are shown from blobs. Heat maps and Swagger UI's icons are data.
var policy = sync.OnceValue(func() string {
	return "default-src 'none'; script-src 'self'; style-src 'self' " + report.StyleHash() + "; connect-src 'self'; " +
		"img-src 'self' blob: data:; frame-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
})

// Handler serves /, /docs and /assets/*. It reads the files at the first request, so that commands start quickly.
func Handler(notFound http.HandlerFunc) http.Handler {
	routes := sync.OnceValue(func() http.Handler { return newRoutes(notFound) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy())
		w.Header().Set("Cache-Control", "no-cache") // an upgrade changes the ETags, and not the names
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
	routes.Handle("/assets/openapi.json", specAsJSON())
	theirs := statigz.FileServer(swagger.FS, statigz.OnNotFound(notFound))
	routes.Handle(swaggerPath+"/", http.StripPrefix(swaggerPath, theirs))
	return routes
}

// specAsJSON serves the API's description in a form that a browser reads. The page makes its fields from it.
func specAsJSON() http.HandlerFunc {
	var spec any
	if err := yaml.Unmarshal(ncdserver.OpenAPI, &spec); err != nil {
		panic(err) // it is compiled in, and tested
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(spec) // the client may have gone
	}
}
