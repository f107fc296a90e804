package sheet

import "testing"

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "cat": "cat", "a=b": "a=b", "'tis": "'tis",
		"=1+1": "'=1+1", " @x": "' @x", "-2": "'-2", "+2": "'+2", "\t=1": "'\t=1", "'=1": "''=1",
	} {
		if got := Text(text); got != want || Read(got) != text {
			t.Errorf("%q became %q, and came back as %q", text, got, Read(got))
		}
	}
}
