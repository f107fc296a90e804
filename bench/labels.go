package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/grade"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

//go:embed linear_model.py
var linearModelScript string

const trainSuffix, testSuffix = ".train.jsonl", ".test.jsonl"

type labelsCommand struct {
	Data   string `arg:"" type:"existingdir" help:"A folder of NAME.train.jsonl and NAME.test.jsonl."`
	Python string `default:"python3" help:"The interpreter for the peer, which needs scikit-learn."`
	Grams  int    `help:"Give the peer character n-grams of up to this length, in place of words."`
	Search bool   `help:"Also label by the vote of a search, which is slow."`
}

// Run prints, for each set, the accuracy and the CPU time of classify and of the linear model, both with training.
func (cmd *labelsCommand) Run(l *lab) error {
	sets := must(filepath.Glob(filepath.Join(cmd.Data, "*"+trainSuffix)))
	if len(sets) == 0 {
		return fmt.Errorf("%s has no file named NAME%s", cmd.Data, trainSuffix)
	}
	titles := []any{"Set", "`classify`", "Linear model", "Our CPU time", "Its time", "Speed", "One more query"}
	if cmd.Search {
		titles = append(titles, "`search`", "Its time")
	}
	header(titles...)
	for _, train := range sets {
		row(cmd.race(l, strings.TrimSuffix(train, trainSuffix))...)
	}
	return nil
}

func (cmd *labelsCommand) race(l *lab, set string) []any {
	defer l.killAll()
	train, test := must(os.ReadFile(set+trainSuffix)), must(os.ReadFile(set+testSuffix))
	var server *rig.Process
	var accuracy float64
	// cold labels all the queries on a server that has stored the corpus, and has not yet read it back.
	cold := func(kind string) time.Duration {
		l.killAll()
		server = l.start()
		must(server.Post("/v1/corpora/train/import", textsForm(train)))
		before := server.CPU()
		reply := must(server.Post("/v1/"+kind+"?corpus=train", textsForm(test)))
		spent := server.CPU() - before
		accuracy = *must(rig.Decode[grade.Grades](reply, nil)).Accuracy
		return spent
	}
	ours := percentile([]time.Duration{cold("classify"), cold("classify"), cold("classify")}, 50)

	firstLine, _, _ := bytes.Cut(test, []byte("\n"))
	oneQuery := wall(func() { must(server.Post("/v1/classify?corpus=train", textsForm(firstLine))) })

	theirAccuracy, theirs := cmd.linearModel(set)
	cells := []any{
		filepath.Base(set), fmt.Sprintf("%.3f", accuracy), fmt.Sprintf("%.3f", theirAccuracy),
		ours, theirs, ratio(theirs, ours), oneQuery,
	}
	if cmd.Search {
		spent := cold("search")
		cells = append(cells, fmt.Sprintf("%.3f", accuracy), spent)
	}
	return cells
}

func textsForm(data []byte) rig.Body {
	return rig.Form(rig.File{Part: "files", Name: "texts.jsonl", Data: data})
}

func (cmd *labelsCommand) linearModel(set string) (accuracy float64, spent time.Duration) {
	script := exec.Command(cmd.Python, "-c", linearModelScript,
		set+trainSuffix, set+testSuffix, strconv.Itoa(cmd.Grams))
	script.Stderr = os.Stderr
	var seconds float64
	must(fmt.Sscan(string(must(script.Output())), &accuracy, &seconds))
	return accuracy, time.Duration(seconds * float64(time.Second))
}
