package cli

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/alecthomas/kong"
)

// optionGroup marks the flags that are the API's options. The server alone checks their values.
const optionGroup = "Options"

type formulaOptions struct {
	Formula string `help:"max (the default), classic, min or mean." placeholder:"NAME"`
	Prepare string `help:"auto compares contents, however they were packed or saved; none compares the bytes." placeholder:"auto"`
}

type measureOptions struct {
	Codec     string         `short:"c" help:"NAME or NAME:LEVEL; mix by default. A sweep or an audit takes several, with commas." placeholder:"NAME"`
	Formulas  formulaOptions `embed:""`
	Separator string         `help:"Text put between x and y." placeholder:"TEXT"`
	Overhead  string         `help:"include or exclude the container's fixed bytes, or a number to add to every size." placeholder:"include"`
}

type seedOption struct {
	Seed string `help:"The same seed gives the same answer." placeholder:"1"`
}

type splitOptions struct {
	Split       string `help:"auto makes an item of each file, record or row of an archive, FASTA file or table; none keeps it whole." placeholder:"auto"`
	Labels      string `help:"folder labels each file by the folder that holds it, and is the default for a folder; or none." placeholder:"folder"`
	Delimiter   string `help:"A table's separator: one character, or tab." placeholder:"CHAR"`
	Header      string `help:"Whether a table has a header: true or false." placeholder:"BOOL"`
	NameColumn  string `help:"A table's column of names, by header or by number from 1." placeholder:"COLUMN"`
	TextColumn  string `help:"Its column of texts." placeholder:"COLUMN"`
	LabelColumn string `help:"Its column of labels." placeholder:"COLUMN"`
}

func isOption(flag *kong.Flag) bool { return flag.Group != nil && flag.Group.Key == optionGroup }

func optionName(flag *kong.Flag) string { return strings.ReplaceAll(flag.Name, "-", "_") }

// NameOptions lets each option be spelled as in the API too. No variable sets one, since that would change a result
// unseen. It must follow kong.DefaultEnvars.
func NameOptions() kong.Option {
	return kong.PostBuild(func(parser *kong.Kong) error {
		return kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error {
			if flag, ok := node.(*kong.Flag); ok && flag.Group != nil && (isOption(flag) || flag.Group.Key == outputGroup) {
				flag.Envs, flag.Tag.Envs = nil, nil
				if name := optionName(flag); name != flag.Name {
					flag.Aliases = append(flag.Aliases, name)
				}
			}
			return next(nil)
		})
	})
}

// givenOptions returns the options that were typed, by their names in the API.
func givenOptions(parsed *kong.Context) url.Values {
	options := url.Values{}
	for _, flag := range parsed.Flags() {
		if !isOption(flag) || flag.Target.IsZero() {
			continue
		}
		options.Set(optionName(flag), fmt.Sprint(flag.Target.Interface()))
	}
	return options
}
