package search

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"
)

func TestVote(t *testing.T) {
	query, like, unlike := []byte("the river rose"), []byte("the river fell"), []byte("Река вышла из берегов")
	for name, c := range map[string]struct {
		voters []Voter
		label  string
		votes  int
		weight float64
	}{
		"one near, two far": {[]Voter{{"a", 0.5, like}, {"b", 0.75, like}, {"b", 0.75, like}}, "a", 1, 9. / 11},
		"all as near":       {[]Voter{{"a", 0.5, like}, {"b", 0.5, like}, {"b", 0.5, like}}, "b", 2, 2. / 3},
		"a tie":             {[]Voter{{"b", 0.5, like}, {"a", 0.5, like}}, "b", 1, 0.5},
		"an exact match":    {[]Voter{{"b", 0.05, like}, {"b", 0.05, like}, {"a", 0.06, query}}, "a", 1, 1},
		"exact matches":     {[]Voter{{"a", 0, query}, {"b", 0, query}, {"b", 0, query}}, "b", 2, 2. / 3},
		"below 0":           {[]Voter{{"a", -0.1, like}, {"b", 1, like}}, "a", 1, 1},
		"none under 1":      {[]Voter{{"a", 1, like}, {"a", 1.1, like}}, "", 0, 0},
		"only a header":     {[]Voter{{"a", 0.8, unlike}}, "", 0, 0},
		"no voters":         {nil, "", 0, 0},
	} {
		got := Vote(query, c.voters)
		if string(got.Label) != c.label || got.Votes[c.label] != c.votes ||
			math.Abs(got.Weights[c.label]-c.weight) > 1e-12 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestAQueryThatSharesOnlyAFewRunsGetsNoLabel(t *testing.T) {
	news := []byte("net income rose in the third quarter, and the company said that it will pay a dividend in march")
	for query, want := range map[string]string{
		"Der Hund schläft in seinem Korb unter dem Fenster": "",
		"the company said that income fell":                 "earn",
	} {
		if got := Vote([]byte(query), []Voter{{"earn", 0.99, news}}); string(got.Label) != want {
			t.Errorf("%q: got %+v, want %q", query, got, want)
		}
	}
}

func TestOverlapAgreesWithTryingEveryRun(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(length int) (data []byte) {
		for range length {
			data = append(data, byte(random.IntN(4)))
		}
		return data
	}
	for range 2000 {
		a := draw(random.IntN(15))
		b, want := draw(len(a)+random.IntN(15)), false
		for run, i := min(4, len(a)), 0; run > 0 && i+run <= len(a); i++ {
			want = want || bytes.Contains(b, a[i:i+run])
		}
		if overlap(a, b) != want || overlap(b, a) != want {
			t.Fatal(a, b, want)
		}
	}
}

func TestAnOutcomeWithoutALabelStillHasTheKey(t *testing.T) {
	got, err := json.Marshal(Vote([]byte("text"), nil))
	if want := `{"label":null,"votes":{}}`; err != nil || string(got) != want {
		t.Errorf("%s and %v, want %s", got, err, want)
	}
}
