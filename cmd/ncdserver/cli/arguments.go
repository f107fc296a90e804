package cli

import (
	"slices"

	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

// arguments are the inputs that a command takes without a flag.
type arguments interface {
	addTo(c *call, computation *compute.Computation)
}

// pathArguments are those of a computation that takes many items.
type pathArguments struct {
	Paths []string `arg:"" optional:"" name:"path" help:"Files, folders, or - for standard input."`
}

func (a *pathArguments) addTo(c *call, _ *compute.Computation) {
	c.form.addPaths(role.Items.Part, a.Paths)
}

// pairArguments are those of a computation that takes x and y.
type pairArguments struct {
	Arguments []string `arg:"" name:"file" help:"x, and then y. One may be - for standard input."`
	Text      bool     `xor:"form" env:"-" help:"Take the arguments as the texts themselves."`
	Ref       bool     `xor:"form" env:"-" help:"Take them as references on the server: CORPUS/NAME or sha256:HEX."`
}

func (a *pairArguments) addTo(c *call, computation *compute.Computation) {
	parts := []string{role.X.Part, role.Y.Part}
	needsY := !slices.ContainsFunc(computation.Inputs, func(input compute.Input) bool { return input.Optional })
	if count := len(a.Arguments); count > len(parts) || count < len(parts) && needsY {
		c.form.fail(Usage("%s takes two files, not %d; matrix takes many", computation.Name, count))
		return
	}
	for i, argument := range a.Arguments {
		switch {
		case a.Text:
			c.form.addText(parts[i], argument)
		case a.Ref:
			c.form.addText(parts[i]+"_ref", argument)
		default:
			c.form.addFile(parts[i], argument, argument)
		}
	}
}
