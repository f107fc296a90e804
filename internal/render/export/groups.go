package export

import (
	"io"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/analysis/groups"
)

// PairsCSV writes a line for each pair.
func PairsCSV(w io.Writer, r *groups.Result) error {
	header := "x,y,group,ncd\n"
	if r.HasOverlaps() {
		header = "x,y,group,ncd,x_in_y,y_in_x,identity\n"
	}
	return stream(w, header, len(r.Pairs), func(text []byte, i int) []byte {
		pair := r.Pairs[i]
		text = appendRecord(text, pair.X, pair.Y, strconv.Itoa(pair.Group), "")
		return append(appendCells(text, append([]float64{pair.NCD}, pair.Overlap()...), ','), '\n')
	}, "")
}

// MembersCSV writes a line for each member of each group.
func MembersCSV(w io.Writer, r *groups.Result) error {
	return stream(w, "group,name,label,representative\n", len(r.Groups), func(text []byte, number int) []byte {
		group := r.Groups[number]
		for i, name := range group.Names {
			label := ""
			if group.Labels != nil {
				label = group.Labels[i]
			}
			text = append(appendRecord(text, strconv.Itoa(number), name, label, group.Representative), '\n')
		}
		return text
	}, "")
}
