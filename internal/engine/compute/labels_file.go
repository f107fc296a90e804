package compute

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
	"github.com/ncdserver/ncdserver/internal/input/matrixfile"
)

// labelsInput is taken wherever items have labels. The engine has applied it before a plan is made.
var labelsInput = Input{Role: role.Labels, Help: "A table of names and labels for the items"}

// labelMatrix applies it to a finished matrix, whose names only the plan knows.
func labelMatrix(b *plan.Builder, m *matrixfile.Matrix) error {
	files, err := b.Load(b.Inputs(role.Labels))
	if err != nil || len(files) == 0 {
		return err
	}
	file := ingest.File{Name: b.Inputs(role.Labels)[0].Name, Data: files[0].Data()}
	reader := ingest.Reader{Options: ingest.ReadOptions(b.Options), Limits: b.FileLimits()}
	var labels *ingest.Labels
	err = b.Do(plan.ReadingWork(file.Data), func(ctx context.Context) (err error) {
		labels, err = reader.ReadLabels(ctx, file)
		return err
	})
	if err != nil {
		return err
	}
	if len(m.Labels) == 0 {
		m.Labels = make([]string, len(m.Names))
	}
	for i, name := range m.Names {
		m.Labels[i] = labels.Of(name, m.Labels[i])
	}
	var report ingest.Report
	err = labels.Check(&report)
	m.Warnings = append(m.Warnings, report.Warnings()...)
	return err
}
