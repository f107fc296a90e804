// Package conform gives tests an HTTP client that checks every response against openapi.yaml.
package conform

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/ncdserver/ncdserver"
)

// Spec returns the API's description, which must be valid.
var Spec = sync.OnceValue(func() *openapi3.T {
	loader := openapi3.NewLoader()
	spec, err := loader.LoadFromData(ncdserver.OpenAPI)
	if err == nil {
		err = spec.Validate(loader.Context)
	}
	if err != nil {
		panic(err)
	}
	return spec
})

var router = sync.OnceValue(func() routers.Router {
	atRoot := *Spec()
	atRoot.Servers = nil // the router takes no relative URL
	found, err := gorillamux.NewRouter(&atRoot)
	if err != nil {
		panic(err)
	}
	return found
})

// Client returns a client that fails the test on a response that the API's description does not allow.
func Client(t testing.TB) *http.Client {
	base := &http.Transport{}
	t.Cleanup(base.CloseIdleConnections)
	return &http.Client{Transport: checker{t, base}}
}

type checker struct {
	t    testing.TB
	base http.RoundTripper
}

func (c checker) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.base.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	if response.StatusCode >= http.StatusBadRequest && mediaType != "application/problem+json" {
		c.t.Errorf("%s %s: status %d came as %q", request.Method, request.URL.Path, response.StatusCode, mediaType)
	}
	route, parameters, undescribed := router().FindRoute(request)
	if undescribed != nil {
		return response, nil //nolint:nilerr // pages and unknown paths are no part of the description
	}
	isJSON := strings.HasSuffix(mediaType, "json")
	input := &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{
			Request: request, PathParams: parameters, Route: route,
		},
		Status: response.StatusCode, Header: response.Header,
		Options: &openapi3filter.Options{IncludeResponseStatus: true, ExcludeResponseBody: !isJSON},
	}
	if isJSON {
		body, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil {
			return nil, err
		}
		input.SetBodyBytes(body)
		response.Body = io.NopCloser(bytes.NewReader(body))
	} else if described := route.Operation.Responses.Status(response.StatusCode); described != nil &&
		mediaType != "" && described.Value.Content.Get(mediaType) == nil {
		c.t.Errorf("%s %s: openapi.yaml does not list %s", request.Method, request.URL.Path, mediaType)
	}
	if err := openapi3filter.ValidateResponse(request.Context(), input); err != nil {
		c.t.Errorf("%s %s: the response breaks openapi.yaml: %.600v", request.Method, request.URL.Path, err)
	}
	return response, nil
}
