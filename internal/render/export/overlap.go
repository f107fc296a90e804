package export

import (
	"io"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/analysis/overlap"
)

// PassagesCSV writes a line for each passage.
func PassagesCSV(w io.Writer, r *overlap.Result) error {
	const header = "x_start,x_end,y_start,y_end,reverse,identity,x_record,x_offset,y_record,y_offset,excerpt\n"
	offset := func(bytes *int) string {
		if bytes == nil {
			return ""
		}
		return strconv.Itoa(*bytes)
	}
	return stream(w, header, len(r.Passages), func(text []byte, i int) []byte {
		p := &r.Passages[i]
		text = appendRecord(text, strconv.Itoa(p.XStart), strconv.Itoa(p.XEnd), strconv.Itoa(p.YStart),
			strconv.Itoa(p.YEnd), strconv.FormatBool(p.Reverse), "")
		text = append(appendDistance(text, p.Identity), ',')
		return append(appendRecord(text, p.XRecord, offset(p.XOffset), p.YRecord, offset(p.YOffset), p.Excerpt), '\n')
	}, "")
}
