// Package api holds ncdserver's wire types, its server interface and a client, all generated from openapi.yaml.
package api

//go:generate go tool oapi-codegen -config codegen.yaml ../openapi.yaml
