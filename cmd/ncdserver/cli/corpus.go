package cli

import (
	"context"
	"io"
	"maps"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/render"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

// storedFlags are those of the commands on a server's data, which their subcommands are given.
type storedFlags struct {
	Output outputFlags `embed:"" group:"Output"`
	Server serverFlags `embed:"" group:"On a server"`
}

// AfterApply is called by kong.
func (f *storedFlags) AfterApply(parsed *kong.Context) error {
	connection, err := f.Server.connectToServer()
	parsed.Bind(connection, f.Output)
	return err
}

// longestPage is the most that the API lists at once.
const longestPage = 10_000

// allPages calls page with the `next` of the page before, until there is none.
func allPages[Entry any](page func(after *string, limit *int) ([]Entry, string, error)) ([]Entry, error) {
	for all, after := []Entry{}, ""; ; {
		entries, next, err := page(&after, new(longestPage))
		all, after = append(all, entries...), next
		if err != nil || next == "" {
			return all, err
		}
	}
}

type corpusCommand struct {
	storedFlags `embed:""`

	List    corpusList    `cmd:"" default:"1" help:"List the corpora."`
	Show    corpusShow    `cmd:"" help:"Show a corpus's size and labels."`
	Objects corpusObjects `cmd:"" help:"List a corpus's objects."`
	Import  corpusImport  `cmd:"" help:"Import files, folders, archives, FASTA files and tables, all or nothing."`
	Label   corpusLabel   `cmd:"" help:"Change an object's label."`
	Get     corpusGet     `cmd:"" help:"Fetch an object, as it was sent."`
	Delete  corpusDelete  `cmd:"" help:"Delete a corpus, or one object of it."`
}

func (corpusCommand) Help() string {
	return `Corpora live on a server: the one at ` + usualServer + ` unless --server names another. Examples:

	ncdserver corpus import news train.csv --text-column body
	ncdserver corpus show news
	ncdserver corpus delete news`
}

type corpusName struct {
	Corpus string `arg:"" help:"The corpus's name."`
}

type corpusList struct{}

func (corpusList) Run(ctx context.Context, connection *api.Client, output outputFlags) error {
	corpora, err := allPages(func(after *string, limit *int) ([]api.Corpus, string, error) {
		page, err := decoded[api.CorpusPage](connection.ListCorpora(ctx,
			&api.ListCorporaParams{After: after, Limit: limit}))
		return page.Corpora, page.Next, err
	})
	if err != nil {
		return err
	}
	return output.show(api.CorpusPage{Corpora: corpora}, func(w io.Writer) { describeCorpora(w, corpora...) })
}

func describeCorpora(w io.Writer, corpora ...api.Corpus) {
	t := terminal.NewTable(w, "CORPUS", "OBJECTS", "SIZE", "MOUNTED")
	for _, corpus := range corpora {
		t.Row(corpus.Name, corpus.Objects, fault.Bytes(corpus.Bytes), corpus.Mounted)
		for _, label := range slices.Sorted(maps.Keys(corpus.Labels)) {
			t.Row("  "+label, corpus.Labels[label], " ")
		}
	}
	t.End()
}

type corpusShow struct{ corpusName }

func (cmd corpusShow) Run(ctx context.Context, connection *api.Client, output outputFlags) error {
	corpus, err := decoded[api.Corpus](connection.GetCorpus(ctx, cmd.Corpus))
	if err != nil {
		return err
	}
	return output.show(corpus, func(w io.Writer) { describeCorpora(w, corpus) })
}

type corpusObjects struct{ corpusName }

func (cmd corpusObjects) Run(ctx context.Context, connection *api.Client, output outputFlags) error {
	members, err := allPages(func(after *string, limit *int) ([]api.Member, string, error) {
		page, err := decoded[api.MemberPage](connection.ListMembers(ctx, cmd.Corpus,
			&api.ListMembersParams{After: after, Limit: limit}))
		return page.Objects, page.Next, err
	})
	if err != nil {
		return err
	}
	return output.show(api.MemberPage{Objects: members}, func(w io.Writer) {
		t := terminal.NewTable(w, "NAME", "BYTES", "LABEL")
		for _, member := range members {
			t.Row(member.Name, member.Bytes, member.Label)
		}
		t.End()
	})
}

type corpusImport struct {
	corpusName
	Paths      []string `arg:"" name:"path" help:"Files, folders, or - for standard input."`
	LabelsFile string   `env:"-" placeholder:"PATH" help:"A table of names and labels for the items."`
	kong.Plugins
}

func (cmd corpusImport) Run(
	ctx context.Context, parsed *kong.Context, connection *api.Client, output outputFlags,
) error {
	c := &call{options: givenOptions(parsed)}
	c.form.addPaths("files", cmd.Paths)
	if cmd.LabelsFile != "" {
		c.form.addFile(role.Labels.Part, cmd.LabelsFile, cmd.LabelsFile)
	}
	c.labelByFolder()
	body, err := c.form.finish(ctx, true)
	if err != nil {
		return err
	}
	report, err := decoded[api.Import](connection.ImportCorpusWithBody(ctx, cmd.Corpus, nil, c.form.mediaType(), body,
		c.edit))
	if err != nil {
		return err
	}
	report.Skipped = append(report.Skipped, c.form.skipped[:min(len(c.form.skipped), answer.MaxListed)]...)
	report.SkippedCount += int64(len(c.form.skipped))
	return output.show(report, func(w io.Writer) { describeImport(w, report) })
}

type corpusLabel struct {
	corpusName
	Name  string `arg:"" help:"The object's name."`
	Label string `arg:"" help:"Its new label, which may be empty."`
}

func (cmd corpusLabel) Run(ctx context.Context, connection *api.Client) error {
	return done(connection.PatchMember(ctx, cmd.Corpus, cmd.Name, nil, api.LabelChange{Label: &cmd.Label}))
}

type corpusGet struct {
	corpusName
	Name string `arg:"" help:"The object's name."`
}

func (cmd corpusGet) Run(ctx context.Context, connection *api.Client, output outputFlags) error {
	out, err := outputFlags{Output: output.Output, Format: render.Text}.open()
	if err != nil {
		return err
	}
	defer out.discard()
	response, err := accepted(connection.GetMember(ctx, cmd.Corpus, cmd.Name))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.Copy(out, response.Body); err != nil {
		return err
	}
	return out.keep()
}

type corpusDelete struct {
	corpusName
	Names []string `arg:"" optional:"" name:"object" help:"The objects to delete; with none, the whole corpus."`
}

func (cmd corpusDelete) Run(ctx context.Context, connection *api.Client) error {
	if len(cmd.Names) == 0 {
		return done(connection.DeleteCorpus(ctx, cmd.Corpus))
	}
	for _, name := range cmd.Names {
		if err := done(connection.DeleteMember(ctx, cmd.Corpus, name)); err != nil {
			return err
		}
	}
	return nil
}
