package prepare

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

func wrap(sequence string, width int, end string) string {
	return string(bytes.Join(slices.Collect(slices.Chunk([]byte(sequence), width)), []byte(end))) + end
}

func TestOneSequenceHoweverItIsWritten(t *testing.T) {
	for seed := range 300 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		sequence, end := string(testkit.DNA(seed, 64+random.IntN(300))), pick("\n", "\r\n", "\r")
		written := pick(sequence, strings.ToLower(sequence), strings.ToLower(sequence[:30])+sequence[30:])
		sent := pick("", "\uFEFF", end) + pick("", ">id"+end, "> id 5'->3' é"+end, ">"+end) + wrap(written, 1+random.IntN(120), pick("", " ")+end) + pick("", end)
		if got, err := auto(t, []byte(sent)); err != nil || string(got.Data) != sequence {
			t.Fatalf("%q gave %q, %v", sent, got.Data, err)
		}
	}
}

func TestRecordsArePartedByALineFeed(t *testing.T) {
	wantContent(t, ">a\nacgt\nAC\n\n>b\nTTGACCATGACGATCAGT", "ACGTAC\nTTGACCATGACGATCAGT", "fasta")
	wantContent(t, ">p1\nMKV-L*\n>p2\nMQ\n", "MKV-L*\nMQ", "fasta")
	long := strings.Repeat("ACGT", (64 << 10))
	wantContent(t, ">a\n"+long+"\n>empty\n>c\nA\n>last", long+"\n\nA\n", "fasta")
}

func TestWordsAreNotTakenForSequences(t *testing.T) {
	for _, text := range []string{
		"> Are you coming?\nYes, at eight.\n", "> Are you coming?\nyes\n", ">Are you coming\nNo.\n", ">> old\n> newer\nOK\n", ">only a quotation\n",
		">Who is it\n>at the door\n\nAnna\n", ">first line\n>second line\nOK\n", ">Which pet\nA cat\n", ">Thoughts\nthat sounds good to me so let us do it\n",
		">a\n" + strings.Repeat("ACGT", 20) + ">b", ">a\n" + strings.Repeat("ACGT", (64<<10)) + "\nIs this right?\n",
		strings.Repeat("a", 64-1) + "\n", strings.Repeat("acgt", 40) + "e",
	} {
		wantContent(t, text, text)
	}
}
