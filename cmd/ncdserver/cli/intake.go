package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

// noteSkipped says on standard error what a command left out of the folders that it was given.
func noteSkipped(skipped []api.Skipped) {
	const maxNamed = 5
	for _, left := range skipped[:min(len(skipped), maxNamed)] {
		fmt.Fprintln(os.Stderr, terminal.Plain("skipped "+left.Name+": "+left.Reason))
	}
	if len(skipped) > maxNamed {
		fmt.Fprintf(os.Stderr, "skipped %d more\n", len(skipped)-maxNamed)
	}
}

// noteSplit says on standard error which files the server split.
func noteSplit(header http.Header) {
	var files []api.Split
	_ = json.Unmarshal([]byte(header.Get("NCD-Split")), &files) // there is no such header where none was
	describeSplit(os.Stderr, files)
}

func describeSplit(w io.Writer, files []api.Split) {
	for _, file := range files {
		fmt.Fprintln(w, terminal.Plain(fmt.Sprintf("split %s into %s: %d", file.File, file.Into, file.Items)))
	}
}

func describeImport(w io.Writer, report api.Import) {
	fmt.Fprintf(w, "Stored %d objects (%s) in %s; %d replaced, %d skipped.\n",
		report.Stored, fault.Bytes(report.Bytes), terminal.Plain(report.Corpus), report.Replaced, report.SkippedCount)
	describeSplit(w, report.Split)
	for _, skipped := range report.Skipped {
		fmt.Fprintln(w, terminal.Plain("skipped "+skipped.Name+": "+skipped.Reason))
	}
	for _, warning := range report.Warnings {
		fmt.Fprintln(w, terminal.Plain("warning: "+warning.Message))
	}
}
