package document

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"sync"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

// Jupyter writes the cells first, and Colab and older versions the format or the metadata.
var notebookStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^\{\s*"(cells|metadata|nbformat|nbformat_minor)"\s*:`)
})

// IsNotebook reports whether a text starts as a Jupyter notebook does.
func IsNotebook(text []byte) bool {
	text = squeeze.SkipSpace(text)
	return len(text) > 0 && text[0] == '{' && notebookStart().Match(text[:min(len(text), 100)]) &&
		bytes.Contains(text, []byte(`"cell_type"`)) && (bytes.Contains(text, []byte(`"source"`)) ||
		bytes.Contains(text, []byte(`"outputs"`)))
}

// Notebook is the part of a notebook that its author wrote.
type Notebook struct {
	Cells      []cell
	Worksheets []struct{ Cells []cell } // before version 4
	Metadata   struct {
		Kernelspec   struct{ Language string }
		LanguageInfo struct{ Name string } `json:"language_info"`
	}
}

type cell struct {
	Type          string `json:"cell_type"`
	Source, Input lines
}

// lines is a text that is written as a string or as a list of them.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(l))
	}
	var list []string
	err := json.Unmarshal(data, &list)
	*l = lines(strings.Join(list, ""))
	return err
}

// ReadNotebook parses a text that IsNotebook.
func ReadNotebook(r *reading.Reading, data []byte) (*Notebook, error) {
	const perValue = 100
	if err := r.Reserve(int64(2*len(data) + perValue*bytes.Count(data, []byte(",")))); err != nil {
		return nil, err
	}
	notebook := new(Notebook)
	if err := json.Unmarshal(data, notebook); err != nil {
		return nil, reading.Damaged("notebook", err)
	}
	for _, sheet := range notebook.Worksheets {
		notebook.Cells = append(notebook.Cells, sheet.Cells...)
	}
	return notebook, nil
}

// Source returns that of all the cells, or of those that hold code.
func (n *Notebook) Source(onlyCode bool) []byte {
	text := []byte{}
	for _, c := range n.Cells {
		if !onlyCode || c.Type == "code" {
			text = append(append(append(text, c.Source...), c.Input...), '\n')
		}
	}
	return text
}

// Language returns the name of the notebook's language.
func (n *Notebook) Language() string {
	switch metadata := n.Metadata; {
	case metadata.LanguageInfo.Name != "":
		return metadata.LanguageInfo.Name
	case metadata.Kernelspec.Language != "":
		return metadata.Kernelspec.Language
	}
	return "python"
}
