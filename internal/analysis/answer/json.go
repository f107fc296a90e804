package answer

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// WriteJSON writes a result as one line. Unlike encoding/json, it holds only a few kB of the text at a time.
func WriteJSON(w io.Writer, result Result) error {
	if err := json.MarshalWrite(w, result, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}
