package answer

import "testing"

func TestExcerpt(t *testing.T) {
	for data, want := range map[string]string{
		"": "", "four": "four", "fives": "five…", "река и": "река…",
		"a\n\x1bb": "a  b", "\x7fELF\x00": "", "caf\xe9": "caf\ufffd",
	} {
		if got := Excerpt([]byte(data), 4); got != want {
			t.Errorf("%q gives %q, want %q", data, got, want)
		}
	}
}
