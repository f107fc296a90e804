package squeeze

import (
	"bytes"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func anyMemory(int64) error { return nil }

var spaceRuns = regexp.MustCompile(`[ \t\n\v\f\r]+`)

func checkAgainstPlainCode(t *testing.T, data []byte) {
	t.Helper()
	got, ascii, _ := Text(data, anyMemory)
	want := spaceRuns.ReplaceAll(data, []byte(" "))
	if !bytes.Equal(got, want) || ascii == slices.ContainsFunc(data, func(b byte) bool { return b >= 0x80 }) {
		t.Fatalf("%q folds to %q, ASCII %v", data, got, ascii)
	}
	kept := slices.DeleteFunc(bytes.Clone(data), func(b byte) bool { return b != '?' && (b|32 < 'a' || b|32 > 'z') })
	for nucleotides, spelling := range map[bool]*strings.Replacer{
		true:  strings.NewReplacer(strings.Split("UT?NXNRNYNSNWNKNMNBNDNHNVN", "")...),
		false: strings.NewReplacer("?", "X"),
	} {
		if got, _ := Sequence(data, nucleotides,
			anyMemory); string(got) != spelling.Replace(strings.ToUpper(string(kept))) {
			t.Fatalf("%q has the letters %q", data, got)
		}
	}
}

func TestRandomBytesMatchPlainCode(t *testing.T) {
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		data := bytes.Repeat([]byte("A"), random.IntN(2)*(trialBytes-random.IntN(3)))
		for range random.IntN(200) {
			data = append(data, []byte{' ', '\n', 'u', byte(random.IntN(128 << (seed % 2)))}[random.IntN(4)])
		}
		checkAgainstPlainCode(t, data)
	}
}

func TestARunAcrossTwoCallsOfAssemblyIsOneSpace(t *testing.T) {
	checkAgainstPlainCode(t, []byte("\n"+strings.Repeat("a", 1<<20-2)+"  "+strings.Repeat("b", 64)))
}

func FuzzSqueeze(f *testing.F) {
	f.Add([]byte("one  two\r\n\tacgu? and enough to fill a block of 32 bytes"))
	f.Fuzz(checkAgainstPlainCode)
}
