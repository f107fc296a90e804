package jsonlines

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"
	"testing"
	"unicode/utf8"
)

func read(line string) (map[string]string, error) {
	fields, err := AppendFields(nil, []byte(line))
	object := map[string]string{}
	for _, field := range fields {
		key, _ := Text(field.Key)
		value, err := Text(field.Value)
		if err != nil {
			return nil, err
		}
		object[string(key)] = string(value)
	}
	return object, err
}

func TestWhatPythonWritesIsRead(t *testing.T) {
	got, err := read(`{"score": NaN, "top": -Infinity, "more": [NaN, "]"], "text": "cut \ud83d"}`)
	want := map[string]string{"score": "", "top": "-Infinity", "more": "", "text": "cut \uFFFD"}
	if !maps.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		`["a"]`: "does not start with {", `{"a": "b`: "cut off", `{"a": [1`: "cut off", `{"a": 1} {}`: "more follows",
		`{'a': 1}`: "a key in double quotes", `{"a": None}`: "a value", `{"a": "b" "c"}`: "a comma",
		`{"a": "\x"}`: "no escape",
	} {
		if _, err := read(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func FuzzValidJSONReadsAsInPackageJSON(f *testing.F) {
	f.Add(`{"a\u00e9": "\"q\\", "b": "\ud83d\ude00\n\ud83d\u0041\/", "c": -1.5e999, ` +
		`"d": {"e": ["}"]}, "f": null,"g":true}`)
	f.Add(` { } `)
	f.Fuzz(func(t *testing.T, line string) {
		got, err := read(line)
		var object map[string]json.RawMessage
		if json.Unmarshal([]byte(line), &object) != nil || object == nil || !utf8.ValidString(line) ||
			strings.ContainsAny(line, "\r\n") {
			return
		}
		want := map[string]string{}
		for key, written := range object {
			var text string
			if json.Unmarshal(written, &text) != nil && !bytes.ContainsAny(written[:1], "[{") {
				text = string(written)
			}
			want[key] = text
		}
		if err != nil || !maps.Equal(got, want) {
			t.Errorf("%q, %v; want %q", got, err, want)
		}
	})
}
