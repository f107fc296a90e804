package cli

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/api"
)

type sweepCommand struct {
	Inputs  manyInputs `embed:""`
	Y       string     `env:"-" help:"Sweep against this file's prefixes, and not against each file's own." placeholder:"FILE"`
	Options struct {
		Measure measureOptions `embed:""`
		Points  string         `help:"How many evenly spaced lengths to measure." placeholder:"64"`
		Step    string         `help:"Or every multiple of so many bytes." placeholder:"BYTES"`
		Lengths string         `help:"Or these lengths, with commas." placeholder:"N,N"`
		Edits   string         `help:"Sweep against a copy with this share of its bytes changed." placeholder:"SHARE"`
		Seed    seedOption     `embed:""`
	} `embed:"" group:"Options"`
	Flags computeFlags `embed:""`
}

func (sweepCommand) Help() string {
	return `Examples:

	ncdserver sweep book.txt --codec mix,gzip,bzip2
	ncdserver sweep calgary/ --codec ppmz,zlib,bzlib -o report.html`
}

func (cmd *sweepCommand) Run(ctx context.Context, parsed *kong.Context) error {
	return compute(ctx, parsed, cmd.Flags, (*api.Client).SweepWithBody, func(c *call) {
		if cmd.Inputs.addTo(c); cmd.Y != "" {
			c.form.addFile("y", cmd.Y, cmd.Y)
		}
	})
}

type auditCommand struct {
	Inputs  manyInputs `embed:""`
	Options struct {
		Measure measureOptions `embed:""`
		Sample  string         `help:"Of more inputs than this, a seeded sample is audited." placeholder:"24"`
		Seed    seedOption     `embed:""`
		Split   splitOptions   `embed:""`
	} `embed:"" group:"Options"`
	Flags computeFlags `embed:""`
}

func (auditCommand) Help() string {
	return `Examples:

	ncdserver audit samples/ --codec mix,gzip
	ncdserver audit samples.zip --codec ppmz -o audit.html`
}

func (cmd *auditCommand) Run(ctx context.Context, parsed *kong.Context) error {
	return compute(ctx, parsed, cmd.Flags, (*api.Client).AuditWithBody, cmd.Inputs.addTo)
}
