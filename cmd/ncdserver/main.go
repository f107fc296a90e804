// Command ncdserver serves the normalized compression distance over HTTP.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type commandLine struct {
	Serve       serveCommand   `cmd:"" default:"withargs" help:"Run the HTTP service. This is the default command."`
	Worker      workerCommand  `cmd:"" help:"Work on the jobs in a PostgreSQL database."`
	Backup      backupCommand  `cmd:"" help:"Copy the embedded database, even while a server uses it."`
	Healthcheck healthCommand  `cmd:"" help:"Ask the server on this machine whether it is ready."`
	Version     versionCommand `cmd:"" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	parsed := kong.Parse(&commandLine{},
		kong.Name("ncdserver"),
		kong.Description("How alike two files are, judged by how well they compress together."),
		kong.DefaultEnvars("NCD"),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	parsed.FatalIfErrorf(parsed.Run())
}
