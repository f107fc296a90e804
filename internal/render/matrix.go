package render

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var matrixFormats = []Format{
	as("json", export.MatrixJSON),
	spelled("csv", export.MatrixCSV, export.InSheet, matrixNames),
	onlySquare(spelled("phylip", export.MatrixPHYLIP, export.InPHYLIP, matrixNames)),
	onlySquare(spelled("nexus", export.MatrixNexus, export.InNexus, matrixNames)),
	onlySquare(spelled("complearn", export.MatrixCompLearn, export.InCompLearn, matrixNames)),
	as("npy", export.MatrixNPY),
	spelled("svg", export.MatrixSVG, export.InDrawing, matrixNames).limited(heatMapBytes),
	as("heatmap", export.MatrixHeatMap).limited(heatMapBytes),
	asText(describeMatrix),
}

func matrixNames(r *matrix.Result) iter.Seq[string] {
	return slices.Values(slices.Concat(r.Names, r.Columns))
}

func onlySquare(f Format) Format {
	return f.limited(func(e Extent) (int64, error) {
		if e.Against > 0 {
			return 0, fault.New(fault.Invalid, "bad_option",
				"%s holds only a square matrix; for a rectangle send format=json, csv, npy or svg", f.Name)
		}
		return 0, nil
	})
}

// heatMapBytes covers a picture and, for a square, the symmetric copy and the working copy that order it.
func heatMapBytes(e Extent) (int64, error) {
	const cellBytes, maxPictureBytes = 16, 32 << 20
	if e.Against > 0 {
		return min(cellBytes*int64(e.Items)*int64(e.Against), maxPictureBytes), nil
	}
	return cellBytes * int64(e.Items) * int64(e.Items), nil
}

// describeMatrix writes each row with its name last, so that the columns line up without being held in memory.
func describeMatrix(w io.Writer, r *matrix.Result) {
	for _, distance := range r.Condensed {
		fmt.Fprintln(w, terminal.FourPlaces(distance))
	}
	for i, name := range r.Columns {
		fmt.Fprintf(w, "column %d: %s\n", i+1, terminal.Plain(name))
	}
	var line []byte
	for i, row := range r.Distances {
		line = line[:0]
		for _, distance := range row {
			line = append(strconv.AppendFloat(line, distance, 'f', 4, 64), ' ')
		}
		fmt.Fprintf(w, "%s %s\n", line, terminal.Plain(r.Names[i]))
	}
}
