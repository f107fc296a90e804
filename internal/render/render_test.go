package render

import (
	"slices"
	"testing"
)

func TestEachComputationHasJSONByDefaultAndTextForTheCommands(t *testing.T) {
	for kind, formats := range table {
		if len(formats) == 0 || formats[0].Name != asJSON.Name {
			t.Errorf("the formats of %s do not start with asJSON", kind)
		}
		if !slices.ContainsFunc(formats, func(f Format) bool { return f.Name == Text }) {
			t.Errorf("the formats of %s lack asText, which its command prints", kind)
		}
	}
}
