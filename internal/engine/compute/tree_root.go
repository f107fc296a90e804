package compute

import (
	"path"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/tree"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

var rootOption = options.Text{
	Name: "root", Help: "Where to put the root: midpoint, or an outgroup, by an item's name or by a label.",
}

// rooting is what rootOption asks for. Its zero value leaves a tree as its method made it.
type rooting struct {
	asked string
	// outgroup says of each item whether it belongs. It is nil for the midpoint.
	outgroup []bool
}

// findRooting takes asked for a name, or else for a label, or else for a file's name without its folder and extension.
func findRooting(asked string, names, labels []string) (rooting, error) {
	if asked == "" || asked == tree.Midpoint {
		return rooting{asked: asked}, nil
	}
	stems := make([]string, len(names))
	for i, name := range names {
		stems[i] = strings.TrimSuffix(path.Base(name), path.Ext(name))
	}
	for _, texts := range [][]string{names, labels, stems} {
		outgroup := make([]bool, len(texts))
		for i, text := range texts {
			outgroup[i] = text == asked
		}
		if !slices.Contains(outgroup, true) {
			continue
		}
		if !slices.Contains(outgroup, false) {
			return rooting{}, fault.New(fault.Unprocessable, "bad_outgroup",
				"%.200q stands for every item, so it is no outgroup; name an item, or send root=midpoint", asked)
		}
		return rooting{asked, outgroup}, nil
	}
	return rooting{}, fault.New(fault.Unprocessable, "unknown_outgroup",
		"no item has the name or the label %.200q; name one as the answer would, such as %.200q, or send root=midpoint",
		asked, names[0])
}

func (r rooting) apply(grown tree.Tree) (tree.Tree, error) {
	switch {
	case r.asked == "":
		return grown, nil
	case r.outgroup == nil:
		return grown.RootedAtMidpoint(), nil
	}
	rooted, ok := grown.RootedByOutgroup(r.outgroup)
	if !ok {
		return grown, fault.New(fault.Unprocessable, "bad_outgroup",
			"the items that %.200q stands for do not stand together in this tree, "+
				"so no branch parts them from the rest; name one of them, or send root=midpoint", r.asked)
	}
	return rooted, nil
}
