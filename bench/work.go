package main

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/ncdserver/ncdserver/internal/testkit/rig"
	"github.com/ncdserver/ncdserver/ncd"
)

// work is one computation, which can be sent through every interface.
type work struct {
	kind, query string
	// inputs are x and y of a pair, and otherwise the items. Only searching and classifying have a corpus.
	inputs, corpus [][]byte
}

func (w work) with(query string) work {
	w.query += "&" + query
	return w
}

func (w work) path() string { return "/v1/" + w.kind + "?" + w.query }

func (w work) files() []rig.File {
	files := append(rig.Files("files", w.inputs), rig.Files("corpus_files", w.corpus)...)
	if w.kind == "ncd" || w.kind == "overlap" {
		files[0].Part, files[1].Part = "x", "y"
	}
	return files
}

// Each of these does what a user would have done beforehand, and returns the part that is timed.

func (w work) overHTTP(server *rig.Process) func() {
	body := rig.Form(w.files()...)
	return func() { check(server.Stream(io.Discard, http.MethodPost, w.path(), body)) }
}

func (w work) asJob(server *rig.Process) func() {
	body := rig.Form(w.files()...)
	return func() {
		job := must(server.Submit(w.path(), body))
		must(server.Get(job + "/events"))
		check(server.Stream(io.Discard, http.MethodGet, job+"/result", rig.Body{}))
	}
}

func (w work) asCommand(l *lab) func() {
	args, folder := []string{w.kind, "--format=json", "--output=" + os.DevNull}, l.writeFolder(w.inputs)
	for name, values := range must(url.ParseQuery(w.query)) {
		args = append(args, "--"+name+"="+values[0])
	}
	switch w.kind {
	case "ncd", "overlap":
		args = append(args, must(filepath.Glob(folder+"/*"))...)
	case "search", "classify":
		args = append(args, folder, "--corpus", l.writeFolder(w.corpus))
	default:
		args = append(args, folder)
	}
	return func() {
		command := exec.Command(l.program, args...)
		command.Env = rig.Environment()
		output, err := command.CombinedOutput()
		expect(err == nil, "%v: %s", err, output)
	}
}

// inLibrary goes from bytes in memory to a result in memory. It is nil for a computation that package ncd lacks.
func (w work) inLibrary() func() {
	var opts []ncd.Option
	for name, values := range must(url.ParseQuery(w.query)) {
		opts = append(opts, ncd.With(name, values[0]))
	}
	asItems := func(inputs [][]byte) (items []ncd.Item) {
		for _, file := range rig.Files("", inputs) {
			items = append(items, ncd.Item{Name: file.Name, Data: file.Data})
		}
		return items
	}
	ctx, items, corpus := context.Background(), asItems(w.inputs), asItems(w.corpus)
	return map[string]func(){
		"ncd":      func() { must(ncd.Distance(ctx, w.inputs[0], w.inputs[1], opts...)) },
		"overlap":  func() { must(ncd.Overlap(ctx, w.inputs[0], w.inputs[1], opts...)) },
		"matrix":   func() { must(ncd.Matrix(ctx, items, opts...)) },
		"groups":   func() { must(ncd.Groups(ctx, items, opts...)) },
		"search":   func() { must(ncd.Nearest(ctx, items, corpus, opts...)) },
		"classify": func() { must(ncd.Classify(ctx, items, corpus, opts...)) },
	}[w.kind]
}
