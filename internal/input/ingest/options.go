package ingest

import (
	"path"
	"strings"

	"github.com/ncdserver/ncdserver/internal/options"
)

// The columns of a table.
const (
	nameColumn = iota
	textColumn
	labelColumn
)

var columnOptions = [...]string{"name_column", "text_column", "label_column"}

// Options say how to find the items in a file.
type Options struct {
	whole        bool
	folderLabels bool
	delimiter    string
	header       *bool
	columns      [3]string
}

var (
	splitOption = options.Choice{
		Name: "split", Default: "auto", Choices: []string{"auto", "none"},
		Help: "auto makes an item of each file, record or row of an archive, FASTA file or table; none keeps it whole.",
	}
	labelsOption = options.Choice{
		Name: "labels", Default: "none", Choices: []string{"none", "folder"},
		Help: "folder labels each file by the folder that holds it. A command that is given a folder sends this.",
	}
	delimiterOption = options.Custom[string]{
		Name: "delimiter", Parse: parseDelimiter,
		Help: "A table's separator: one character, or tab.",
	}
	headerOption      = options.Bool{Name: "header", NoDefault: true, Help: "Whether a table has a header."}
	nameColumnOption  = options.Text{Name: "name_column", Help: "A table's column of names, by header or number from 1."}
	textColumnOption  = options.Text{Name: "text_column", Help: "Its column of texts."}
	labelColumnOption = options.Text{Name: "label_column", Help: "Its column of labels."}
)

// Declared are the options that ReadOptions needs.
var Declared = options.List{
	splitOption, labelsOption, delimiterOption, headerOption, nameColumnOption, textColumnOption, labelColumnOption,
}

// ReadOptions takes the options of an import or a computation.
func ReadOptions(set options.Set) Options {
	o := Options{
		whole:        splitOption.Get(set) == "none",
		folderLabels: labelsOption.Get(set) == "folder",
		delimiter:    delimiterOption.Get(set),
	}
	if set.Given(headerOption) {
		o.header = new(headerOption.Get(set))
	}
	for column, option := range []options.Text{nameColumnOption, textColumnOption, labelColumnOption} {
		o.columns[column] = strings.TrimSpace(option.Get(set))
	}
	return o
}

func parseDelimiter(text string) (string, error) {
	if strings.EqualFold(text, "tab") || text == `\t` {
		return "\t", nil
	}
	if len(text) > 1 || strings.ContainsAny(text, "\"\r\n") {
		return "", options.Refuse("delimiter", "one ASCII character, or tab", text)
	}
	return text, nil
}

// Label returns the label that a file gets by its path, which may be none.
func (o Options) Label(name string) string {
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
