package sourcecode

// The comments and strings that several languages have.
var (
	slashes     = lineComment("//")
	hash        = lineComment("#")
	dashes      = lineComment("--")
	stars       = blockComment("/*", "*/", 0)
	nestedStars = blockComment("/*", "*/", nests)
	double      = quoted(`"`, 0)
	single      = quoted("'", 0)
	rawDouble   = quoted(`"`, raw)
	rawSingle   = quoted("'", raw)
	char        = quoted("'", character)
	triple      = quoted(`"""`, multiline)
	regex       = quoted("/", notOperand)
)

func lineComment(open string) span { return span{open: open, traits: comment} }

func blockComment(open, end string, traits trait) span {
	return span{open: open, close: end, traits: comment | multiline | raw | traits}
}

func quoted(mark string, traits trait) span { return span{open: mark, close: mark, traits: traits} }

func (s span) embedding(mark string) span {
	s.embeds = mark
	return s
}

func (s span) prefixed(prefix string) span {
	s.open = prefix + s.open
	return s
}

func rawString(open, end string, d delimiter) span {
	return span{open: open, close: end, traits: multiline | raw, delimiter: &d}
}

func only(allowed byte) func(byte) bool { return func(b byte) bool { return b == allowed } }

var (
	cRaw = rawString(`R"`, ")", delimiter{
		allows:    func(b byte) bool { return b > ' ' && b != '(' && b != ')' && b != '\\' },
		afterOpen: "(", afterClose: `"`,
	})
	rustRaw = rawString("r", `"`, delimiter{allows: only('#'), afterOpen: `"`})
	luaLong = rawString("[", "]", delimiter{allows: only('='), afterOpen: "[", afterClose: "]"})
)

func (s span) asComment() span {
	s.traits |= comment
	return s
}

func pythonSpans() []span {
	spans := []span{hash}
	for _, quotes := range []span{triple, quoted("'''", multiline), double, single} {
		for _, prefix := range []string{"f", "F", "rf", "fr"} {
			spans = append(spans, quotes.prefixed(prefix).embedding("{"))
		}
		quotes.traits |= documentation
		spans = append(spans, quotes)
	}
	return spans
}

const (
	loops     = "if else for while do break continue return "
	switches  = "switch case default "
	catches   = "try catch finally throw "
	cKeywords = loops + switches + "auto bool char const double enum extern float goto inline int long register " +
		"short signed sizeof static struct typedef union unsigned void volatile true false NULL " +
		"include define ifdef ifndef endif elif undef pragma "
	access = "public private protected "
)

var languages = []*Language{
	// C shares its row with C++, because a header's name does not tell them apart.
	{Name: "c++", aliases: "objective-c cuda arduino", extensions: "c h cc cpp cxx c++ hh hpp hxx cu cuh ino mm",
		spans: []span{slashes, stars, cRaw, cRaw.prefixed("L"), cRaw.prefixed("u"), cRaw.prefixed("U"),
			cRaw.prefixed("u8"), double, single},
		keywords: cKeywords + access + "try catch throw class constexpr const_cast decltype delete dynamic_cast " +
			"explicit friend mutable namespace new noexcept nullptr operator override reinterpret_cast static_cast " +
			"template this typename using virtual"},
	{Name: "java", extensions: "java pde", inNames: "$", spans: []span{slashes, stars, triple, double, single},
		keywords: loops + switches + catches + access + "abstract assert boolean byte char class double enum extends " +
			"final float implements import instanceof int interface long native new package short static super " +
			"synchronized this throws transient var void volatile true false null"},
	{Name: "c#", aliases: "csharp", extensions: "cs",
		spans: []span{slashes, stars, triple, quoted(`"`, multiline|raw).prefixed("@"),
			double.prefixed("$").embedding("{"), double, single},
		keywords: loops + switches + catches + access + "abstract as async await base bool byte char class const " +
			"decimal delegate double enum event float foreach get goto in int interface internal is lock long " +
			"namespace new object operator out override params readonly ref sealed set short static string struct " +
			"this typeof uint ulong using var virtual void yield true false null"},
	{Name: "javascript", aliases: "typescript node", extensions: "js mjs cjs jsx ts mts cts tsx", inNames: "$",
		spans: []span{slashes, stars, quoted("`", multiline).embedding("${"), double, single, regex},
		keywords: loops + switches + catches + access + "as async await class const delete enum export extends " +
			"function implements import in instanceof interface let new of readonly static super this typeof var " +
			"void yield true false null undefined"},
	{Name: "python", aliases: "python3 ipython", extensions: "py pyw pyi pyx",
		spans: pythonSpans(),
		keywords: "and as assert async await break class continue def del elif else except finally for from global " +
			"if import in is lambda nonlocal not or pass raise return try while with yield True False None"},
	{Name: "go", aliases: "golang", extensions: "go",
		spans: []span{slashes, stars, quoted("`", multiline|raw), double, single},
		keywords: switches + "break chan const continue defer else fallthrough for func go goto if import interface " +
			"map package range return select struct type var true false nil bool byte error float64 int int64 rune " +
			"string uint8 uint32 uint64"},
	{Name: "rust", extensions: "rs",
		spans: []span{slashes, nestedStars, rustRaw, rustRaw.prefixed("b"), rustRaw.prefixed("c"),
			quoted(`"`, multiline|raw).prefixed("r"), quoted(`"`, multiline).embedding("{"), char},
		keywords: "as async await break const continue crate dyn else enum extern fn for if impl in let loop match " +
			"mod move mut pub ref return self Self static struct super trait type unsafe use where while true false " +
			"bool char f32 f64 i32 i64 str u8 u32 u64 usize"},
	{Name: "kotlin", extensions: "kt kts",
		spans: []span{slashes, nestedStars, quoted(`"""`, multiline|raw).embedding("$"), double.embedding("$"), single},
		keywords: loops + catches + access + "abstract as class companion enum fun import in init interface internal " +
			"is lateinit object override package sealed super suspend this val var when true false null"},
	{Name: "scala", extensions: "scala sc",
		spans: []span{slashes, nestedStars, quoted(`"""`, multiline|raw), double.embedding("$"), char},
		keywords: catches + "abstract case class def do else enum extends final for given if implicit import lazy " +
			"match new object override package private protected return sealed super then this trait type using " +
			"val var while with yield true false null"},
	{Name: "swift", extensions: "swift", spans: []span{slashes, nestedStars, triple, double},
		keywords: loops + switches + "as async await catch class defer enum extension func guard import in init " +
			"inout is let override private protocol public repeat self static struct super throw throws try var " +
			"where true false nil"},
	{Name: "dart", extensions: "dart",
		spans: []span{slashes, nestedStars, triple, quoted("'''", multiline),
			double.embedding("$"), single.embedding("$")},
		keywords: loops + switches + catches + "abstract as async await bool class const double dynamic enum extends " +
			"factory final implements import in int is late new required static super this var void with true " +
			"false null"},
	{Name: "php", extensions: "php phtml", anyCase: true, inNames: "$",
		spans: []span{slashes, hash, stars, quoted(`"`, multiline).embedding("$"), single},
		keywords: loops + switches + catches + access + "abstract and array as class const echo elseif empty extends " +
			"final fn foreach function global implements include instanceof interface isset match namespace new or " +
			"print require require_once static trait unset use true false null"},
	{Name: "ruby", extensions: "rb rake", inNames: "@$",
		spans: []span{hash, blockComment("=begin", "\n=end", afterSpace), double.embedding("#{"), single, regex},
		keywords: "alias and begin break case class def do else elsif end ensure for if in module next not or redo " +
			"rescue retry return self super then unless until when while yield true false nil"},
	{Name: "perl", extensions: "pl pm",
		spans: []span{{open: "#", traits: comment | afterSpace}, blockComment("=pod", "\n=cut", afterSpace),
			blockComment("=head", "\n=cut", afterSpace), double.embedding("$"), single, regex},
		keywords: "and cmp die do else elsif eq for foreach if last local my ne next not or our package print " +
			"require return sub undef unless until use while"},
	{Name: "shell", aliases: "shellscript", extensions: "sh bash zsh ksh",
		spans: []span{{open: "#", traits: comment | afterSpace}, double.embedding("$"), rawSingle},
		keywords: "awk break case cat cd continue cp cut do done echo elif else esac exit export fi find for " +
			"function grep if in local mkdir mv printf read return rm sed set shift sort test then until while"},
	{Name: "r", extensions: "r", inNames: ".", spans: []span{hash, double, single},
		keywords: "break else for function if in next repeat return while TRUE FALSE NULL NA NaN Inf"},
	{Name: "matlab", aliases: "octave", extensions: "m",
		spans: []span{blockComment("%{", "%}", 0), lineComment("%"), rawDouble, quoted("'", raw|notOperand)},
		keywords: "break case catch classdef continue else elseif end for function global if otherwise parfor " +
			"return switch try while true false"},
	{Name: "julia", extensions: "jl",
		spans: []span{blockComment("#=", "=#", nests), hash, quoted(`"""`, multiline|documentation),
			double.embedding("$"), char},
		keywords: "begin break catch const continue do else elseif end export finally for function global if import " +
			"in let local macro module mutable return struct try using where while true false nothing"},
	{Name: "lua", extensions: "lua",
		spans: []span{luaLong.prefixed("--").asComment(), dashes, luaLong,
			double, single},
		keywords: "and break do else elseif end for function goto if in local not or repeat return then until while " +
			"true false nil"},
	{Name: "haskell", aliases: "elm", extensions: "hs elm", inNames: "'",
		spans:    []span{blockComment("{-", "-}", nests), dashes, double, char},
		keywords: "case class data deriving do else if import in instance let module newtype of then type where"},
	{Name: "ocaml", aliases: "sml f# fsharp", extensions: "ml mli sml fs fsx", inNames: "'",
		spans: []span{blockComment("(*", "*)", nests), slashes, double, char},
		keywords: "and as begin case datatype do done downto else end exception fn for fun function if in let match " +
			"module mutable of open rec sig struct then to try type val when while with true false"},
	{Name: "lisp", aliases: "scheme racket clojure", extensions: "lisp lsp el scm ss rkt clj cljs", anyCase: true,
		inNames: "-?!", spans: []span{lineComment(";"), blockComment("#|", "|#", nests), quoted(`"`, multiline)},
		keywords: "- and begin car case cdr cond cons def define defmacro defn defun do else fn if lambda let letrec " +
			"list loop map nil not null? or quote set! setf setq unless when"},
	{Name: "pascal", aliases: "delphi", extensions: "pas dpr", anyCase: true,
		spans: []span{blockComment("{", "}", 0), blockComment("(*", "*)", 0), slashes, rawSingle},
		keywords: "and array begin boolean case char class const div do downto else end for function if in integer " +
			"mod nil not of or procedure program real record repeat string then to type unit until uses var " +
			"while with"},
	{Name: "fortran", extensions: "f90 f95 f03 f08", anyCase: true,
		spans: []span{lineComment("!"), rawDouble, rawSingle},
		keywords: "allocatable allocate call case character contains cycle dimension do else end exit function if " +
			"implicit integer intent logical module none parameter print program read real return select " +
			"subroutine then type use while write"},
	{Name: "basic", aliases: "vb.net vba visualbasic", extensions: "vb bas vbs", anyCase: true,
		spans: []span{lineComment("'"), rawDouble},
		keywords: access + "and as boolean byref byval case catch class dim do double each else elseif end exit for " +
			"function if imports in integer loop module new next not nothing or return select step string sub " +
			"then to try until while with true false"},
	{Name: "sql", aliases: "mysql postgresql", extensions: "sql", anyCase: true,
		spans: []span{dashes, stars, rawSingle},
		keywords: "all alter and as asc avg between by case count create cross default delete desc distinct drop " +
			"else end except exists foreign from full group having in index inner insert intersect into is join key " +
			"left like limit max min not null on or order outer over partition primary references right select set " +
			"sum table then union unique update values view when where with"},
	{Name: "verilog", aliases: "systemverilog", extensions: "v sv svh", spans: []span{slashes, stars, double},
		keywords: "always always_comb always_ff and assign begin case default else end endcase endfunction endmodule " +
			"for function generate if initial inout input integer localparam logic module negedge not or output " +
			"parameter posedge reg wire xor"},
	{Name: "vhdl", extensions: "vhd vhdl", anyCase: true, spans: []span{dashes, rawDouble, char},
		keywords: "and architecture begin case component constant downto else elsif end entity for generate generic " +
			"if in is library loop map not of or others out port process signal std_logic std_logic_vector then to " +
			"type use variable when xor"},
}
