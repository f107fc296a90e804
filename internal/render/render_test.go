package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/audit"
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

func TestAnAuditOfFormat1NamesTheWitnessesOfWhatFailed(t *testing.T) {
	for _, name := range []string{"html", Text} {
		for failures := range 3 {
			property := audit.Property{Property: "symmetry", Witnesses: []string{"culprit.txt"}, Failures: failures}
			result := &audit.Result{Results: []audit.CodecAudit{{Properties: []audit.Property{property}}}}
			format := auditFormats[slices.IndexFunc(auditFormats, func(f Format) bool { return f.Name == name })]
			var written strings.Builder
			err := format.Write(&written, result)
			if err != nil || strings.Contains(written.String(), "culprit.txt") != (failures > 0) {
				t.Errorf("%s of %d failures: %v\n%s", name, failures, err, &written)
			}
		}
	}
}
