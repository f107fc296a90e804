package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/api"
)

// describeResult writes a result for people. Errors stick to the output.
func describeResult(w io.Writer, result any) {
	switch r := result.(type) {
	case *api.Distance:
		fmt.Fprintf(w, "%s  %s  %s  (%s; 0 is alike, 1 unrelated)\n", fourPlaces(r.NCD), plain(r.X.Name), plain(r.Y.Name), plain(r.Codec))
	case *api.Sweep:
		describeSweep(w, r)
	case *api.Audit:
		describeAudit(w, r)
	case *api.Explanation:
		describeExplanation(w, r)
	case *api.Matrix:
		describeMatrix(w, r)
	case *api.Tree:
		describeTree(w, r)
	case *api.Search:
		describeSearch(w, r)
	}
}

func describeSweep(w io.Writer, sweep *api.Sweep) {
	t := newTable(w, "FILE", "CODEC", "RATIO", "TESTED UP TO", "ACCEPTABLE UP TO", "LAST NCD")
	acceptable := func(bytes *int) string {
		switch {
		case bytes == nil:
			return "no break"
		case *bytes == 0:
			return "nowhere"
		}
		return strconv.Itoa(*bytes)
	}
	for _, s := range sweep.Series {
		t.row(s.Name, s.Codec, s.Ratio, s.TestedUpTo, acceptable(s.AcceptableUpTo), s.Points[len(s.Points)-1].NCD)
	}
	if len(sweep.Series) > len(sweep.Summary) {
		for _, s := range sweep.Summary {
			t.row("(all)", s.Codec, s.Ratio, s.TestedUpTo, acceptable(s.AcceptableUpTo))
		}
	}
	t.end()
}

func describeAudit(w io.Writer, audit *api.Audit) {
	t := newTable(w, "CODEC", "PROPERTY", "VERDICT", "WORST", "ALLOWED", "UNIT", "WITNESSES")
	for _, codec := range audit.Results {
		for _, p := range codec.Properties {
			t.row(codec.Codec, p.Property, p.Verdict, p.WorstDeviation, p.Allowance, p.Unit, strings.Join(p.Witnesses, ", "))
		}
	}
	if t.end(); audit.Sampled {
		fmt.Fprintf(w, "\nA sample of %d of the %d inputs, with seed %d.\n", len(audit.Names), audit.Items, audit.Seed)
	}
}

func describeExplanation(w io.Writer, explanation *api.Explanation) {
	for _, step := range explanation.Steps {
		fmt.Fprintf(w, "%s = %s: %d %s\n", step.Of, plain(step.Text), step.Size, plain(explanation.Unit))
		t := newTable(w, "", "BLOCK", "LAST COLUMN", "MOVE TO FRONT", "BITS")
		if len(step.Blocks) == 0 {
			t = newTable(w, "", "WINDOW", "LOOKAHEAD", "OFFSET", "LENGTH", "TEXT")
		}
		for _, token := range step.Tokens {
			t.row("", token.Window, token.Lookahead, token.Offset, token.Length, token.Text)
		}
		for _, block := range step.Blocks {
			t.row("", block.Text, block.LastColumn, block.MoveToFront, block.Bits)
		}
		t.end()
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "NCD", fourPlaces(explanation.NCD))
}

// describeMatrix writes each row with its name last, so that the columns line up without being held in memory.
func describeMatrix(w io.Writer, matrix *api.Matrix) {
	for _, distance := range matrix.Condensed {
		fmt.Fprintln(w, fourPlaces(distance))
	}
	for i, name := range matrix.Columns {
		fmt.Fprintf(w, "column %d: %s\n", i+1, plain(name))
	}
	var line []byte
	for i, row := range matrix.Distances {
		line = line[:0]
		for _, distance := range row {
			line = append(strconv.AppendFloat(line, distance, 'f', 4, 64), ' ')
		}
		fmt.Fprintf(w, "%s %s\n", line, plain(matrix.Names[i]))
	}
}

func describeTree(w io.Writer, tree *api.Tree) {
	children := make([][]int, len(tree.Nodes))
	for i, node := range tree.Nodes[1:] {
		children[node.Parent] = append(children[node.Parent], i+1)
	}
	// A fork shares its line with its first child, so each line is one leaf.
	var draw func(node int, first, rest string)
	draw = func(node int, first, rest string) {
		if leaf := tree.Nodes[node]; len(children[node]) == 0 {
			fmt.Fprintln(w, first, plain(strings.TrimSuffix(leaf.Name+" ["+leaf.Label+"]", " []")))
		}
		for i, child := range children[node] {
			switch i {
			case 0:
				draw(child, first+"┬─", rest+"│ ")
			case len(children[node]) - 1:
				draw(child, rest+"└─", rest+"  ")
			default:
				draw(child, rest+"├─", rest+"│ ")
			}
		}
	}
	if draw(0, "", ""); tree.Score != nil {
		fmt.Fprintln(w, "\nS(T)", fourPlaces(*tree.Score))
	}
}

func describeSearch(w io.Writer, search *api.Search) {
	t := newTable(w, "NCD", "QUERY", "NEIGHBOUR", "ITS LABEL", "VOTE")
	for _, result := range search.Results {
		vote := result.Label
		for _, neighbor := range result.Neighbors {
			t.row(neighbor.NCD, result.Name, neighbor.Name, neighbor.Label, vote)
			vote = ""
		}
	}
	if t.end(); search.Accuracy != nil {
		fmt.Fprintf(w, "\nAccuracy %s. %d of the queries also stand in the corpus.\n", fourPlaces(*search.Accuracy), search.QueriesInCorpus)
	}
}
