package cli

import (
	"context"

	"github.com/alecthomas/kong"

	"github.com/ncdserver/ncdserver/api"
)

// manyInputs are files and folders, or else a corpus.
type manyInputs struct {
	Paths  []string `arg:"" optional:"" name:"path" help:"Files, folders, or - for standard input."`
	Corpus string   `group:"Options" help:"A corpus on the server, in place of paths." placeholder:"NAME"`
}

func (m manyInputs) addTo(c *call) {
	c.form.addPaths("files", m.Paths)
	c.addCorpus("corpus", "files")
}

type matrixCommand struct {
	Inputs  manyInputs `embed:""`
	Options struct {
		Against   string         `help:"The columns of a rectangle: a path or, with --server and no slash in it, a corpus." placeholder:"PATH"`
		Condensed bool           `help:"Give the upper triangle as one vector, as SciPy does, in JSON and npy."`
		Measure   measureOptions `embed:""`
		Split     splitOptions   `embed:""`
	} `embed:"" group:"Options"`
	Flags computeFlags `embed:""`
}

func (matrixCommand) Help() string {
	return `Formats: json, csv, phylip, nexus, complearn, npy, svg. Examples:

	ncdserver matrix genomes/ -o heatmap.svg
	ncdserver matrix new/ --against known/ --format csv`
}

func (cmd *matrixCommand) Run(ctx context.Context, parsed *kong.Context) error {
	return compute(ctx, parsed, cmd.Flags, (*api.Client).MatrixWithBody, func(c *call) {
		cmd.Inputs.addTo(c)
		c.addCorpus("against", "against_files")
	})
}

type treeCommand struct {
	Inputs  manyInputs `embed:""`
	Matrix  string     `env:"-" help:"A finished matrix, in place of paths: JSON, CSV, PHYLIP or CompLearn's." placeholder:"FILE"`
	Options struct {
		Method  string         `help:"nj (the default), upgma or quartet." placeholder:"NAME"`
		Steps   string         `help:"The quartet search's budget." placeholder:"N"`
		Seed    seedOption     `embed:""`
		Measure measureOptions `embed:""`
		Split   splitOptions   `embed:""`
	} `embed:"" group:"Options"`
	Flags computeFlags `embed:""`
}

func (treeCommand) Help() string {
	return `Formats: json, newick, dot, nexus, svg. Examples:

	ncdserver tree genomes/ -o tree.svg
	ncdserver tree all.fasta --method quartet --format newick
	ncdserver tree --matrix distances.phy -o tree.dot`
}

func (cmd *treeCommand) Run(ctx context.Context, parsed *kong.Context) error {
	return compute(ctx, parsed, cmd.Flags, (*api.Client).TreeWithBody, func(c *call) {
		if cmd.Inputs.addTo(c); cmd.Matrix != "" {
			c.form.addFile("matrix", cmd.Matrix, cmd.Matrix)
		}
	})
}

type searchCommand struct {
	Queries []string `arg:"" optional:"" name:"query" help:"Files, folders, or - for standard input. With none, each item of the corpus is sought among the others."`
	Options struct {
		Corpus      string         `required:"" help:"What is searched: a path or, with --server and no slash in it, a corpus." placeholder:"PATH"`
		QueryCorpus string         `help:"A corpus on the server, in place of queries." placeholder:"NAME"`
		K           string         `short:"k" help:"How many neighbours to find." placeholder:"5"`
		Measure     measureOptions `embed:""`
		Split       splitOptions   `embed:""`
	} `embed:"" group:"Options"`
	Flags computeFlags `embed:""`
}

func (searchCommand) Help() string {
	return `Examples:

	ncdserver search --corpus train.csv test.csv -o labels.csv
	ncdserver search --corpus documents/ -k 1
	echo "Shares fell" | ncdserver search --server http://127.0.0.1:8080 --corpus news -`
}

func (cmd *searchCommand) Run(ctx context.Context, parsed *kong.Context) error {
	return compute(ctx, parsed, cmd.Flags, (*api.Client).SearchWithBody, func(c *call) {
		c.form.addPaths("files", cmd.Queries)
		c.addCorpus("query_corpus", "files")
		c.addCorpus("corpus", "corpus_files")
	})
}
