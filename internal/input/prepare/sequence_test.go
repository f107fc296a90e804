package prepare

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func wrap(sequence string, width int, end string) string {
	return string(bytes.Join(slices.Collect(slices.Chunk([]byte(sequence), width)), []byte(end))) + end
}

func numbered(sequence string) string {
	var lines strings.Builder
	for at := 0; at < len(sequence); at += 60 {
		fmt.Fprintf(&lines, "%9d %s\n", at+1, wrap(strings.ToLower(sequence[at:min(at+60, len(sequence))]), 10, " "))
	}
	return lines.String()
}

func asFASTA(sequence string) string { return ">s1 a sample\n" + wrap(sequence, 70, "\n") }

func asFASTQ(sequence string) string {
	return "@s1 a sample\n" + sequence + "\n+\n" + strings.Repeat("@", len(sequence)) + "\n"
}

func asGenBank(sequence string) string {
	return "LOCUS       OLD   99 bp    DNA\nDEFINITION  a\n            sample\nVERSION     s1\nORIGIN\n" +
		numbered(sequence) + "//\n"
}

func asEMBL(sequence string) string {
	return "ID   s1; SV 1; linear; 99 BP.\nDE   a\nDE   sample\nSQ   Sequence 99 BP;\n" + numbered(sequence) + "//\n"
}

func protein(seed, length int) string {
	random, residues := rand.New(rand.NewPCG(uint64(seed), 1)), make([]byte, length)
	for i := range residues {
		residues[i] = "ACDEFGHIKLMNPQRSTVWY"[random.IntN(20)]
	}
	return string(residues)
}

func TestOneSequenceHoweverItIsWritten(t *testing.T) {
	for seed := range 500 {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		sequence := string(testkit.DNA(seed, 64+random.IntN(3000)))
		written := pick(sequence, strings.ToLower(sequence), strings.ReplaceAll(sequence, "T", "U"))
		header := pick("", ">id\n", "> id 5'->3' é\n", ">\n", ";note\n>id\n;note\n", "A title\n>id\n")
		lines := pick(wrap(written, 10+random.IntN(120), pick("\n", " \n", "--\n")), numbered(written))
		file := pick(header+lines, header+lines, asFASTQ(written), asGenBank(written), asEMBL(written))
		sent := pick("", "\uFEFF") +
			strings.ReplaceAll(pick("", "\n")+file+pick("", "\n"), "\n", pick("\n", "\r\n", "\r"))
		if got, err := auto(t, []byte(sent)); err != nil || string(got.Data) != sequence || got.Doubts != nil {
			t.Fatalf("%q gave %q, %v, %v", sent, got.Data, got.Doubts, err)
		}
	}
	residues := protein(1, 300) + "U"
	for _, sent := range []string{wrap(residues, 60, "\n"), asFASTA(residues + "*"), asGenBank(residues), ">p\n" +
		numbered(residues)} {
		if got, err := auto(t, []byte(sent)); err != nil || string(got.Data) != residues {
			t.Errorf("%q gave %q, %v", sent, got.Data, err)
		}
	}
}

func TestABareProteinEqualsItsFASTAInAnyCase(t *testing.T) {
	for length := 32; length < 900; length++ {
		residues := protein(length, length)
		lower := strings.ToLower(residues)
		forms := []string{lower, lower + "*\n", wrap(lower, 60, "\r\n"), wrap(residues, 10, " "), numbered(residues)}
		if length >= 100 {
			forms = append(forms, residues[:length/2]+lower[length/2:])
		}
		for _, sent := range append(forms, asFASTA(lower)) {
			if got, err := auto(t, []byte(sent)); err != nil || string(got.Data) != residues {
				t.Fatalf("%q gave %q, %v", sent, got.Data, err)
			}
		}
	}
}

func TestASequenceInsideAnotherFile(t *testing.T) {
	dna := string(testkit.DNA(1, 300))
	wantContent(t, "LOCUS       pX\nORIGIN\n"+numbered(dna)+"//\n", dna, "genbank")
	wantContent(t, "##gff-version 3\ns1\t.\tCDS\t1\t90\n##FASTA\n"+asFASTA(dna), dna, "fasta")
	wantContent(t, asFASTA(strings.Repeat("-", 5000)+dna), dna, "fasta")
	wantContent(t, docx(paragraph(run("&gt;s1"))+paragraph(run(dna[:60]))+paragraph(run(dna[60:]))), dna,
		"docx", "fasta")
	for _, start := range []string{" 2 300\nHuman     ", "MUSCLE (3.8) multiple sequence alignment\n", "#mega\n"} {
		wantDoubt(t, start+dna, reading.Unread, "as FASTA")
	}
	wantContent(t, "2 300\nis the input of the first test case", "2 300 is the input of the first test case", "spaces")
}

func TestCodesOfAmbiguityAreUnknownBasesOnlyAmongNucleotides(t *testing.T) {
	dna, residues := string(testkit.DNA(1, 300)), protein(1, 300)
	wantContent(t, asFASTA("RYswkmBDHVX?"+dna+"y"), strings.Repeat("N", 12)+dna+"N", "fasta")
	wantContent(t, asFASTA(residues), residues, "fasta")
}

func TestBiopythonsFilesGiveItsSequences(t *testing.T) {
	const script = `
import sys
from Bio import SeqIO, Seq, SeqRecord
records = [SeqRecord.SeqRecord(Seq.Seq(s), id=f"X{i}", description="a long title " * 9,
                               annotations={"molecule_type": "DNA"},
                               letter_annotations={"phred_quality": [31] * len(s)})
           for i, s in enumerate(sys.argv[2:])]
SeqIO.write(records, sys.stdout, sys.argv[1])`
	python, first, second := testkit.Python(t, "Bio"), string(testkit.DNA(1, 777)), string(testkit.DNA(2, 61))
	for _, format := range []string{"fasta", "fastq", "genbank", "embl"} {
		file, err := exec.Command(python, "-c", script, format, first, second).Output()
		if err != nil {
			t.Fatal(err)
		}
		wantContent(t, string(file), first+"\n"+second, format)
	}
}

func TestRecordsAreListedAndPartedByALineFeed(t *testing.T) {
	wantContent(t, ">a\nacgt\nAC\n\n>b\nTTGACCATGACGATCAGT", "ACGTAC\nTTGACCATGACGATCAGT", "fasta")
	wantContent(t, ">p1\nMKV-L*\n>p2\nMQ\n", "MKVL\nMQ", "fasta")
	long := string(testkit.DNA(1, 100_000))
	wantContent(t, ">a\n"+long+"\n>empty\n>c\nA?>joined.1\nC\n>last", long+"\n\nAN\nC\n", "fasta")
	wantContent(t, ">"+long[:40]+"\n"+long[:40]+"\n>"+long[40:80]+"\n"+long[40:80], long[:40]+"\n"+long[40:80], "fasta")

	want := []reading.Record{{Name: "s1", Description: "a sample"}, {Name: "s1", Description: "a sample", Start: 101}}
	for _, write := range []func(string) string{asFASTA, asGenBank, asEMBL} {
		first, second := write(long[:100]), write(long[100:150])
		for _, sent := range [][]byte{[]byte(first + second), packtest.Archive(unpack.Tar, "b", second, "a", first)} {
			if got, err := auto(t, sent); err != nil || !slices.Equal(got.Records, want) {
				t.Errorf("%.40q: %v, %v", first, got.Records, err)
			}
		}
	}
}

func TestReadsAndRecordsWithoutASequenceAreDoubted(t *testing.T) {
	read := string(testkit.DNA(1, 150))
	wantDoubt(t, strings.Repeat(asFASTQ(read), 3), reading.Reads, "send formula=contained")
	wantDoubt(t, strings.Repeat(asFASTA(read), 1000), reading.Reads, "assemble")
	wantDoubt(t, "LOCUS       X   99 bp    DNA\nCONTIG      join(Y:1..99)\n//\n", reading.Unread,
		"without its sequence")
	wantDoubt(t, "@HD\tVN:1.6\n", reading.Unread, "aligned reads")
}

func TestWordsAreNotTakenForSequences(t *testing.T) {
	for _, text := range []string{
		"> Are you coming?\nYes, at eight.\n", "> Are you coming?\nyes\n", ">Are you coming\nNo.\n",
		">> old\n> newer\nOK\n",
		">only a quotation\n", ">Who is it\n>at the door\n\nAnna\n", ">first line\n>second line\nOK\n",
		">Which pet\nA cat\n",
		">Thoughts\nthat sounds good to me so let us do it\n", ">Did you delete it?\nYES\n>And the backup?\nNEVER\n",
		">Coming\nYES\n", ">Send the key\n" + base64.StdEncoding.EncodeToString(testkit.Noise(1, 90)),
		"@anna\nat\n+1\n", "LOCUS of control, in 3 parts", "ID   name\n1    Anna",
		"a cat can act at a tug; an ant cannot",
		"allhumanbeingsarebornfreeandequalindignityandrights", "TestTheFairLimitIsTheLargestWithinTheRange",
		"internal-ledger-writer-staging.eu-west.example\ninternal-ledger-reader-staging.eu-west.example",
		"background\nboundaries\ncomputable\ndictionary\nprocessing", strings.Repeat("deadfacecafe0123", 4),
		"TestClientHandshakeContextCancellation tests that canceling", "systemstack(entersyscallWakeSysmon)",
		"ALL HUMAN BEINGS ARE BORN FREE AND EQUAL IN DIGNITY AND RIGHTS",
	} {
		if got, err := auto(t, []byte(text)); err != nil ||
			string(got.Data) != strings.Join(strings.Fields(text), " ") {
			t.Errorf("%q gave %q, %v", text, got.Data, err)
		}
	}
}

// differing returns how many bytes of the longer lie between the start and the end that two contents share.
func differing(a, b []byte) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b))
}

func TestOneChangedByteChangesLittleContent(t *testing.T) {
	dna, residues := strings.ToLower(string(testkit.DNA(1, 400))), protein(1, 400)
	prose := strings.ReplaceAll(string(testkit.Text(1, 400)), " ", "  \r\n")
	for _, sample := range []struct{ head, body, tail string }{
		{"", prose, ""}, {"", strings.Repeat("Весной\tвода  уходит. ", 12), ""}, {">Is that so?\n", prose, ""},
		{"", dna, ""}, {"", wrap(dna, 60, "\n"), ""}, {"", numbered(dna), ""}, {"", wrap(residues, 60, "\n"), ""},
		{"", wrap(strings.ToLower(residues), 60, "\n"), ""},
		{">s\n", dna, "\n"}, {">s\n", wrap(dna, 60, "\n"), ""}, {">p\n", wrap(residues, 60, "\n"), ""},
		{"@r\n", dna, "\n+\n" + strings.Repeat("I", 400)}, {"LOCUS  X 400 bp\nORIGIN\n", numbered(dna), "//\n"},
	} {
		file := []byte(sample.head + sample.body + sample.tail)
		want, _ := auto(t, file)
		for at := len(sample.head); at < len(file)-len(sample.tail); at++ {
			for _, b := range []byte{0, '\n', ' ', '>', ';', '?', '@', '+', '#', '/', '1', 'y', 'E', 0xff, byte(at)} {
				changed := bytes.Clone(file)
				changed[at] = b
				// At worst one line is taken for a comment.
				if got, err := auto(t, changed); err != nil || differing(got.Data, want.Data) > 62 {
					t.Fatalf("%q gave %q, %v", changed, got.Data, err)
				}
			}
		}
	}
}

func FuzzSequenceFiles(f *testing.F) {
	for _, write := range []func(string) string{asFASTA, asFASTQ, asGenBank, asEMBL, numbered} {
		f.Add(strings.Repeat(write(string(testkit.DNA(1, 80))), 2))
	}
	f.Fuzz(func(t *testing.T, file string) {
		got, err := auto(t, []byte(file))
		if err != nil {
			packtest.WantFault(t, file, err, "")
		}
		for i, record := range got.Records {
			if record.Start > len(got.Data) || i > 0 && record.Start < got.Records[i-1].Start {
				t.Fatalf("%q has the records %v", file, got.Records)
			}
		}
	})
}
