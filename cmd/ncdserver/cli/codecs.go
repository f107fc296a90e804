package cli

import (
	"context"
	"io"
	"strconv"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/cmd/ncdserver/machine"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

type codecsCommand struct {
	Output outputFlags   `embed:"" group:"Output"`
	Server serverFlags   `embed:"" group:"On a server"`
	Limits machine.Flags `embed:"" hidden:""`
}

func (codecsCommand) Help() string {
	return `A level's reach is the size of two inputs together, within which it still finds one in the other. Examples:

	ncdserver codecs
	ncdserver codecs --format json`
}

func (cmd *codecsCommand) Run(ctx context.Context) error {
	connection, err := cmd.Server.connect(cmd.Limits)
	if err != nil {
		return err
	}
	list, err := decoded[api.CodecList](connection.ListCodecs(ctx))
	if err != nil {
		return err
	}
	return cmd.Output.show(list, func(w io.Writer) {
		t := terminal.NewTable(w, "CODEC", "LEVELS", "REACH AT BEST", "")
		for _, codec := range list.Codecs {
			best, levels, reach := codec.Levels[len(codec.Levels)-1], "-", "any size"
			if best.Level > 0 {
				levels = "1-" + strconv.Itoa(best.Level)
			}
			if best.Reach != nil {
				reach = fault.Bytes(*best.Reach)
			}
			t.Row(codec.Name, levels, reach, codec.Summary)
		}
		t.End()
	})
}
