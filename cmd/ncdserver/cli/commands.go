// Package cli has the commands that people type. Each makes a call, to a server or to the same handlers in this
// process, so none holds any logic of its own.
package cli

import (
	"slices"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/handlers"
)

// Commands are those of the client that are no computations.
type Commands struct {
	Corpus corpusCommand `cmd:"" help:"Import, list and delete a server's corpora."`
	Jobs   jobsCommand   `cmd:"" help:"Follow, fetch and cancel a server's jobs."`
	Codecs codecsCommand `cmd:"" help:"The codecs, with their levels and reach."`
}

// NewCommands returns the commands, ready for kong.
func NewCommands() Commands {
	var commands Commands
	commands.Corpus.Import.Plugins = kong.Plugins{optionFlags(handlers.ImportOptions)}
	return commands
}

// Computations adds a command for each of some rows of compute.All, and must follow kong.DefaultEnvars.
func Computations(computations ...*compute.Computation) kong.Option {
	return kong.OptionFunc(func(parser *kong.Kong) error {
		for _, computation := range computations {
			command := kong.DynamicCommand(computation.Name, computation.Summary, "", newComputeCommand(computation))
			if err := command.Apply(parser); err != nil {
				return err
			}
		}
		return kong.PostBuild(nameOptions).Apply(parser)
	})
}

// ListComputationsSecond moves them from the end of the help to just after the default command.
func ListComputationsSecond(parser *kong.Kong) error {
	commands := parser.Model.Children
	first := len(commands) - len(compute.All)
	parser.Model.Children = slices.Concat(commands[:1], commands[first:], commands[1:first])
	return nil
}
