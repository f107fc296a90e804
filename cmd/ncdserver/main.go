// Command ncdserver serves the normalized compression distance over HTTP, and computes it from the command line.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/cmd/ncdserver/cli"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
)

type commandLine struct {
	Serve        serveCommand `cmd:"" default:"withargs" help:"Run the HTTP service. This is the default command."`
	cli.Commands `embed:""`
	Worker       workerCommand  `cmd:"" help:"Work on the jobs in a PostgreSQL database."`
	Backup       backupCommand  `cmd:"" help:"Copy the embedded database, even while a server uses it."`
	Healthcheck  healthCommand  `cmd:"" help:"Ask the server on this machine whether it is ready."`
	Version      versionCommand `cmd:"" help:"Print the version."`
}

// parserFor leaves out the other commands where the first argument is a computation. Building them all would take a
// quarter of the time of a small pair.
func parserFor(ctx context.Context, args []string) *kong.Kong {
	for _, computation := range compute.All {
		if len(args) > 0 && args[0] == computation.Name {
			return parserOf(ctx, &struct{}{}, cli.Computations(computation))
		}
	}
	return wholeParser(ctx)
}

func wholeParser(ctx context.Context) *kong.Kong {
	return parserOf(ctx, &commandLine{Commands: cli.NewCommands()},
		cli.Computations(compute.All...), kong.PostBuild(cli.ListComputationsSecond))
}

func parserOf(ctx context.Context, grammar any, more ...kong.Option) *kong.Kong {
	return kong.Must(grammar, append([]kong.Option{
		kong.Name("ncdserver"),
		kong.Description("How alike two files are, judged by how well they compress together."),
		kong.DefaultEnvars("NCD"),
		kong.WithHyphenPrefixedParameters(true), kong.KindMapper(reflect.String, kong.MapperFunc(asTyped)),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
	}, more...)...)
}

// asTyped takes an argument byte for byte. kong's own way changes what is not UTF-8.
func asTyped(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		target.SetString(token.String())
	}
	return err
}

// otherSpellings are first arguments that people try.
var otherSpellings = map[string]string{"help": "--help", "--version": "version"}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	args := os.Args[1:]
	if len(args) > 0 && otherSpellings[args[0]] != "" {
		args = append(args[1:], otherSpellings[args[0]])
	}
	parsed, err := parserFor(ctx, args).Parse(args)
	if err != nil {
		err = cli.Usage("%v; see --help", err)
	} else {
		err = parsed.Run()
	}
	if err != nil {
		line, status := cli.Explain(ctx, err)
		fmt.Fprintln(os.Stderr, "ncdserver:", line)
		os.Exit(status)
	}
}
