package ingest

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
)

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestOneTableHoweverItIsSaved(t *testing.T) {
	const clean = "name,text,label\na,\"café, please\",x\nb,\"say \"\"hi\"\" twice\",y\n"
	for _, file := range []string{
		clean, "\uFEFF" + clean, utf16(clean), gzipped(clean), strings.TrimSpace(clean),
		strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, "\n", ",\n,,,\n \n"),
		"Survey of texts\nExported,Monday,\n\n" + clean, "sep=,\n" + clean, "Text\n" + clean,
		"Label;Extra;NAME ;Text\nx;1;a;café, please\ny;2;b;say \"hi\" twice\n",
		"id\tcontent\tclass\na\tcafé, please\tx\nb\tsay \"hi\" twice\ty\n",
		"name, text, label\na, \"café, please\", x\nb, say \"hi\" twice, y\n",
		"name|text|label\na|café, please|x\nb|say \"hi\" twice|y\n",
		`{"name": "a", "text": "café, please", "label": "x"}` + "\n\n" +
			`{"Label": "y", "more": [1], "Text": "say \"hi\" twice", "id": "b"}`,
	} {
		wantItems(t, "t.csv", file, "a|x|café, please", `b|y|say "hi" twice`)
	}
}

func TestOptionsNameTheColumns(t *testing.T) {
	const byNumber = "t label_column=1 text_column=2"
	for _, c := range [][2]string{
		{byNumber, "x\tone, two\ny\tmessage\n"},
		{byNumber, "x;one, two\ny;message\n"},
		{byNumber, "class\tcontent\nx\tone, two\ny\tmessage\n"},
		{byNumber, "Title,\nkind,Text\nx,\"one, two\"\ny,message\n"},
		{byNumber + " header=true", "Title\nkind;words\nx;one, two\ny;message\n"},
		{byNumber + " delimiter=:", "x:one, two\ny:message\n"},
		{"t label_column=text text_column=Words", "text;words\nx;one, two\ny;message\n"},
		{"t label_column=k text_column=w", `{"k": "x", "w": "one, two"}` + "\n" + `{"k": "y", "w": "message"}`},
	} {
		wantItems(t, c[0], c[1], "t#0000001|x|one, two", "t#0000002|y|message")
	}
	wantItems(t, "t text_column=1 header=false", "text\nmore, words\n", "t#0000001||text", "t#0000002||more, words")
}

func TestARowWithoutTextIsNamedOrKeepsItsPlace(t *testing.T) {
	for name, file := range map[string]string{
		"t.csv": "text,year\n ,1\ntwo,2\n,3\nfour,4\n",
		"u.csv": "text\n\"\"\ntwo\n\"\"\nfour\n",
		"t.jsonl": "\n" + `{"year": NaN}` + "\n" + `{"text": "two"}` + "\n" + `{"text": null}` + "\n" +
			`{"text": "four"}`,
	} {
		id := name + "#000000"
		wantItems(t, name, file, id+"2||two", id+"4||four", id+"1: no text on line 2", id+"3: no text on line 4")
		got, _, err := readAll(t.Context(), Options{}, Use{KeepsRows: true}, File{Name: name, Data: []byte(file)})
		want := []string{id + "1||", id + "2||two", id + "3||", id + "4||four"}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q, %v", got, err)
		}
	}
}

func TestABlankRowCountsWhereOnlyItsPlaceTellsARow(t *testing.T) {
	for _, file := range []string{"text,label\none,\n,\nthree,\n,\n", "text\none\n\nthree\n\n"} {
		wantItems(t, "t.csv", file, "t.csv#0000001||one", "t.csv#0000003||three", "t.csv#0000002: no text on line 3")
	}
	wantItems(t, "t.csv", "text\r\r\none\r\r\ntwo\r\r\n", "t.csv#0000001||one", "t.csv#0000002||two")
}

func TestQueriesLineUpWithTheirSheet(t *testing.T) {
	file := File{Name: "q.csv", Data: []byte("id,text\na,1\n,\nid,text\nb,2\n")}
	got, _, err := readAll(t.Context(), Options{}, Use{Queries: true, KeepsRows: true}, file)
	if want := []string{"a||1", "q.csv#0000002||", "q.csv#0000003||", "b||2"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestARepeatedHeaderIsNamed(t *testing.T) {
	wantItems(t, "t.csv", "id,text\na,1\nid,text\nb,2\n", "a||1", "b||2", "t.csv, line 3: it repeats the header")
}

func TestATableInAnotherEncoding(t *testing.T) {
	const table = "name;text\nкот;спит\n"
	legacy, _ := charmap.Windows1251.NewEncoder().String(table)
	wide, _ := utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewEncoder().String(table)
	for _, file := range []string{table, legacy, wide, gzipped(legacy)} {
		wantItems(t, "t.csv encoding=windows-1251", file, "кот||спит")
	}
	long := strings.Repeat("x", 100_000)
	wantItems(t, "t.csv encoding=windows-1251", strings.Replace(legacy, "\n", "\na;"+long+"\n", 1), "a||"+long,
		"кот||спит")
}

func TestAnAmbiguousTableNamesTheFileAndTheLine(t *testing.T) {
	for file, want := range map[string]string{
		"":                                      "line 1: the table is empty",
		"a,words\nb,more\n":                     `line 1: no column is headed "text"`,
		"a,words\nname,text\nb,more\n":          `line 1: no column is headed "text"`,
		"body,content\na,b\n":                   `line 1: both "body" (column 1) and "content" (column 2)`,
		"name,text\na,one, two\n":               "line 2: it has 3 cells, and the table 2 columns",
		"name,text,,\na,one, two,,\n":           "line 2: it has 3 cells, and the table 2 columns",
		"name,text\na,b\n\nc\n":                 "line 4: it has 1 cells",
		"name,text\na,\"open\nb,more\n":         "line 2: a cell opens a quote",
		"id\ttext\na\t\"open\nb\tend\"\n":       "line 2: a cell opens a quote",
		"name,text\na,caf\xe9\n":                "line 2: it is not UTF-8",
		`{"text": "a"}` + "\n" + `{"text": "b"`: "line 2: it is not one JSON object",
		`{"text": "a"} {"text": "b"}`:           "line 1: it is not one JSON object",
		`{"text": ["a"]}`:                       `line 1: "text" is a list or an object`,
		`{"y": "a"}` + "\n" + `{"x": "b"}`:      `no column is headed "text"`,
		"id,text\n1,\n2, \n":                    `the column "text" is empty in all 2 rows`,
		"id,text\n":                             "the table has no rows",
	} {
		wantRefusal(t, "t.csv", file, `"t.csv": `+want)
	}
	wantRefusal(t, "t text_column=3", "a,b\n", "line 1: it has 2 cells, and column 3 is asked for")
	wantRefusal(t, "t header=false", "a,b\n", "must be numbers")
}

func TestWhatTheStandardWritersWriteIsReadBack(t *testing.T) {
	pieces := []string{"word", " ", ",", ";", "|", `"`, `""`, "\n", "é", "{", ">", `\`}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var table, lines bytes.Buffer
		rows := csv.NewWriter(&table)
		rows.Comma, rows.UseCRLF = rune(",;\t|"[seed%4]), seed%3 == 0
		_ = rows.Write([]string{"text", "name", "label"})
		var want []string
		for i := range 1 + random.IntN(25) {
			name, text := fmt.Sprint("n,", i), ""
			for range random.IntN(8) {
				text += pieces[random.IntN(len(pieces))]
			}
			text += "." + pieces[random.IntN(len(pieces))]
			_ = rows.Write([]string{text, name, "l"})
			_ = json.NewEncoder(&lines).Encode(map[string]string{"text": text, "name": name, "label": "l"})
			want = append(want, name+"|l|"+text)
		}
		rows.Flush()
		wantItems(t, "t.csv", table.String(), want...)
		wantItems(t, "t.jsonl", lines.String(), want...)
	}
}

func BenchmarkRows(b *testing.B) {
	const count = 100_000
	limits := testLimits
	limits.Entries, limits.TotalBytes = math.MaxInt, math.MaxInt64
	words := strings.Repeat("some words, ", 75)
	for name, line := range map[string]string{
		"short.csv":     `item12345,"a short text, of about sixty bytes, as a review has",good`,
		"long.csv":      `item12345,"` + words + `",good`,
		"long.jsonl":    `{"name": "item12345", "text": "` + words + `", "label": "good"}`,
		"escapes.jsonl": `{"name": "item12345", "text": "` + strings.Repeat(words[:76]+`\u00e9\n\"`, 10) + `"}`,
	} {
		b.Run(name, func(b *testing.B) {
			file := File{Name: name, Data: bytes.Repeat([]byte(line+"\n"), count)}
			if strings.HasSuffix(name, ".csv") {
				file.Data = append([]byte("name,text,label\n"), file.Data...)
			}
			b.SetBytes(int64(len(file.Data)))
			for b.Loop() {
				reader := Reader{Limits: limits, Report: &Report{}}
				if err := reader.Read(b.Context(), []File{file}, func(Item) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzReadLabels(f *testing.F) {
	f.Add("a,x\nb,y\n")
	f.Add("Title\nlabel;year;name\nx;1;a.txt\n")
	f.Fuzz(func(t *testing.T, file string) {
		reader := Reader{Limits: testLimits}
		labels, err := reader.ReadLabels(t.Context(), File{Name: "labels", Data: []byte(file)})
		if err != nil {
			packtest.WantFault(t, file, err, "")
			return
		}
		if label := labels.Of("set/a.txt", ""); !utf8.ValidString(label) || label != strings.TrimSpace(label) {
			t.Errorf("the label %q", label)
		}
	})
}
