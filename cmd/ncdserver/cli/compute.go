package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/cmd/ncdserver/machine"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/render"
)

// computeCommand is the command of any computation. Its arguments and flags are made from the computation's row.
type computeCommand struct {
	kong.Plugins
	Flags computeFlags `embed:""`

	computation *compute.Computation
	arguments   arguments
	// paths holds the values of the flags that name the files of a role.
	paths map[role.Role]*[]string
}

type computeFlags struct {
	Output resultFlags   `embed:"" group:"Output"`
	Server serverFlags   `embed:"" group:"On a server"`
	Job    bool          `group:"On a server" env:"-" help:"Run it as a durable job, and wait for the result."`
	Detach bool          `group:"On a server" env:"-" help:"Run it as a durable job, and print the job's id."`
	Limits machine.Flags `embed:"" group:"Without a server"`
}

func newComputeCommand(computation *compute.Computation) *computeCommand {
	cmd := &computeCommand{computation: computation, arguments: &pairArguments{}, paths: map[role.Role]*[]string{}}
	inArguments := []role.Role{role.X, role.Y}
	if computation.Takes(role.Items) {
		cmd.arguments, inArguments = &pathArguments{}, []role.Role{role.X, role.Items}
	}
	cmd.Plugins = kong.Plugins{cmd.arguments}
	declared := slices.DeleteFunc(computation.AllOptions(), func(option options.Option) bool {
		return option.Spec().Name == compute.FormatOption.Name // which is among the flags for output
	})
	for _, input := range computation.Inputs {
		if input.Corpus == input.Role.Name { // one flag takes either a path or a corpus
			at := slices.IndexFunc(declared, func(o options.Option) bool { return o.Spec().Name == input.Corpus })
			help := input.Help + ": a path or, with --server and no slash in it, a corpus."
			declared[at] = options.Text{Name: input.Corpus, Help: help}
		} else if !slices.Contains(inArguments, input.Role) {
			flag, paths := pathFlag(input)
			cmd.Plugins, cmd.paths[input.Role] = append(cmd.Plugins, flag), paths
		}
	}
	cmd.Plugins = append(cmd.Plugins, optionFlags(declared))
	return cmd
}

// Help follows the summary in the command's help.
func (cmd *computeCommand) Help() string {
	name, formats := cmd.computation.Name, []string{render.Text}
	for _, format := range render.Served(name) {
		formats = append(formats, format.Name)
	}
	help := "Formats: " + strings.Join(formats, ", ") + ". Examples:\n"
	for _, example := range examples[name] {
		help += "\n\tncdserver " + name + " " + example
	}
	return help
}

// Run makes the call, and writes its result.
func (cmd *computeCommand) Run(ctx context.Context, parsed *kong.Context) error {
	kind, flags := cmd.computation.Name, cmd.Flags
	c := &call{options: givenOptions(parsed), remote: flags.Server.Server != ""}
	asJob := flags.Job || flags.Detach
	if asJob && !c.remote {
		return Usage("a job needs a server; give --server, or leave out --job and --detach")
	}
	if flags.Detach && flags.Output.Output != "" {
		return Usage("--detach prints the job's id; give -o to `ncdserver jobs result` instead")
	}
	cmd.addInputs(c)
	noteSkipped(c.form.skipped)
	body, err := c.form.finish(ctx, c.remote)
	if err != nil {
		return err
	}
	out, err := flags.Output.open()
	if err != nil {
		return err
	}
	defer out.discard()
	c.options.Set(compute.FormatOption.Name, out.requestFormat())
	bar := newProgress(kind)
	defer bar.clear()
	connection, err := flags.Server.connect(flags.Limits)
	if err != nil {
		return err
	}
	response, err := accepted(c.post(plan.WithProgress(ctx, bar.show), connection, kind, body, asJob))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if asJob {
		return followNewJob(ctx, connection, response, flags, out, bar)
	}
	bar.clear()
	return flags.Output.deliver(out, kind, response)
}

func (cmd *computeCommand) addInputs(c *call) {
	cmd.arguments.addTo(c, cmd.computation)
	for _, input := range cmd.computation.Inputs {
		if paths := cmd.paths[input.Role]; paths != nil && input.Role.Single {
			for _, path := range *paths {
				c.form.addFile(input.Role.Part, path, path)
			}
		} else if paths != nil {
			c.form.addPaths(input.Role.Part, *paths)
		}
		if input.Corpus != "" {
			c.addCorpus(input.Corpus, input.Role.Part)
		}
	}
	if cmd.computation.Splits() {
		c.labelByFolder()
	}
}
