package handlers

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/handlers/middleware"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/render"
	"github.com/ncdserver/ncdserver/internal/testkit/conform"
)

// These tests hold openapi.yaml to the tables of routes, computations, roles, formats and warnings.

func sameSet(t *testing.T, what string, spec, code []string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(spec)), slices.Sorted(slices.Values(code))) {
		t.Errorf("%s:\n  only the spec has %q\n  only the code has %q", what, without(spec, code), without(code, spec))
	}
}

func texts[T any](values []T) (written []string) {
	for _, value := range values {
		written = append(written, fmt.Sprint(value))
	}
	return written
}

func operationOf(t *testing.T, c *compute.Computation) *openapi3.Operation {
	t.Helper()
	path := conform.Spec().Paths.Value("/v1/" + c.Name)
	if path == nil || path.Post == nil {
		t.Fatalf("openapi.yaml lacks POST /v1/%s", c.Name)
	}
	return path.Post
}

func TestTheSpecHasEachRouteWithItsAccess(t *testing.T) {
	var described, routed []string
	for path, item := range conform.Spec().Paths.Map() {
		for method, operation := range item.Operations() {
			open := operation.Security != nil && len(*operation.Security) == 0
			described = append(described, fmt.Sprint(method, " ", path, " open=", open))
		}
	}
	for _, route := range new(Server).routes() {
		routed = append(routed, fmt.Sprint(route.method, " ", route.pattern, " open=", route.access < middleware.Read))
	}
	sameSet(t, "routes", described, routed)
}

func TestTheSpecHasEachOptionWithItsTypeDefaultAndRange(t *testing.T) {
	check := func(operation *openapi3.Operation, declared options.List, formats []render.Format) {
		var described, coded []string
		for _, parameter := range operation.Parameters {
			if schema := parameter.Value.Schema.Value; parameter.Value.In == "query" {
				spec := options.Spec{
					Name: parameter.Value.Name, Type: schema.Type.Slice()[0], Min: schema.Min, Max: schema.Max,
				}
				spec.Choices = texts(schema.Enum)
				if schema.Default != nil {
					spec.Default = fmt.Sprint(schema.Default)
				}
				described = append(described, summaryOf(spec))
			}
		}
		for _, option := range declared {
			spec := option.Spec()
			if spec.Help == "" {
				t.Errorf("%s: option %s has no help", operation.OperationID, spec.Name)
			}
			if spec.Name == compute.FormatOption.Name {
				for _, format := range formats {
					spec.Default, spec.Choices = formats[0].Name, append(spec.Choices, format.Name)
				}
			}
			coded = append(coded, summaryOf(spec))
		}
		sameSet(t, operation.OperationID, without(described, coded), without(coded, described))
	}
	for _, c := range compute.All {
		check(operationOf(t, c), c.AllOptions(), render.Served(c.Name))
	}
	check(conform.Spec().Paths.Value("/v1/corpora/{corpus}/import").Post, ImportOptions, nil)
}

func without(all, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(text string) bool { return slices.Contains(unwanted, text) })
}

func summaryOf(spec options.Spec) string {
	bound := func(b *float64) string {
		if b == nil {
			return ""
		}
		return fmt.Sprint(*b)
	}
	return fmt.Sprintf("%s %s default=%s %v %s..%s",
		spec.Name, spec.Type, spec.Default, spec.Choices, bound(spec.Min), bound(spec.Max))
}

func TestTheSpecHasEachInputAndMediaType(t *testing.T) {
	ofJobs := conform.Spec().Paths.Value("/v1/jobs/{id}/result").Get.Responses.Status(200).Value.Content
	for _, c := range compute.All {
		bodies := operationOf(t, c).RequestBody.Value.Content
		for _, input := range c.Inputs {
			inJSON := bodies.Get("application/json").Schema.Value.Properties[input.Role.Key]
			if inJSON == nil || bodies.Get("multipart/form-data").Schema.Value.Properties[input.Role.Part] == nil {
				t.Errorf("%s: the spec's bodies lack %s", c.Name, input.Role.AsSent())
			}
		}
		var mediaTypes []string
		for _, format := range render.Served(c.Name) {
			mediaType, _, _ := strings.Cut(format.MediaType(), ";")
			mediaTypes = append(mediaTypes, mediaType)
			if ofJobs[mediaType] == nil {
				t.Errorf("%s: a job's result lacks %s", c.Name, mediaType)
			}
		}
		described := operationOf(t, c).Responses.Status(200).Value.Content
		sameSet(t, c.Name, slices.Collect(maps.Keys(described)),
			slices.Compact(slices.Sorted(slices.Values(mediaTypes))))
		result := described.Get("application/json").Schema.Ref
		isResult := func(schema *openapi3.SchemaRef) bool { return schema.Ref == result }
		if !slices.ContainsFunc(ofJobs["application/json"].Schema.Value.AnyOf, isResult) {
			t.Errorf("%s: a job's result lacks %s", c.Name, result)
		}
	}
}

func TestTheSpecHasEachResultsFields(t *testing.T) {
	for _, c := range compute.All {
		schema := operationOf(t, c).Responses.Status(200).Value.Content.Get("application/json").Schema.Value
		checkSchema(t, c.Name, schema, reflect.TypeOf(c.NewResult()))
	}
	codes := conform.Spec().Components.Schemas["Warning"].Value.Properties["code"].Value.Enum
	sameSet(t, "warnings", texts(codes), texts(answer.Codes()))
}

var schemaTypes = map[reflect.Kind]string{
	reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int32: "integer", reflect.Int64: "integer",
	reflect.Float64: "number", reflect.String: "string",
	reflect.Slice: "array", reflect.Map: "object", reflect.Struct: "object",
}

func checkSchema(t *testing.T, place string, schema *openapi3.Schema, goType reflect.Type) {
	if goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	if len(schema.AllOf) == 1 {
		schema = schema.AllOf[0].Value
	}
	switch {
	case !schema.Type.Is(schemaTypes[goType.Kind()]):
		t.Errorf("%s is %v in the spec, and %v in the code", place, schema.Type, goType)
	case goType.Kind() == reflect.Slice:
		checkSchema(t, place+"[]", schema.Items.Value, goType.Elem())
	case goType.Kind() == reflect.Map:
		checkSchema(t, place+"{}", schema.AdditionalProperties.Schema.Value, goType.Elem())
	case goType.Kind() == reflect.Struct:
		checkFields(t, place, schema, goType)
	}
}

func checkFields(t *testing.T, place string, schema *openapi3.Schema, goType reflect.Type) {
	var names []string
	for _, field := range reflect.VisibleFields(goType) {
		name, omission, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous || !field.IsExported() || name == "-" {
			continue
		}
		names = append(names, name)
		if property := schema.Properties[name]; property != nil {
			checkSchema(t, place+"."+name, property.Value, field.Type)
		}
		if omission != "" && slices.Contains(schema.Required, name) {
			t.Errorf("%s.%s is required in the spec, and may be left out by the code", place, name)
		}
		if zero := fmt.Sprint(reflect.Zero(field.Type)); omission == "omitempty" && (zero == "0" || zero == "false") {
			t.Errorf("%s.%s needs omitzero: answer.WriteJSON does not take 0 or false for empty", place, name)
		}
	}
	sameSet(t, place, slices.Collect(maps.Keys(schema.Properties)), names)
}
