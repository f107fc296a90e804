package plan

import (
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
	"github.com/ncdserver/ncdserver/internal/input/sourcecode"
	"github.com/ncdserver/ncdserver/internal/options"
)

var (
	prepareOption = options.Choice{
		Name: "prepare", Default: "auto", Choices: []string{"auto", "code", "none"},
		Help: "auto compares contents, however they were packed or saved; code also drops the comments, layout and " +
			"names of source code; none compares the bytes as sent.",
	}
	languageOption = options.Custom[*sourcecode.Language]{
		Name: "language", Parse: parseLanguage,
		Help: "With prepare=code, the programming language, such as java. By default each file's name tells.",
	}
)

// PreparationOptions are taken by every computation.
var PreparationOptions = options.List{prepareOption, ingest.EncodingOption, languageOption}

var preparationModes = map[string]prepare.Mode{"auto": prepare.Auto, "code": prepare.Code, "none": prepare.None}

func parseLanguage(name string) (*sourcecode.Language, error) {
	if language := sourcecode.Named(strings.TrimSpace(name)); language != nil {
		return language, nil
	}
	return nil, options.Refuse("language", "one of "+strings.Join(sourcecode.Names(), ", "), name)
}

func readPreparation(set options.Set) (prepare.Options, error) {
	read := prepare.Options{
		Mode:     preparationModes[prepareOption.Get(set)],
		Encoding: ingest.EncodingOption.Get(set),
		Language: languageOption.Get(set),
	}
	if read.Language != nil && read.Mode != prepare.Code {
		return read, fault.New(fault.Invalid, "bad_option", "language is for source code; send prepare=code with it")
	}
	return read, nil
}

// ReadingWork estimates the time to split data.
func ReadingWork(data []byte) time.Duration {
	return max(preparationWork(prepare.Options{}, data), time.Duration(len(data))*time.Nanosecond)
}

// preparationWork never counts a packed file or a PDF as short work, since a few bytes of one can take long.
func preparationWork(how prepare.Options, data []byte) time.Duration {
	work, unbounded := how.Work(data)
	if unbounded {
		work += pool.ShortWork
	}
	return work
}
