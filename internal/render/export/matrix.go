package export

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/analysis/tree"
)

// vectorPiece is how many cells of the condensed form are written at a time.
const vectorPiece = 4096

// piecesOf cuts a matrix's numbers into its rows or, in the condensed form, into stretches of the vector.
func piecesOf(m *matrix.Result) (count int, piece rowReader) {
	if m.Condensed == nil {
		return len(m.Distances), rowsOf(m)
	}
	return (len(m.Condensed) + vectorPiece - 1) / vectorPiece, func(i int) []float64 {
		return m.Condensed[i*vectorPiece : min((i+1)*vectorPiece, len(m.Condensed))]
	}
}

// MatrixJSON writes the distances row by row, with a point in each number.
func MatrixJSON(w io.Writer, m *matrix.Result) error {
	rest, _ := m.SplitRows()
	var head strings.Builder
	if err := answer.WriteJSON(&head, rest); err != nil {
		return err
	}
	opening, between, closing := `,"distances":[[`, "],[", "]]}\n"
	if m.Condensed != nil {
		opening, between, closing = `,"condensed":[`, ",", "]}\n"
	}
	count, piece := piecesOf(m)
	return stream(w, strings.TrimSuffix(head.String(), "}\n")+opening, count, func(text []byte, i int) []byte {
		if i > 0 {
			text = append(text, between...)
		}
		return appendCells(text, piece(i), ',')
	}, closing)
}

// MatrixNPY writes version 1.0 of NumPy's format.
func MatrixNPY(w io.Writer, m *matrix.Result) error {
	const magic, lengthBytes, alignment = "\x93NUMPY\x01\x00", 2, 64
	shape := fmt.Sprintf("(%d, %d)", len(m.Names), len(columnsOf(m)))
	if m.Condensed != nil {
		shape = fmt.Sprintf("(%d,)", len(m.Condensed))
	}
	header := "{'descr': '<f8', 'fortran_order': False, 'shape': " + shape + ", }"
	header += strings.Repeat(" ", alignment-1-(len(magic)+lengthBytes+len(header))%alignment) + "\n"
	head := binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(header)))
	count, piece := piecesOf(m)
	return stream(w, string(head)+header, count, func(data []byte, i int) []byte {
		for _, cell := range piece(i) {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(cell))
		}
		return data
	}, "")
}

// MatrixCSV writes a header of the columns' names, and each row after its own.
func MatrixCSV(w io.Writer, m *matrix.Result) error {
	row := rowsOf(m)
	head := appendRecord(nil, append([]string{"name"}, columnsOf(m)...)...)
	return stream(w, string(head)+"\n", len(m.Names), func(text []byte, i int) []byte {
		text = append(appendRecord(text, m.Names[i]), ',')
		return append(appendCells(text, row(i), ','), '\n')
	}, "")
}

// MatrixPHYLIP writes a symmetric square. Names of up to 10 bytes are padded to that width, as PHYLIP itself wants, and
// longer ones are kept whole, as in the relaxed form.
func MatrixPHYLIP(w io.Writer, m *matrix.Result) error {
	const nameBytes = 10
	names := InPHYLIP.Of(m.Names)
	for i, name := range names {
		names[i] += strings.Repeat(" ", max(nameBytes-len(name), 0))
	}
	return writeRows(w, fmt.Sprintf("%5d\n", len(names)), names, symmetricRowsOf(m), "")
}

// MatrixCompLearn writes the text that CompLearn's maketree reads.
func MatrixCompLearn(w io.Writer, m *matrix.Result) error {
	return writeRows(w, "", InCompLearn.Of(m.Names), rowsOf(m), "")
}

// MatrixNexus writes the taxa and the lower triangle.
func MatrixNexus(w io.Writer, m *matrix.Result) error {
	head, names := nexusTaxa(m.Names)
	head += fmt.Sprintf("BEGIN DISTANCES;\n  DIMENSIONS NTAX=%d;\n  FORMAT TRIANGLE=LOWER DIAGONAL LABELS;\n  MATRIX\n",
		len(names))
	row := symmetricRowsOf(m)
	return writeRows(w, head, names, func(i int) []float64 { return row(i)[:i+1] }, "  ;\nEND;\n")
}

// nexusTaxa returns the start of a NEXUS file, and the names as it has them.
func nexusTaxa(names []string) (head string, quoted []string) {
	quoted = InNexus.Of(names)
	for i, name := range quoted {
		// NEXUS has more punctuation than Newick, and words and numbers that mean something.
		keyword := slices.Contains([]string{"end", "endblock", "begin", "matrix"}, strings.ToLower(name))
		if keyword || strings.ContainsAny(name, "/*`+-<>") || strings.Trim(name, "0123456789") == "" {
			quoted[i] = "'" + strings.ReplaceAll(name, "'", "''") + "'"
		} else {
			quoted[i] = tree.Quoted(name)
		}
	}
	return fmt.Sprintf("#NEXUS\n\nBEGIN TAXA;\n  DIMENSIONS NTAX=%d;\n  TAXLABELS\n    %s\n  ;\nEND;\n\n", len(names),
		strings.Join(quoted, "\n    ")), quoted
}

func writeRows(w io.Writer, head string, names []string, row rowReader, tail string) error {
	return stream(w, head, len(names), func(text []byte, i int) []byte {
		text = append(append(text, names[i]...), ' ')
		return append(appendCells(text, row(i), ' '), '\n')
	}, tail)
}
