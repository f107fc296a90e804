package sourcecode

import (
	"go/scanner"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/input/reading/readtest"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func tokensOf(t testing.TB, language, source string) string {
	t.Helper()
	tokens, err := Named(language).Tokens(readtest.New(t), []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return string(tokens)
}

func TestCommentsLayoutAndNamesGo(t *testing.T) {
	for _, c := range []struct{ language, source, want string }{
		{"java", "int größe\u00a0= f(\"a // b\", '\"'); // it's\r\n/* gone */ return $n;",
			`int x=x("a // b",""");return x;`},
		{"C", "#define N \\\n 1'000\nchar *s = R\"(a\"b)\"; L\"w\"", `#define x 1'000 char*x="a"b";"w"`},
		{"python", "def f(a):\n  r'''doc'''\n  'more'\n  return g(\n'kept', f'{a + b}!', \\\n'''x''') # c",
			`def x(x):return x("kept","{x+x}!","x")`},
		{"python", `g(F"{a}", rf'{b}\d', fr"""{c}""")`, `x("{x}","{x}\d","{x}")`},
		{".ts", "let r = /[\"]\\//.test(a / b / c) + `n${count}`; <b>it's</b>",
			`let x="["]\/".x(x/x/x)+"n${x}";<x>x'x</x>`},
		{"rust", "fn f<'a>(s: &'a str) { /* a /* b */ c */ ['\\'', '\"', r#\"\"\"#] }",
			`fn x<'x>(x:&'x str){["\'",""","""]}`},
		{"c++", `f(R"sql(a)" // b)sql", u8R"*(\)*", LR"(")"); R"no"`, `x("a)" // b","\",""");"no"`},
		{"c++", `R"a(never closed)b"; c`, `"a(never closed)b";x`},
		{"rust", `(r##"a"# // b"##, br"\", r#type, rest)`, `("a"# // b","\",x#type,x)`},
		{"lua", "a = [==[b]] -- c]==] --[=[ d]]\n]=] e[f] --[g", `x="b]] -- c"x[x]`},
		{"sql", "SELECT Name FROM t -- all\nWhere a = 'C:\\'", `select x from x where x="C:\"`},
		{"matlab", "b = a' * c'; % turn\ndisp('hi')", `x=x'*x';x("hi")`},
		{"bash", "#!/bin/sh\necho \"$name and ${other}\" $# # count", `echo"$x and ${x}"$#`},
		{"haskell", "f x' = 'a' {- a {- b -} -} -- c", `x x="a"`},
		{"go", "a /* never closed \"nor this", `x/*x x"x x`},
	} {
		if got := tokensOf(t, c.language, c.source); got != c.want {
			t.Errorf("%s: got %s, want %s", c.language, got, c.want)
		}
	}
}

func TestEachExtensionHasOneLanguage(t *testing.T) {
	for _, language := range languages {
		for extension := range strings.FieldsSeq(language.extensions) {
			if OfFile("a/b."+strings.ToUpper(extension)+".gz") != language || len(language.spans) > maxSpans {
				t.Errorf("%s: .%s", language.Name, extension)
			}
		}
	}
	if OfFile("python") != nil || OfFile("README.md") != nil || Named("cobol") != nil {
		t.Error("a language was found for what has none")
	}
}

func TestGoAgainstItsOwnScanner(t *testing.T) {
	paths, _ := filepath.Glob("../*/*.go")
	keywords := Named("go").compiled().keywords
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
		var want strings.Builder
		for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
			switch {
			case kind == token.IDENT && !keywords[text]:
				text = anyName
			case kind == token.STRING || kind == token.CHAR:
				text = `"` + text[1:len(text)-1] + `"`
			case text == "":
				text = kind.String()
			}
			want.WriteString(text)
		}
		if got := tokensOf(t, "go", string(source)); withoutSpace(got) != withoutSpace(want.String()) {
			t.Errorf("%s:\n%s\n%s", path, withoutSpace(got), withoutSpace(want.String()))
		}
	}
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func TestPythonRewrittenByItsOwnParserIsTheSame(t *testing.T) {
	const script = `
import colorsys, heapq, inspect, io, keyword, shlex, tokenize
for module in (colorsys, heapq, shlex):
    source = inspect.getsource(module)
    tokens = [(t.type, "new_" + t.string if t.type == tokenize.NAME and not keyword.iskeyword(t.string) else t.string)
              for t in tokenize.generate_tokens(io.StringIO(source).readline) if t.type != tokenize.COMMENT]
    print(source, tokenize.untokenize(tokens), sep="\0", end="\0")`
	out, err := exec.Command(testkit.Python(t), "-c", script).Output()
	sources := strings.Split(string(out), "\x00")
	if err != nil || len(sources) != 7 {
		t.Fatal(len(sources), err)
	}
	for ; len(sources) > 1; sources = sources[2:] {
		if original, disguised := tokensOf(t, "python", sources[0]),
			tokensOf(t, "python", sources[1]); original != disguised {
			t.Errorf("%s\n%s", original, disguised)
		}
	}
}

// A lexer that looked again from each opening would take hours over these.
func TestOpeningsThatNeverCloseAreReadOnce(t *testing.T) {
	for _, language := range languages {
		for _, s := range language.spans {
			source := strings.Repeat(s.open+` \`, 100_000)
			if got := tokensOf(t, language.Name, source); len(got) > len(source) {
				t.Errorf("%s: %q grew to %d bytes", language.Name, s.open, len(got))
			}
		}
	}
}

func FuzzTokens(f *testing.F) {
	f.Add("int a = f(\"b ${c}\", 'd'); /* e */ # f\n'''g''' \\")
	f.Fuzz(func(t *testing.T, source string) {
		for _, language := range languages {
			if got := tokensOf(t, language.Name, source); len(got) > 2*len(source) {
				t.Errorf("%s: %q gave %q", language.Name, source, got)
			}
		}
	})
}
