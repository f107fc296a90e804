package handlers

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"slices"
	"strings"
	"testing"
)

func TestFormatAllHoldsWhatEachFormatWould(t *testing.T) {
	s := newTestServer(t)
	items := []part{{"files", "one name", []byte("The cat sat.")}, {"files", "other", []byte("The dog sat.")}}
	for want, parts := range map[string][]part{
		"json csv phylip phylip_warnings nexus complearn complearn_warnings npy svg heatmap": items,
		"json csv npy svg heatmap": append(slices.Clone(items), part{"against_files", "third", []byte("A rat.")}),
	} {
		all := s.upload("/v1/matrix?format=all", parts...)
		_, parameters, err := mime.ParseMediaType(all.header.Get("Content-Type"))
		must(t, err)
		var names []string
		for form := multipart.NewReader(bytes.NewReader(all.body), parameters["boundary"]); ; {
			file, err := form.NextPart()
			if errors.Is(err, io.EOF) {
				break
			}
			must(t, err)
			content, err := io.ReadAll(file)
			must(t, err)
			names = append(names, file.FormName())
			format, isWarnings := strings.CutSuffix(file.FormName(), "_warnings")
			if alone := s.upload("/v1/matrix?format="+format, parts...); isWarnings {
				if !bytes.Contains(content, []byte(`"renamed"`)) {
					t.Errorf("%s has the warnings %s", format, content)
				}
			} else if !bytes.Equal(content, alone.body) {
				t.Errorf("%s is\n%s\nand alone\n%s", format, content, alone.body)
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
