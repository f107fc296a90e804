package prepare

import (
	"testing"

	"golang.org/x/text/encoding/charmap"

	"github.com/ncdserver/ncdserver/internal/input/plaintext"
	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/sourcecode"
)

func TestOptionsAndNamesDecideHowAFileIsRead(t *testing.T) {
	const source = "a = b // 2 # c\n"
	utf16le, _ := plaintext.Encoding("utf-16le")
	code, asJava := Options{Mode: Code}, Options{Mode: Code, Language: sourcecode.Named("java")}
	for _, c := range []struct {
		options                 Options
		name, sent, want, doubt string
	}{
		{code, "a.py", source, "x=x//2", ""},
		{code, "a.C", source, "x=x", ""},
		{asJava, "a.py", source, "x=x", ""},
		{defaults, "a.py", source, "a = b // 2 # c", ""},
		{code, "README", source, "a = b // 2 # c", reading.UnknownLanguage},
		{asJava, "a.class", "\x00\x01", "\x00\x01", reading.UnknownLanguage},
		{asJava, "a.zip", zipOf("b.py", source, "a.java", source, "notes.txt", "mine"), "x=x\nx=x//2", reading.LeftOut},
		{asJava, "a.zip", zipOf("a.txt", source), "x=x", ""},
		{code, "", notebook(`{"cell_type": "markdown", "source": "Why"}, {"cell_type": "code", "source": "a # b"}`),
			"x", ""},
		{Options{Mode: Code, Encoding: charmap.Windows1251}, "a.py", "\xe2 = '\xe2'", `x="в"`, ""},
		{Options{Encoding: utf16le}, "", "2\x04 \x00 \x00a\x00", "в a", ""},
		{Options{Mode: Decoded}, "", "\uFEFF>a\nacgt  \r\n", ">a\nacgt  \r\n", ""},
	} {
		got, err := c.options.Prepare(t.Context(), c.name, []byte(c.sent),
			Limits{MaxBytes: testLimit, Reserve: anyMemory})
		doubt := ""
		for _, d := range got.Doubts {
			doubt += d.Code
		}
		if err != nil || string(got.Data) != c.want || doubt != c.doubt {
			t.Errorf("%s, %.40q: %q, %q, %v", c.name, c.sent, got.Data, doubt, err)
		}
	}
}
