package ingest

import (
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/ncdserver/ncdserver/internal/input/delimited"
	"github.com/ncdserver/ncdserver/internal/input/plaintext"
	"github.com/ncdserver/ncdserver/internal/options"
)

// The values of the option split.
const (
	splitAuto    = "auto"
	splitAll     = "all"
	splitFolders = "folders"
	splitNone    = "none"
)

// Options say how to find the items in a file.
type Options struct {
	split        string
	folderLabels bool
	encoding     encoding.Encoding
	delimiter    string
	quoting      delimited.Quoting
	header       *bool
	columns      [3]string
}

var (
	splitOption = options.Choice{
		Name: "split", Default: splitAuto, Choices: []string{splitAuto, splitAll, splitFolders, splitNone},
		Help: "auto splits tables into rows, and an archive or sequence file that is sent alone into its files or " +
			"records; all splits each of several too; folders makes one item of each subfolder; none keeps files " +
			"whole.",
	}
	labelsOption = options.Choice{
		Name: "labels", Default: "none", Choices: []string{"none", "folder"},
		Help: "folder labels each file by the folder that holds it. A command that is given a folder sends this.",
	}
	delimiterOption = options.Custom[string]{
		Name: "delimiter", Parse: parseDelimiter,
		Help: "A table's separator: one character, or tab.",
	}
	headerOption = options.Bool{Name: "header", NoDefault: true, Help: "Whether a table has a header."}
	quotesOption = options.Bool{
		Name: "quotes", NoDefault: true, Help: "Whether quotes enclose a table's cells, or are part of its texts.",
	}
	columnOptions = [...]options.Text{
		nameColumn:  {Name: "name_column", Help: "A table's column of names, by header or number from 1."},
		textColumn:  {Name: "text_column", Help: "Its column of texts."},
		labelColumn: {Name: "label_column", Help: "Its column of labels."},
	}
)

// EncodingOption is read here for tables. A computation declares it with the options of preparation.
var EncodingOption = options.Custom[encoding.Encoding]{
	Name: "encoding", Parse: plaintext.Encoding,
	Help: "The encoding of texts and tables that are not UTF-8 and have no byte-order mark, such as windows-1251.",
}

// Declared are the other options that ReadOptions needs.
var Declared = options.List{
	splitOption, labelsOption, delimiterOption, headerOption, quotesOption,
	columnOptions[nameColumn], columnOptions[textColumn], columnOptions[labelColumn],
}

// ReadOptions takes the options of an import or a computation.
func ReadOptions(set options.Set) Options {
	o := Options{
		split:        splitOption.Get(set),
		folderLabels: labelsOption.Get(set) == "folder",
		encoding:     EncodingOption.Get(set),
		delimiter:    delimiterOption.Get(set),
	}
	if set.Given(headerOption) {
		o.header = new(headerOption.Get(set))
	}
	if quotesOption.Get(set) {
		o.quoting = delimited.QuotesEnclose
	} else if set.Given(quotesOption) {
		o.quoting = delimited.QuotesAreText
	}
	for column, option := range columnOptions {
		o.columns[column] = strings.TrimSpace(option.Get(set))
	}
	return o
}

func parseDelimiter(text string) (string, error) {
	if strings.EqualFold(text, "tab") || text == `\t` {
		return "\t", nil
	}
	if len(text) > 1 || text[0] >= utf8.RuneSelf || strings.ContainsAny(text, "\"\r\n") {
		return "", options.Refuse("delimiter", "one ASCII character, or tab", text)
	}
	return text, nil
}

// MayOpen reports whether a Reader needs a file's content, where the file is alone or among others.
func (o Options) MayOpen(name string, amongOthers bool) bool {
	if o.split == splitAuto && amongOthers {
		return o.describesTable() || isNamedAsTable(name)
	}
	return o.split != splitNone
}

// JoinsFolders reports whether each subfolder is to be one item.
func (o Options) JoinsFolders() bool { return o.split == splitFolders }

// label returns the label that a file gets by its path, which may be none.
func (o Options) label(name string) string {
	if !o.folderLabels {
		return ""
	}
	if folder := path.Base(path.Dir(name)); folder != "." && folder != "/" {
		return folder
	}
	return ""
}

func (o Options) describesTable() bool {
	return o.delimiter != "" || o.header != nil || o.columns != [3]string{}
}
