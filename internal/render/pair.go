package render

import (
	"fmt"
	"io"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var pairFormats = []Format{asJSON, asText(describePair)}

func describePair(w io.Writer, r *distance.Result) {
	fmt.Fprintf(w, "%s  %s  %s  (%s; 0 is alike, 1 unrelated)\n",
		terminal.FourPlaces(r.NCD), terminal.Plain(r.X.Name), terminal.Plain(r.Y.Name), terminal.Plain(r.Codec))
}
