package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/options"
)

// optionGroup marks the flags that are the API's options. The server alone checks their values.
const optionGroup = "Options"

// shortFlags are the options that have a letter.
var shortFlags = map[string]string{"codec": "c", "k": "k"}

// optionFlags returns a pointer to a struct with a field for each option, from which kong makes their flags.
func optionFlags(declared options.List) any {
	fields := make([]reflect.StructField, len(declared))
	for i, option := range declared {
		spec := option.Spec()
		tag := fmt.Sprintf("name:%q group:%q help:%q placeholder:%q",
			strings.ReplaceAll(spec.Name, "_", "-"), optionGroup, helpOf(spec), placeholderOf(spec))
		if letter := shortFlags[spec.Name]; letter != "" {
			tag += fmt.Sprintf(" short:%q", letter)
		}
		fields[i] = reflect.StructField{
			Name: "O" + spec.Name, Type: reflect.TypeFor[string](), Tag: reflect.StructTag(tag),
		}
		if spec.Type == "boolean" && spec.Default == "false" {
			fields[i].Type = reflect.TypeFor[bool]()
		}
	}
	return reflect.New(reflect.StructOf(fields)).Interface()
}

func helpOf(spec options.Spec) string {
	if spec.Choices == nil {
		return spec.Help
	}
	return spec.Help + " One of " + strings.Join(spec.Choices, ", ") + "."
}

// placeholderOf shows the default, as kong does, and otherwise the type.
func placeholderOf(spec options.Spec) string {
	if spec.Type == "boolean" && spec.Default == "false" {
		return ""
	}
	return cmp.Or(spec.Default, strings.ToUpper(spec.Type))
}

// pathFlag returns a struct for kong with one flag, which names an input's files, and the place of its values.
func pathFlag(input compute.Input) (flag any, paths *[]string) {
	tag := fmt.Sprintf(`name:%q help:%q placeholder:"PATH" env:"-" sep:"none"`,
		strings.ReplaceAll(input.Role.Name, "_", "-"), input.Help+".")
	field := reflect.StructField{Name: "Paths", Type: reflect.TypeFor[[]string](), Tag: reflect.StructTag(tag)}
	value := reflect.New(reflect.StructOf([]reflect.StructField{field}))
	return value.Interface(), value.Elem().Field(0).Addr().Interface().(*[]string)
}

func isOption(flag *kong.Flag) bool { return flag.Group != nil && flag.Group.Key == optionGroup }

func optionName(flag *kong.Flag) string { return strings.ReplaceAll(flag.Name, "-", "_") }

// nameOptions lets each option be spelled as in the API too. No variable sets one, since that would change a result
// unseen.
func nameOptions(parser *kong.Kong) error {
	return kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error {
		flag, isFlag := node.(*kong.Flag)
		if isFlag && flag.Group != nil && (isOption(flag) || flag.Group.Key == outputGroup) {
			flag.Envs, flag.Tag.Envs = nil, nil
			if name := optionName(flag); name != flag.Name {
				flag.Aliases = append(flag.Aliases, name)
			}
		}
		return next(nil)
	})
}

// givenOptions returns the options that were typed, by their names in the API.
func givenOptions(parsed *kong.Context) url.Values {
	given := url.Values{}
	for _, flag := range parsed.Flags() {
		if !isOption(flag) || flag.Target.IsZero() {
			continue
		}
		given.Set(optionName(flag), fmt.Sprint(flag.Target.Interface()))
	}
	return given
}
