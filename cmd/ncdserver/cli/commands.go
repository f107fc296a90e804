// Package cli has the commands that people type. Each makes a call through the generated client, to a server or to
// the same handlers in this process, so none holds any logic of its own.
package cli

// Commands are the client's part of the command line.
type Commands struct {
	NCD     pairCommand    `cmd:"" name:"ncd" help:"The distance between two files."`
	Sweep   sweepCommand   `cmd:"" help:"Up to what size each codec can be trusted on these files."`
	Audit   auditCommand   `cmd:"" help:"Whether codecs keep the axioms on these files."`
	Explain explainCommand `cmd:"" help:"A distance under a teaching model, step by step."`
	Matrix  matrixCommand  `cmd:"" help:"All distances among many files."`
	Tree    treeCommand    `cmd:"" help:"A tree of many files."`
	Search  searchCommand  `cmd:"" help:"The nearest neighbours of each query, and a label by their vote."`
	Corpus  corpusCommand  `cmd:"" help:"Import, list and delete a server's corpora."`
	Jobs    jobsCommand    `cmd:"" help:"Follow, fetch and cancel a server's jobs."`
	Codecs  codecsCommand  `cmd:"" help:"The codecs, with their levels and reach."`
}
