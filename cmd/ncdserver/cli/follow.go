package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

const (
	// A server that is restarting has this long to come back.
	restartPatience = time.Minute
	cancelPatience  = 5 * time.Second
)

// followNewJob waits for a job that this command made, and cancels it if the user stops waiting.
func followNewJob(
	ctx context.Context, connection *api.Client, accepted *http.Response, flags computeFlags, out *output,
	bar *progress,
) error {
	job, err := decoded[api.Job](accepted, nil)
	if err != nil {
		return err
	}
	if flags.Detach {
		_, err := fmt.Println(terminal.Plain(job.ID))
		return err
	}
	err = fetchResult(ctx, connection, job, flags.Output, out, bar)
	if ctx.Err() == nil {
		return err
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelPatience)
	defer stop()
	if failed := done(connection.CancelJob(ctx, job.ID)); failed != nil {
		return exitError{
			fmt.Errorf("interrupted, and job %s could not be cancelled: %w", job.ID, failed), statusInterrupted,
		}
	}
	return err
}

func fetchResult(
	ctx context.Context, connection *api.Client, job api.Job, flags resultFlags, out *output, bar *progress,
) error {
	defer bar.clear()
	for heard := time.Now(); job.FinishedAt == nil; {
		err := readEvents(ctx, connection, &job, func() {
			heard = time.Now()
			bar.show(job.Progress.Done, job.Progress.Total)
		})
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if _, refused := errors.AsType[exitError](err); refused {
			return err
		}
		if time.Since(heard) > restartPatience {
			const gone = "the server has gone; `ncdserver jobs result %s` will fetch the result once it is back"
			return exitError{fmt.Errorf(gone, job.ID), statusFailed}
		}
		if job.FinishedAt == nil {
			time.Sleep(250 * time.Millisecond)
		}
	}
	bar.clear()
	response, err := accepted(connection.GetJobResult(ctx, job.ID,
		&api.GetJobResultParams{Format: new(out.requestFormat())}))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return flags.deliver(out, job.Kind, response)
}

// readEvents keeps job up to date until its stream ends.
func readEvents(ctx context.Context, connection *api.Client, job *api.Job, changed func()) error {
	response, err := accepted(connection.GetJobEvents(ctx, job.ID))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		if data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); isData {
			if err := decodeAnswer(bytes.NewReader(data), job); err != nil {
				return err
			}
			changed()
		}
	}
	return lines.Err()
}
