package cli

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/api"
)

// call is a request in the making.
type call struct {
	options url.Values
	form    form
	remote  bool
}

// addCorpus sends an option that names a corpus as files instead, where it is a path. A corpus's name has no slash.
func (c *call) addCorpus(option, part string) {
	if value := c.options.Get(option); value != "" &&
		(!c.remote || value == standardInput || strings.ContainsAny(value, "/"+string(os.PathSeparator))) {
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

// post sends a computation.
func (c *call) post(
	ctx context.Context, client *api.Client, kind string, body io.Reader, asJob bool,
) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, client.Server+"v1/"+kind, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", c.form.mediaType())
	if asJob {
		request.Header.Set("Prefer", "respond-async")
	}
	for _, edit := range append(slices.Clone(client.RequestEditors), c.edit) {
		if err := edit(ctx, request); err != nil {
			return nil, err
		}
	}
	return client.Client.Do(request)
}
