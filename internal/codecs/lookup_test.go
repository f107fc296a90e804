package codecs

import (
	"strings"
	"testing"
)

func TestLookup(t *testing.T) {
	for spec, want := range map[string]string{
		"mix": "mix", "mix:fast": "mix", "ppmz:best": "ppmz",
		"zlib": "zlib:9", " ZLIB:Fast ": "zlib:1", "zstd:best": "zstd:19", "bzlib:4": "bzlib:4",
	} {
		if e, err := Lookup(spec); err != nil || e.Name != want {
			t.Errorf("%q: got %q, %v; want %q", spec, e.Name, err, want)
		}
	}
	for spec, want := range map[string]string{
		"rar": "use one of mix, gzip", "": `no codec ""`, "mix:1": "mix has no levels",
		"gzip:0": "use 1 to 9", "gzip:10": "use 1 to 9", "s2:quick": `no level "quick"`,
	} {
		if _, err := Lookup(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", spec, err, want)
		}
	}
}
