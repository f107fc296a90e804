package handlers

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestAPointEqualsItsPair(t *testing.T) {
	s, x := newTestServer(t), testkit.Text(1, 9000)
	y := testkit.Edited(1, x[:7000], 50)
	eachSetting(func(query string) {
		query += "&prepare=none"
		for _, parts := range [][]part{{{"x", "x", x}}, {{"x", "x", x}, {"y", "y", y}}} {
			other := parts[len(parts)-1].data
			series := decoded[api.Sweep](s.upload("/v1/sweep?points=3&"+query, parts...)).Series[0]
			if len(series.Points) != 3 || series.TestedUpTo != len(other) {
				t.Fatalf("%s: %+v", query, series)
			}
			for _, point := range series.Points {
				if want := s.pair(x[:point.N], other[:point.N], query).NCD; point.NCD != want {
					t.Fatalf("%s: got %+v, want %v", query, point, want)
				}
			}
		}
	})
}

func TestSweepsFindWindowsAndBlocks(t *testing.T) {
	s := newTestServer(t)
	parts := asParts("files", [][]byte{testkit.Text(1, 120_000), testkit.Text(2, 9000), nil})
	// One point, far past each break: the answer must not rest on the points that were asked for.
	for _, options := range []string{"", "&edits=0.001"} {
		result := decoded[api.Sweep](s.upload("/v1/sweep?points=1&codec=mix,gzip,bzip2:1"+options, parts...))
		for i, want := range [][2]int{{}, {32_000, 33_000}, {48_000, 53_000}} {
			got, short := result.Summary[i].AcceptableUpTo, result.Series[3*i+1].AcceptableUpTo
			if (got == nil) != (want[0] == 0) || got != nil && (*got < want[0] || *got > want[1]) || short != nil {
				t.Errorf("%s: acceptable up to %v, want %v; the short input %v", result.Summary[i].Codec, deref(got),
					want, deref(short))
			}
		}
		near := result.Series[0].NearCopyPoints
		if options != "" {
			near = result.Series[0].Points
		}
		if near[0].NCD <= 0 || near[0].NCD > 0.03 ||
			warningCodes(result.Warnings) != "empty_input window_exceeded overhead_dominates "+
				"window_exceeded overhead_dominates" {
			t.Errorf("near-copy %+v, warnings %s", near, warningCodes(result.Warnings))
		}
	}
}

func deref(n *int) any {
	if n == nil {
		return nil
	}
	return *n
}

func TestTheAuditCatchesAWindow(t *testing.T) {
	s := newTestServer(t)
	parts := asParts("files", [][]byte{testkit.Text(1, 3000), testkit.Text(2, 50_000), testkit.Text(3, 5000)})
	result := decoded[api.Audit](s.upload("/v1/audit?codec=gzip,mix", parts...))
	gzip, mix := result.Results[0].Properties[0], result.Results[1].Properties[0]
	if gzip.Verdict != "fails" || !slices.Equal(gzip.Witnesses, []string{"f101"}) || mix.Verdict != "holds" ||
		result.Sampled {
		t.Errorf("%+v", result)
	}

	sample := func(seed int) api.Audit {
		return decoded[api.Audit](s.upload(fmt.Sprint("/v1/audit?sample=4&seed=", seed),
			asParts("files", relatives(20))...))
	}
	if first := sample(1); !first.Sampled || first.Items != 22 || len(first.Names) != 4 ||
		!slices.Equal(first.Names, sample(1).Names) || slices.Equal(first.Names, sample(2).Names) {
		t.Errorf("%+v", first)
	}
}

func TestTheWorkedExamples(t *testing.T) {
	s := newTestServer(t)
	for query, want := range map[string]float64{
		"model=lz77&window=7&lookahead=7": 2.0 / 14,
		"model=lz77&window=7&lookahead=3": 6.0 / 14,
		"model=lz77&window=6&lookahead=7": 1,
		"model=blocksort&block=16":        10.0 / 16,
		"model=blocksort&block=8":         13.0 / 16,
	} {
		if got := decoded[api.Explanation](s.postJSON("/v1/explain?"+query,
			`{"x": {"text": "drdobbs"}}`)); got.NCD != want || len(got.Steps) != 2 {
			t.Errorf("%s: got %v, want %v", query, got.NCD, want)
		}
	}
}

func TestASweepsVerdictSentenceAndWarningsAgree(t *testing.T) {
	s := newTestServer(t)
	for _, c := range []struct {
		x               []byte
		codec, warnings string
		breaks          bool
	}{
		{testkit.Text(1, 100_000), "mix", "", false},
		{make([]byte, 300_000), "mix", "codec_blind", true},
		{testkit.Text(1, 25_000), "gzip", "", false},
		{testkit.Text(1, 50_000), "gzip", "window_exceeded", true},
		{testkit.Text(1, 100), "gzip", "overhead_dominates", false},
	} {
		path, parts := "/v1/sweep?points=4&codec="+c.codec, asParts("x", [][]byte{c.x})
		result := decoded[api.Sweep](s.upload(path, parts...))
		suits := strings.Contains(string(s.upload(path+"&format=html", parts...).body), " suits this input.")
		breaks, warnings := result.Series[0].AcceptableUpTo != nil, warningCodes(result.Warnings)
		if breaks != c.breaks || warnings != c.warnings || suits != result.Reliable {
			t.Errorf("%s on %d bytes: breaks %t, suits %t, warnings %q", c.codec, len(c.x), breaks, suits, warnings)
		}
	}
}
