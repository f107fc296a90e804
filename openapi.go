// Package ncdserver holds the API's description. It lives here because go:embed cannot reach a parent folder.
package ncdserver

import _ "embed" // for the directive below

// OpenAPI is the text of openapi.yaml.
//
//go:embed openapi.yaml
var OpenAPI []byte
