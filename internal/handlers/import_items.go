package handlers

import (
	"cmp"
	"context"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/store"
)

// findItems splits the uploaded files into the spool, and notes in the answer what became of them.
func (im *importer) findItems(ctx context.Context, set options.Set, spool store.Spool) error {
	var report ingest.Report
	label := labelOption.Get(set)
	reader := &ingest.Reader{
		Options: ingest.ReadOptions(set), Report: &report,
		Use: ingest.Use{Import: true, WantsLabels: label == "" && im.labelsFile == nil},
		Limits: ingest.Limits{
			ObjectBytes: im.Engine.Limits.ObjectBytes, Reserve: im.ticket.TryReserve,
			TotalBytes: im.Imports.Bytes, TotalLimit: fault.ImportSize,
			Entries: im.Imports.Entries, EntriesLimit: fault.ImportItems,
		},
	}
	labels, err := im.readLabels(ctx, reader)
	if err != nil {
		return err
	}
	files := make([]ingest.File, len(im.files))
	for i, file := range im.files {
		if files[i], err = im.open(file); err != nil {
			return err
		}
	}
	spellings := ingest.Spellings{Report: &report}
	err = reader.Read(ctx, files, func(item ingest.Item) error {
		input := object.New(item.Name, cmp.Or(labels.Of(item.Name, item.Label), label), item.Data)
		if err := checkMember(input.Name, input.Label); err != nil {
			return fault.In(item.Where(), err)
		}
		spellings.See(input.Label)
		return spool.Add(store.Entry{Input: input, Where: item.Where()})
	})
	if err != nil {
		return err
	}
	if spool.Size() == 0 {
		return report.NoItems(files[0].Name)
	}
	if err := labels.Check(&report); err != nil {
		return err
	}
	im.describe(&report)
	return report.Err()
}

func (im *importer) open(file uploadedFile) (ingest.File, error) {
	section, err := im.upload.Section(file.from, file.to)
	return ingest.File{Name: file.name, Section: section}, err
}

// readLabels returns nil where no file of labels was sent.
func (im *importer) readLabels(ctx context.Context, reader *ingest.Reader) (*ingest.Labels, error) {
	if im.labelsFile == nil {
		return nil, nil
	}
	file, err := im.open(*im.labelsFile)
	if err != nil {
		return nil, err
	}
	return reader.ReadLabels(ctx, file)
}

func (im *importer) describe(report *ingest.Report) {
	im.report.SkippedCount = int64(report.SkippedCount)
	for _, skipped := range report.Skipped {
		im.report.Skipped = append(im.report.Skipped, api.Skipped{Name: skipped.Name, Reason: skipped.Reason})
	}
	for _, split := range report.Split {
		im.report.Split = append(im.report.Split, api.Split{File: split.File, Into: split.Into, Items: split.Items})
	}
	for _, remark := range report.Remarks() {
		im.report.Warnings = append(im.report.Warnings, api.Warning{
			Code: api.WarningCode(remark.Code), Message: remark.Message, Items: remark.Items, Count: remark.Count,
		})
	}
}
