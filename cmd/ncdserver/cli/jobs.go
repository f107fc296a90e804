package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

type jobsCommand struct {
	storedFlags `embed:""`

	List   jobsList   `cmd:"" default:"withargs" help:"List the jobs, newest first."`
	Show   jobsShow   `cmd:"" help:"Show a job's state and progress."`
	Result jobsResult `cmd:"" help:"Wait for a job, and write its result."`
	Cancel jobsCancel `cmd:"" help:"Stop a job."`
	Delete jobsDelete `cmd:"" help:"Stop a job, and delete it and its result."`
}

func (jobsCommand) Help() string {
	return `Jobs live on a server: the one at ` + usualServer + ` unless --server names another. Examples:

	id=$(ncdserver matrix genomes/ --server ` + usualServer + ` --detach)
	ncdserver jobs list --state running
	ncdserver jobs result $id -o heatmap.svg`
}

type jobID struct {
	ID string `arg:"" help:"The job's id."`
}

type jobsList struct {
	State api.JobState `env:"-" help:"queued, running, succeeded, failed or cancelled." placeholder:"STATE"`
}

func (cmd jobsList) Run(ctx context.Context, connection *api.Client, output outputFlags) error {
	jobs, err := allPages(func(after *string, limit *int) ([]api.Job, string, error) {
		page, err := decoded[api.JobPage](connection.ListJobs(ctx,
			&api.ListJobsParams{State: &cmd.State, After: after, Limit: limit}))
		return page.Jobs, page.Next, err
	})
	if err != nil {
		return err
	}
	return output.show(api.JobPage{Jobs: jobs}, func(w io.Writer) { describeJobs(w, jobs...) })
}

func describeJobs(w io.Writer, jobs ...api.Job) {
	t := terminal.NewTable(w, "ID", "KIND", "STATE", "TILES", "CREATED", "")
	for _, job := range jobs {
		why := ""
		if job.Error != nil {
			why = job.Error.Detail
		}
		t.Row(job.ID, job.Kind, job.State, fmt.Sprintf("%d/%d", job.Progress.Done, job.Progress.Total),
			job.CreatedAt.Local().Format(time.DateTime), why)
	}
	t.End()
}

// showJob returns a function that writes the job in an answer.
func showJob(output outputFlags) func(api.Job, error) error {
	return func(job api.Job, err error) error {
		if err != nil {
			return err
		}
		return output.show(job, func(w io.Writer) { describeJobs(w, job) })
	}
}

type jobsShow struct{ jobID }

func (cmd jobsShow) Run(ctx context.Context, connection *api.Client, output outputFlags) error {
	return showJob(output)(decoded[api.Job](connection.GetJob(ctx, cmd.ID)))
}

type jobsCancel struct{ jobID }

func (cmd jobsCancel) Run(ctx context.Context, connection *api.Client, output outputFlags) error {
	return showJob(output)(decoded[api.Job](connection.CancelJob(ctx, cmd.ID)))
}

type jobsDelete struct{ jobID }

func (cmd jobsDelete) Run(ctx context.Context, connection *api.Client) error {
	return done(connection.DeleteJob(ctx, cmd.ID))
}

type jobsResult struct{ jobID }

func (cmd jobsResult) Run(ctx context.Context, connection *api.Client, output outputFlags) error {
	out, err := output.open()
	if err != nil {
		return err
	}
	defer out.discard()
	job, err := decoded[api.Job](connection.GetJob(ctx, cmd.ID))
	if err != nil {
		return err
	}
	return fetchResult(ctx, connection, job, resultFlags{}, out, newProgress(job.Kind))
}
