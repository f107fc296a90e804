package cli

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/api"
)

type pairInputs struct {
	Arguments []string `arg:"" name:"file" help:"x, and then y. One may be - for standard input."`
	Text      bool     `xor:"form" env:"-" help:"Take the arguments as the texts themselves."`
	Ref       bool     `xor:"form" env:"-" help:"Take the arguments as references on the server: CORPUS/NAME or sha256:HEX."`
}

func (p pairInputs) addTo(c *call) {
	for i, argument := range p.Arguments {
		switch part := "xy"[i : i+1]; {
		case p.Text:
			c.form.addText(part, argument)
		case p.Ref:
			c.form.addText(part+"_ref", argument)
		default:
			c.form.addFile(part, argument, argument)
		}
	}
}

type pairCommand struct {
	Inputs  pairInputs     `embed:""`
	Measure measureOptions `embed:"" group:"Options"`
	Flags   computeFlags   `embed:""`
}

func (pairCommand) Help() string {
	return `Examples:

	ncdserver ncd draft.txt final.txt
	ncdserver ncd --codec zlib --formula classic a.fa b.fa.gz
	ncdserver ncd --text "hello" "world" --format json`
}

func (cmd *pairCommand) Run(ctx context.Context, parsed *kong.Context) error {
	if count := len(cmd.Inputs.Arguments); count != 2 {
		return Usage("ncd takes two files, not %d; matrix takes many", count)
	}
	return compute(ctx, parsed, cmd.Flags, (*api.Client).NCDWithBody, cmd.Inputs.addTo)
}

type explainCommand struct {
	Inputs  pairInputs `embed:""`
	Options struct {
		Model     string         `help:"lz77 (the default) or blocksort." placeholder:"NAME"`
		Window    string         `help:"How far back lz77 looks." placeholder:"32"`
		Lookahead string         `help:"The longest match of lz77." placeholder:"16"`
		Block     string         `help:"The block length of blocksort." placeholder:"16"`
		Formulas  formulaOptions `embed:""`
	} `embed:"" group:"Options"`
	Flags computeFlags `embed:""`
}

func (explainCommand) Help() string {
	return `Without a second input, the first is compared with itself. Examples:

	ncdserver explain --text drdobbs --window 7 --lookahead 3
	ncdserver explain --text drdobbs --model blocksort --block 8 -o steps.html`
}

func (cmd *explainCommand) Run(ctx context.Context, parsed *kong.Context) error {
	if count := len(cmd.Inputs.Arguments); count > 2 {
		return Usage("explain takes one or two files, not %d", count)
	}
	return compute(ctx, parsed, cmd.Flags, (*api.Client).ExplainWithBody, cmd.Inputs.addTo)
}
