package plaintext

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/reading/readtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// plainFold is Fold, written for clarity alone.
func plainFold(text string) string {
	for c, spelling := range spellings {
		text = strings.ReplaceAll(text, string(c), spelling)
	}
	return norm.NFC.String(strings.Join(strings.Fields(text), " "))
}

func checkFold(t *testing.T, text string) {
	t.Helper()
	r, sent := readtest.New(t), []byte(text)
	got, err := Fold(r, sent)
	if want := plainFold(text); err != nil || string(got) != want || string(sent) != text {
		t.Fatalf("%+q gave %+q (%v), want %+q", text, got, err, want)
	}
	if changed := string(got) != text; changed != (len(r.Steps) > 0) {
		t.Fatalf("%+q gave %+q by %q", text, got, r.Steps)
	}
}

func TestFoldingEqualsPlainCode(t *testing.T) {
	pieces := []string{
		"e", "\u0301", "\u0323", "\u0316", "é", "и", "\u0306", "中", "ᄒ", "ᅡ", "ᆫ", "하", "\u212b", "\u0958", "क",
		"\u094d",
		"\u05b0", "\xff", " ", "\n", "\u00a0", "\u3000", "\u00ad", "ﬃ", "’", "—", "😀", "\U0001d15e", "plain words",
	}
	for seed := range uint64(3000) {
		random, text := rand.New(rand.NewPCG(seed, 0)), ""
		for range random.IntN(30) {
			text += strings.Repeat(pieces[random.IntN(len(pieces))], 1+random.IntN(2)*random.IntN(2)*random.IntN(8))
		}
		checkFold(t, text)
	}
}

func TestEveryCharacterComposesFromItsParts(t *testing.T) {
	var whole, parts strings.Builder
	for c := range rune(0x30000) {
		if decomposed := norm.NFD.String(string(c)); decomposed != string(c) {
			padding := strings.Repeat("a", int(c%100))
			whole.WriteString(padding + " " + string(c))
			parts.WriteString(padding + " " + decomposed)
		}
	}
	checkFold(t, whole.String())
	checkFold(t, parts.String())
}

func TestTypographyDoesNotCount(t *testing.T) {
	r := readtest.New(t)
	got, _ := Fold(r, []byte("“It’s the ﬁrst\u00a0oﬃce—co\u00adop…”\r\n"))
	if string(got) != `"It's the first office--coop..."` || !slices.Equal(r.Steps, []string{"spaces", "typography"}) {
		t.Errorf("%q by %q", got, r.Steps)
	}
}

func TestAGivenEncodingIsForTextsThatAreNotUTF8(t *testing.T) {
	for label, text := range map[string]string{
		"windows-1251": "Весной вода уходит.", "latin1": "déjà vu", "shift_jis": "すべての人間は自由である",
		"gbk": "人人生而自由，在尊严和权利上一律平等", "iso-2022-jp": "すべての人間", "utf-16le": "plain, и ещё",
	} {
		given, err := Encoding(label)
		if err != nil {
			t.Fatal(err)
		}
		saved, _ := given.NewEncoder().String(text)
		for sent, want := range map[string]string{
			saved: text, text: text, "\uFEFF" + text: text, text + "\xff": text + "\xff",
		} {
			if got, err := Decode(readtest.New(t), []byte(sent), given); err != nil || string(got) != want {
				t.Errorf("%s: %q gave %q, %v", label, sent, got, err)
			}
		}
	}
	for _, label := range []string{"klingon", "iso-2022-kr"} {
		if _, err := Encoding(label); err == nil {
			t.Errorf("%s was accepted", label)
		}
	}
}

func TestATextThatIsNotUTF8IsDoubted(t *testing.T) {
	for text, want := range map[string]bool{
		"\xc2\xe5\xf1\xed\xee\xe9 \xe2\xee\xe4\xe0": true, "caf\xe9": true,
		"Весной \xff вода": false, string(testkit.Text(1, 5000)) + "\xe9": false,
	} {
		r := readtest.New(t)
		if _, err := Fold(r, []byte(text)); err != nil || (len(r.Doubts) == 1) != want {
			t.Errorf("%.30q: %v, %v", text, r.Doubts, err)
		}
	}
}

func TestSlowTextSaysSoAndStopsAtAHangUp(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	hangUp()
	for _, piece := range []string{norm.NFD.String("한국어"), "\u0301"} {
		text := bytes.Repeat([]byte(piece), 1<<20/len(piece))
		r := reading.New(ctx, reading.Limits{Reserve: func(int64) error { return nil }})
		if _, err := Fold(r, text); !errors.Is(err, context.Canceled) || Work(text) < 20*time.Millisecond {
			t.Errorf("%+q: %v, after an estimate of %v", piece, err, Work(text))
		}
	}
}

func FuzzFold(f *testing.F) {
	f.Add(" cafe\u0301\u00a0 ﬁn\r\n\u1112\u1161\u11ab")
	f.Fuzz(func(t *testing.T, text string) {
		// The library breaks a run of over 30 marks, which short texts cannot have.
		if utf8.ValidString(text) && len(text) < 60 {
			checkFold(t, text)
		} else if _, err := Fold(readtest.New(t), []byte(text)); err != nil {
			t.Fatal(err)
		}
	})
}
