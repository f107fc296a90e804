// Package api holds ncdserver's wire types and a client, both generated from openapi.yaml.
package api

//go:generate go tool oapi-codegen -config codegen.yaml ../openapi.yaml
