package plan

import (
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
)

// ForFiles returns the limits on splitting a request's files, whose memory the ticket is to hold.
func (l Limits) ForFiles(ticket *pool.Ticket) ingest.Limits {
	return ingest.Limits{
		ObjectBytes: l.ObjectBytes, Reserve: ticket.TryReserve,
		TotalBytes: l.RequestBytes, TotalLimit: fault.RequestSize, Entries: l.Items, EntriesLimit: fault.Items,
	}
}

// FileLimits returns the limits on a file that the plan reads itself.
func (b *Builder) FileLimits() ingest.Limits { return b.host.Limits.ForFiles(b.plan.ticket) }

// intakeBytes bounds the size of what a result says about the task's files.
func (t Task) intakeBytes() (bytes int64) {
	const entryBytes = 100
	for _, split := range t.Intake.Split {
		bytes += entryBytes + TextBytes(split.File)
	}
	for _, skipped := range t.Intake.Skipped {
		bytes += entryBytes + TextBytes(skipped.Name) + TextBytes(skipped.Reason)
	}
	for _, warning := range t.Warnings {
		bytes += entryBytes + TextBytes(warning.Message)
		for _, item := range warning.Items {
			bytes += TextBytes(item)
		}
	}
	return bytes
}
