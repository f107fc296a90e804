package ingest

import (
	"path"
	"strings"

	"github.com/ncdserver/ncdserver/internal/engine/options"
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

// ReadOptions takes the options of an import.
func ReadOptions(r *options.Reader) Options {
	o := Options{
		whole:        r.Choice("split", "auto", "none") == "none",
		folderLabels: r.Choice("labels", "none", "folder") == "folder",
		delimiter:    r.Text("delimiter", ""),
	}
	if strings.EqualFold(o.delimiter, "tab") || o.delimiter == `\t` {
		o.delimiter = "\t"
	}
	if len(o.delimiter) > 1 || strings.ContainsAny(o.delimiter, "\"\r\n") {
		r.Refuse("delimiter", "one ASCII character, or tab")
	}
	if r.Has("header") {
		o.header = new(r.Bool("header", true))
	}
	for column, option := range columnOptions {
		o.columns[column] = strings.TrimSpace(r.Text(option, ""))
	}
	return o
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
