package ingest

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

var testLimits = Limits{
	ObjectBytes: 1 << 20, TotalBytes: 64 << 20, Entries: 1000, Reserve: func(int64) error { return nil },
}

// parse reads a file's name and its options, written as "a.txt header=true".
func parse(call string) (string, Options) {
	words, values := strings.Fields(call), options.Values{}
	for _, word := range words[1:] {
		option, value, _ := strings.Cut(word, "=")
		values[option] = value
	}
	set, err := options.Parse(values, append(Declared, EncodingOption)...)
	if err != nil {
		panic(err)
	}
	return words[0], ReadOptions(set)
}

// readAll returns "name|label|data" for each item, and then "name: reason" for what is skipped.
func readAll(ctx context.Context, how Options, use Use, files ...File) (found []string, report Report, err error) {
	reader := Reader{Options: how, Use: use, Limits: testLimits, Report: &report}
	err = reader.Read(ctx, files, func(item Item) error {
		found = append(found, item.Name+"|"+item.Label+"|"+string(item.Data))
		return nil
	})
	for _, skipped := range report.Skipped {
		found = append(found, skipped.Name+": "+skipped.Reason)
	}
	if err == nil {
		err = report.Err()
	}
	return found, report, err
}

func readFrom(ctx context.Context, call string, file []byte) (found []string, err error) {
	name, how := parse(call)
	found, _, err = readAll(ctx, how, Use{}, File{Name: name, Data: file})
	return found, err
}

// wantItems reads a file from memory, and as a stream.
func wantItems(t *testing.T, call, file string, want ...string) {
	t.Helper()
	name, how := parse(call)
	section := io.NewSectionReader(strings.NewReader(file), 0, int64(len(file)))
	for _, from := range []File{{Name: name, Data: []byte(file)}, {Name: name, Section: section}} {
		if got, _, err := readAll(t.Context(), how, Use{}, from); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s %.200q:\n got %.80q, %v\nwant %.80q", call, file, got, err, want)
			return
		}
	}
}

func wantRefusal(t *testing.T, call, file, want string) {
	t.Helper()
	_, err := readFrom(t.Context(), call, []byte(file))
	packtest.WantFault(t, call+" "+file[:min(len(file), 60)], err, want)
}

func gzipped(file string) string { return string(packtest.Compress(unpack.Gzip, []byte(file))) }

func TestAFileThatHoldsNoOthersIsOneItemAsSent(t *testing.T) {
	zipped := string(packtest.Archive(unpack.Zip, "a", "1", "b", "2"))
	for call, file := range map[string]string{
		"empty": "", "plain.txt": "name,text\r\na,b\r\n", "noise": string(testkit.Noise(1, 3*kinds.HeadBytes)),
		"text.gz": gzipped("words"),
		"one.fa":  ">a\r\nacgt\r\n", "one.fa.gz": gzipped(">a\nACGT\n"), "mail": "> Coming?\nYes.\n> When?\nSoon.\n",
		"letter.docx": zipped, "all.zip split=none": zipped, "t.csv split=none": "text\na\nb\n",
	} {
		wantItems(t, call, file, strings.Fields(call)[0]+"||"+file)
	}
	wantItems(t, "photos/.DS_Store", "x", "photos/.DS_Store: desktop litter")
}

func TestAnArchiveGivesItsFiles(t *testing.T) {
	for _, format := range packtest.Archives {
		archive := packtest.Archive(format, "._a", "x", "set/cats/", "", "set/cats/a", "1", "set/dogs/b.csv", "text\n2",
			"top", "")
		for _, file := range [][]byte{
			archive, packtest.Compress(unpack.XZ, archive),
			packtest.Compress(unpack.Gzip, packtest.Compress(unpack.Zstd, archive)),
		} {
			wantItems(t, "upload labels=folder", string(file), "set/cats/a|cats|1", "set/dogs/b.csv|dogs|text\n2",
				"top||", "._a: desktop litter")
		}
		wantRefusal(t, "t.csv.zip text_column=2", string(archive), "the options describe a table")
	}
}

func TestAHardLinkIsAnItemWithItsTargetsContent(t *testing.T) {
	var packed strings.Builder
	archive := tar.NewWriter(&packed)
	_ = archive.WriteHeader(&tar.Header{Name: "./a", Size: 3})
	_, _ = archive.Write([]byte("one"))
	_ = archive.WriteHeader(&tar.Header{Name: "./b", Typeflag: tar.TypeLink, Linkname: "./a"})
	_ = archive.Close()
	wantItems(t, "set.tgz", gzipped(packed.String()), "a||one", "b||one")
}

func TestFASTAGivesItsRecords(t *testing.T) {
	const file = ">a first\nACGT\nAC\n>b\nTTGACCATGACGATCAGT\n"
	for _, saved := range []string{
		file, gzipped(file), "\uFEFF\n" + strings.ReplaceAll(file, "\n", " \r\n\r\n"),
		strings.ReplaceAll(file, "\n", "\r"), utf16(file), strings.ReplaceAll(file, ">", "> "),
	} {
		wantItems(t, "upload", saved, "a||>a first\nACGT\nAC\n", "b||>b\nTTGACCATGACGATCAGT\n")
	}
	long := ">a\n" + string(testkit.DNA(1, 3*kinds.HeadBytes)) + "\n"
	wantItems(t, "f", long+">\nAC", "a||"+long, "f#0000002||>\nAC\n")
}

func TestABrokenFileIsNamed(t *testing.T) {
	for name, file := range map[string]string{
		"a.txt.gz": "words", "a.csv.gz": "text\na\nb\n", "a.fa.gz": ">a\nACGT\n>b\nACGT\n",
		"a.tgz": string(packtest.Archive(unpack.Tar, "a", "1")),
	} {
		packed := gzipped(file)
		wantRefusal(t, name, packed[:len(packed)-3], `"`+name+`": this gzip file is cut off`)
	}
}

func TestLimitsAreNamed(t *testing.T) {
	large := strings.Repeat("A", int(testLimits.ObjectBytes)+1)
	wantRefusal(t, "f", large, "object_too_large")
	wantRefusal(t, "f.gz", gzipped(large), "object_too_large")
	wantRefusal(t, "f.fa", ">a\nAC\n>b\n"+large, "object_too_large")
	wantRefusal(t, "f.csv", "text\n"+large+"\n", "line 2: it is over 1 MiB")
	wantRefusal(t, "f.jsonl", `{"text": "`+large+`"}`, "line 1: it is over 1 MiB")
	wantRefusal(t, "f.csv", "text\n\""+strings.Repeat("A\n", len(large)/2+1)+`"`, "line 2: it is over 1 MiB")
	wantRefusal(t, "f.csv", "text\n"+strings.Repeat("row\n", testLimits.Entries+1),
		"over 1000 files, records or rows, which is the limit")
	wantRefusal(t, "f.csv", "name,text\n"+large[:5000]+",a\n", "name_too_long")
	wantRefusal(t, "f", gzipped(gzipped(gzipped(gzipped(gzipped("core"))))), "nested_too_deep")
}

func TestBombsAreRefusedInLittleMemory(t *testing.T) {
	const tarEnd = 1024
	member := packtest.Archive(unpack.Tar, "zeros", string(make([]byte, 128<<10)))
	for call, bomb := range map[string]struct {
		file []byte
		code string
	}{
		"stated.zip":  {packtest.Stating(unpack.Zip, 100e9), "object_too_large"},
		"stated.tar":  {packtest.Stating(unpack.Tar, 100e9), "object_too_large"},
		"zeros":       {packtest.Repeated(make([]byte, 128<<10)), "object_too_large"},
		"members.tar": {packtest.Repeated(member[:len(member)-tarEnd]), "unpacks_too_large"},
		// A skippable zstd frame unpacks to nothing.
		"nothing": {
			packtest.Repeated(append([]byte("\x50\x2a\x4d\x18\x00\x00\x02\x00"), make([]byte, 128<<10)...)),
			"unpacks_too_large",
		},
	} {
		var err error
		taken := packtest.Allocated(func() { _, err = readFrom(t.Context(), call, bomb.file) })
		if taken > uint64(testLimits.TotalBytes/2) {
			t.Errorf("%s took %d bytes", call, taken)
		}
		packtest.WantFault(t, call, err, bomb.code)
	}
}

func TestWhatPacksVeryWellIsStillRead(t *testing.T) {
	files := slices.Repeat([]string{"zeros", string(make([]byte, 512<<10))}, 12)
	got, err := readFrom(t.Context(), "f", packtest.Compress(unpack.Zstd, packtest.Archive(unpack.Tar, files...)))
	if err != nil || len(got) != 12 {
		t.Errorf("%d items, %v", len(got), err)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, file := range append(packtest.Samples("text\na\n"), []byte("text\na\n")) {
		if _, err := readFrom(ctx, "f.csv", file); !errors.Is(err, context.Canceled) {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	calls := []string{
		"f", "f split=folders", "f.csv encoding=shift_jis", "f.csv", "f.tsv", "f.jsonl",
		"f text_column=2 label_column=1", "f header=true text_column=1 name_column=id",
	}
	for i := range calls {
		for _, file := range []string{
			">a\nACGT\n>b\nAC\n", "Title\nid,text\n1,\"a\r\n\"\"b\"\n", "x\ty\n",
			`{"text": "a", "id": 1, "more": [{}]}`,
		} {
			f.Add(uint8(i), []byte(file))
		}
	}
	for _, file := range packtest.Samples("text\na\n") {
		f.Add(uint8(1), file)
	}
	f.Fuzz(func(t *testing.T, call uint8, file []byte) {
		chosen := calls[int(call)%len(calls)]
		atOnce, err := readFrom(t.Context(), chosen, file)
		if err != nil {
			packtest.WantFault(t, file, err, "")
			return
		}
		wantItems(t, chosen, string(file), atOnce...)
	})
}
