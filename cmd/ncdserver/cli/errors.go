package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

// The exit statuses, beside 0.
const (
	statusFailed      = 1 // a file, the network or the server failed
	statusRefused     = 2 // the command or its inputs must be changed
	statusUnreliable  = 3 // with --strict
	statusInterrupted = 130
)

type exitError struct {
	error
	status int
}

// Usage returns an error for a command that must be typed differently.
func Usage(format string, args ...any) error {
	return exitError{fmt.Errorf(format, args...), statusRefused}
}

// Explain returns the one line to print for an error, and the exit status.
func Explain(ctx context.Context, err error) (line string, status int) {
	status = statusFailed
	if exit, ok := errors.AsType[exitError](err); ok {
		status = exit.status
	} else if ctx.Err() != nil {
		err, status = errors.New("interrupted"), statusInterrupted
	} else if unread, ok := errors.AsType[readError](err); ok {
		err = unread
	} else if failed, ok := errors.AsType[*url.Error](err); ok {
		address, _ := url.Parse(failed.URL) // which the client has parsed before
		err = fmt.Errorf("cannot reach the server at %s: %w", address.Host, failed.Err)
	}
	return terminal.Plain(strings.Join(strings.Fields(err.Error()), " ")), status
}

// cures replaces the details of some problems, by code, with advice that suits a command.
var cures = map[string]string{
	"missing_token": "the server needs a token; give --token, or set NCD_TOKEN",
	"missing_input": "there are no inputs; name some files or a folder, or see --help",
}

var httpWords = strings.NewReplacer(
	"with the header `Prefer: respond-async`", "with --job",
	"import the files into a corpus first", "raise that, or use a corpus on a server",
	"import them into a corpus first", "raise that, or use a corpus on a server",
	"GET /v1/corpora", "`ncdserver corpus list`", "GET /v1/jobs", "`ncdserver jobs list`")

// accepted turns an answer that is a problem into an error.
func accepted(response *http.Response, err error) (*http.Response, error) {
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	var problem api.Problem
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&problem) != nil || problem.Code == "" {
		return nil, fmt.Errorf("the answer was %d %s, and not from ncdserver; check --server", response.StatusCode,
			http.StatusText(response.StatusCode))
	}
	err = errors.New(cmp.Or(cures[problem.Code], httpWords.Replace(problem.Detail)))
	switch response.StatusCode {
	case http.StatusBadRequest, http.StatusNotFound, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		err = exitError{err, statusRefused}
	}
	return nil, err
}

// decoded reads a JSON answer, or the problem that came in its place.
func decoded[Value any](response *http.Response, err error) (value Value, _ error) {
	if response, err = accepted(response, err); err != nil {
		return value, err
	}
	defer response.Body.Close()
	err = decodeAnswer(response.Body, &value)
	return value, err
}

func decodeAnswer(body io.Reader, value any) error {
	if err := json.NewDecoder(body).Decode(value); err != nil {
		return fmt.Errorf("cannot read the server's answer: %w", err)
	}
	return nil
}

// done is for an answer that has nothing to say but that it succeeded.
func done(response *http.Response, err error) error {
	if response, err = accepted(response, err); err != nil {
		return err
	}
	return response.Body.Close()
}
