package cli

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/render"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

const (
	outputGroup = "Output"
)

// extensions gives the format of those that are not a format's own name.
var extensions = map[string]string{
	"": render.Text, "txt": render.Text, "htm": "html", "phy": "phylip", "nex": "nexus", "nxs": "nexus",
	"clb": "complearn", "nwk": "newick", "tre": "newick", "tree": "newick", "gv": "dot",
}

type outputFlags struct {
	Output string `short:"o" help:"Write to this file, whose extension picks the format." placeholder:"FILE"`
	Format string `short:"f" help:"text, for people, or one of the API's, such as json." placeholder:"text"`
}

// resultFlags are the output flags of a computation.
type resultFlags struct {
	outputFlags `embed:""`
	Strict      bool `help:"Exit with status 3 where the result is not reliable."`
}

// output is standard output, or a file that appears whole or not at all.
type output struct {
	*bufio.Writer
	format string
	file   *os.File
	// target is where file goes when it is kept, or empty where file is already in its place.
	target string
}

func (f outputFlags) open() (*output, error) {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(f.Output), "."))
	out := &output{format: cmp.Or(strings.ToLower(f.Format), extensions[extension], extension), file: os.Stdout}
	if f.Output != "" && f.Output != standardInput {
		if err := out.create(f.Output); err != nil {
			if cause, ok := errors.AsType[*fs.PathError](err); ok {
				err = cause.Err
			}
			return nil, fmt.Errorf("cannot write %s: %w", f.Output, err)
		}
	}
	var sink io.Writer = out.file
	if term.IsTerminal(int(out.file.Fd())) {
		if out.format == "npy" {
			return nil, Usage("npy is not text; give -o FILE")
		}
		sink = terminal.WithoutControls(sink)
	}
	out.Writer = bufio.NewWriterSize(sink, 64<<10)
	return out, nil
}

func (o *output) create(path string) (err error) {
	mode := fs.FileMode(0o666)
	if info, missing := os.Stat(path); missing == nil {
		if !info.Mode().IsRegular() { // a device or a pipe cannot be replaced
			o.file, err = os.OpenFile(path, os.O_WRONLY, 0)
			return err
		}
		mode = info.Mode()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	o.target = path
	o.file, err = os.OpenFile(filepath.Join(filepath.Dir(path), ".ncdserver-"+rand.Text()),
		os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return err
}

// keep puts a finished file in its place.
func (o *output) keep() error {
	if err := o.Flush(); err != nil || o.target == "" {
		return err
	}
	if err := o.file.Close(); err != nil {
		return err
	}
	return os.Rename(o.file.Name(), o.target)
}

// discard deletes a file that was not kept.
func (o *output) discard() {
	if o.target != "" {
		o.file.Close()
		os.Remove(o.file.Name())
	}
}

// requestFormat returns the format to ask the server for.
func (o *output) requestFormat() string {
	if o.format == render.Text {
		return "json"
	}
	return o.format
}

// deliver writes a computation's answer, and its warnings on standard error.
func (f resultFlags) deliver(out *output, kind string, response *http.Response) (err error) {
	if out.format == render.Text {
		err = describe(out, kind, response.Body)
	} else {
		_, err = io.Copy(out, response.Body)
	}
	if err != nil {
		return err
	}
	if err := out.keep(); err != nil {
		return err
	}
	noteSplit(response.Header)
	var warnings []api.Warning
	_ = json.Unmarshal([]byte(response.Header.Get("NCD-Warnings")), &warnings) // a proxy may have dropped the header
	for _, warning := range warnings {
		fmt.Fprintf(os.Stderr, "warning: %s\n", terminal.Plain(warning.Message))
	}
	if f.Strict && response.Header.Get("NCD-Reliable") != "true" {
		return exitError{errors.New("the result is not reliable"), statusUnreliable}
	}
	return nil
}

// describe writes a computation's JSON for people.
func describe(w io.Writer, kind string, body io.Reader) error {
	computation, err := compute.Find(kind)
	if err != nil {
		return err
	}
	result := computation.NewResult()
	if err := decodeAnswer(body, result); err != nil {
		return err
	}
	return render.WriteText(w, kind, result)
}

// show writes an answer about the server or its data, for people or as JSON.
func (f outputFlags) show(value any, describe func(io.Writer)) error {
	out, err := f.open()
	if err != nil {
		return err
	}
	defer out.discard()
	switch out.format {
	case render.Text:
		describe(out)
	case "json":
		err = json.NewEncoder(out).Encode(value)
	default:
		err = Usage("the format here is text or json, not %q", out.format)
	}
	if err != nil {
		return err
	}
	return out.keep()
}
