package cli

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/cmd/ncdserver/machine"
	"github.com/ncdserver/ncdserver/internal/engine"
)

type computeFlags struct {
	Output resultFlags   `embed:"" group:"Output"`
	Server serverFlags   `embed:"" group:"On a server"`
	Job    bool          `group:"On a server" env:"-" help:"Run it as a durable job, and wait for the result."`
	Detach bool          `group:"On a server" env:"-" help:"Run it as a durable job, and print the job's id."`
	Limits machine.Flags `embed:"" group:"Without a server"`
}

// call is a request in the making.
type call struct {
	options url.Values
	form    form
	remote  bool
}

// addCorpus sends an option that names a corpus as files instead, where it is a path. A corpus's name has no slash.
func (c *call) addCorpus(option, part string) {
	if value := c.options.Get(option); value != "" && (!c.remote || value == standardInput || strings.ContainsAny(value, "/"+string(os.PathSeparator))) {
		c.options.Del(option)
		c.form.addPaths(part, []string{value})
	}
}

// labelByFolder makes a folder's subfolders its labels, as in a mounted corpus, unless the user has said otherwise.
func (c *call) labelByFolder() {
	if c.form.hasFolder && !c.options.Has("labels") {
		c.options.Set("labels", "folder")
	}
}

// edit puts the options and the body's length on a request of the generated client.
func (c *call) edit(_ context.Context, request *http.Request) error {
	request.URL.RawQuery, request.ContentLength = c.options.Encode(), c.form.length
	return nil
}

// endpoint is a method of the generated client.
type endpoint[Params any] func(*api.Client, context.Context, *Params, string, io.Reader, ...api.RequestEditorFn) (*http.Response, error)

// compute runs the computation that has the command's name.
func compute[Params any](ctx context.Context, parsed *kong.Context, flags computeFlags, send endpoint[Params], addInputs func(*call)) error {
	kind, c := parsed.Selected().Name, &call{options: givenOptions(parsed), remote: flags.Server.Server != ""}
	asJob := flags.Job || flags.Detach
	if asJob && !c.remote {
		return Usage("a job needs a server; give --server, or leave out --job and --detach")
	}
	if flags.Detach && flags.Output.Output != "" {
		return Usage("--detach prints the job's id; give -o to `ncdserver jobs result` instead")
	}
	if addInputs(c); slices.Contains(engine.OptionNames(kind), "labels") {
		c.labelByFolder()
	}
	body, err := c.form.finish(ctx, c.remote)
	if err != nil {
		return err
	}
	out, err := flags.Output.open()
	if err != nil {
		return err
	}
	defer out.discard()
	c.options.Set("format", out.requestFormat())
	bar := newProgress(kind)
	defer bar.clear()
	connection, err := flags.Server.connect(flags.Limits)
	if err != nil {
		return err
	}
	response, err := accepted(send(connection, engine.WithProgress(ctx, bar.show), nil, c.form.mediaType(), body, c.edit, preferJob(asJob)))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if asJob {
		return followNewJob(ctx, connection, response, flags, out, bar)
	}
	bar.clear()
	return flags.Output.deliver(out, kind, response)
}

func preferJob(wanted bool) api.RequestEditorFn {
	return func(_ context.Context, request *http.Request) error {
		if wanted {
			request.Header.Set("Prefer", "respond-async")
		}
		return nil
	}
}
