package prepare

import (
	"github.com/ncdserver/ncdserver/internal/input/document"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/plaintext"
	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/sourcecode"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// ForFile returns the options as they apply to a file of that name. With the file's bytes they fix its content, so
// they can be part of a key.
func (o Options) ForFile(name string) Options {
	if o.Mode == Code {
		o.ownLanguage = sourcecode.OfFile(name)
	}
	return o
}

// languageOf prefers the language that was sent, except in an archive, which may hold several.
func (p *preparer) languageOf(name string) *sourcecode.Language {
	if name == "" && p.Language == nil {
		return p.ownLanguage
	}
	if own := sourcecode.OfFile(name); own != nil {
		return own
	}
	return p.Language
}

// readCode returns the tokens of a program or a notebook. Anything else is doubted, and read as it would be otherwise.
func (p *preparer) readCode(name string, file *kinds.File, kind *kinds.Kind, data []byte) (part, error) {
	language, isNotebook := p.languageOf(name), document.IsNotebook(file.Text)
	if !file.IsText() || kind.Compressed || language == nil && !isNotebook {
		p.doubtLanguage()
		return p.read(file, kind, data)
	}
	source, err := plaintext.Decode(&p.Reading, data, p.Encoding)
	if err != nil {
		return part{}, err
	}
	if isNotebook {
		notebook, err := document.ReadNotebook(&p.Reading, source)
		if err != nil {
			return part{}, err
		}
		p.Did("notebook")
		source = notebook.Source(true)
		if language == nil {
			language = sourcecode.Named(notebook.Language())
		}
	}
	if language == nil {
		p.doubtLanguage()
	} else if source, err = language.Tokens(&p.Reading, source); err != nil {
		return part{}, err
	}
	source, err = plaintext.Fold(&p.Reading, source) // for what is in strings
	return part{data: source, separator: "\n"}, err
}

func (p *preparer) doubtLanguage() {
	p.Doubt(reading.UnknownLanguage, "is not source code that its name tells the language of, so its names and "+
		"comments count; send language=python, or whichever it is in, or leave it out")
}

// isCode reports whether a member of an archive is named as a program or a notebook is.
func isCode(member unpack.Member) bool {
	return sourcecode.OfFile(member.Name) != nil || kinds.NewFile(member.Name, nil).Extension == ".ipynb"
}

// leavesOut reports whether a member is no part of a program, as its README and its compiled files are not.
func (p *preparer) leavesOut(member unpack.Member, archiveHasCode bool) bool {
	if !archiveHasCode || isCode(member) {
		return false
	}
	p.Doubt(reading.LeftOut, "holds files that are not source code, such as %.200q, which are left out", member.Name)
	return true
}
