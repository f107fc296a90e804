package jobs

import (
	"context"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
)

// newResult is a result on its way to the database.
type newResult struct {
	document object.Input
	// isOutline says that the outputs are part of the result. Those from firstTile on are not stored yet.
	isOutline bool
	firstTile int
	outputs   plan.Outputs
}

// makeResult finishes a plan. The outputs before storedTiles are in the database already.
func makeResult(ctx context.Context, p *plan.Plan, outputs plan.Outputs, storedTiles int) (newResult, error) {
	value, err := p.Finish(ctx, outputs)
	if err != nil {
		return newResult{}, err
	}
	var result newResult
	if _, isOutline := value.(answer.Outline); isOutline {
		result = newResult{isOutline: true, firstTile: storedTiles, outputs: outputs[storedTiles:]}
	}
	result.document, err = encodeResult(ctx, p, value)
	return result, err
}

// store makes a locked job succeed.
func (r newResult) store(c *store.Change, job *store.Job) error {
	job.State, job.Done, job.KeepsOutputs = api.JobStateSucceeded, job.Total, r.isOutline
	if err := writeOutputs(c.Tx, job, r.firstTile, r.outputs); err != nil {
		return err
	}
	return c.HoldResult(job, r.document)
}

// writeOutputs stores the outputs of the tiles from firstTile on, unless they are there already.
func writeOutputs(tx store.Tx, job *store.Job, firstTile int, outputs plan.Outputs) error {
	const rowBytes = 1 << 20
	var totalBytes, longestBytes int
	for _, output := range outputs {
		bytes := wordBytes * (1 + len(output))
		totalBytes, longestBytes = totalBytes+bytes, max(longestBytes, bytes)
	}
	encoded, from := make([]byte, 0, min(totalBytes, rowBytes+longestBytes)), 0
	for tile := range outputs {
		encoded = appendRow(encoded, outputs[tile])
		if len(encoded) < rowBytes && tile < len(outputs)-1 {
			continue
		}
		added, err := tx.AddOutputs(job, firstTile+from, encoded)
		if err != nil {
			return err
		}
		if !added {
			return errNotNeeded
		}
		from, encoded = tile+1, encoded[:0]
	}
	return nil
}

// Result is what a job has computed.
type Result struct {
	Kind, Format string
	Value        answer.Result
}

// Result reads a job's result into the ticket's memory.
func (m *Manager) Result(ctx context.Context, ticket *pool.Ticket, id string) (Result, error) {
	job, err := m.store.Job(ctx, id)
	if err != nil {
		return Result{}, err
	}
	if err := checkSucceeded(&job); err != nil {
		return Result{}, err
	}
	computation, err := compute.Find(job.Kind)
	if err != nil {
		return Result{}, err
	}
	result := Result{Kind: job.Kind, Format: job.Format, Value: computation.NewResult()}
	var outline answer.Outline
	if job.KeepsOutputs {
		outline = computation.NewOutline()
		result.Value = outline
	}
	decode := func(document []byte) error { return decodeResult(document, result.Value) }
	if err := m.readDocument(ctx, ticket, &job, decodedBytes, decode); err != nil || outline == nil {
		return result, err
	}
	result.Value, err = m.assemble(ctx, ticket, &job, outline)
	return result, err
}

func checkSucceeded(job *store.Job) error {
	switch job.State {
	case api.JobStateSucceeded:
		return nil
	case api.JobStateFailed:
		return fault.New(fault.Conflict, "job_failed", "the job failed: %s", job.ErrorDetail)
	case api.JobStateCancelled:
		return fault.New(fault.Conflict, "job_cancelled", "the job was cancelled, so it has no result; send it again")
	default:
		return fault.New(fault.Conflict, "job_unfinished",
			"the job is %s, with %d of %d tiles done; ask again when it has succeeded", job.State, job.Done, job.Total)
	}
}

// assemble fills an outline from the outputs, where the job's workers left them.
func (m *Manager) assemble(
	ctx context.Context, ticket *pool.Ticket, job *store.Job, outline answer.Outline,
) (answer.Result, error) {
	const workPerByte = 2 * time.Nanosecond
	if err := ticket.Reserve(ctx, outline.MemoryBytes()); err != nil {
		return nil, err
	}
	missing := job.Total
	var row []float64
	err := m.store.Outputs(ctx, job, job.Total, func(tile int, data []byte) (err error) {
		for ; len(data) > 0; tile++ {
			if row, data, err = decodeRow(data, row); err != nil {
				return err
			}
			if !outline.AddOutput(tile, row) {
				return errDamaged
			}
			missing--
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if missing != 0 {
		if _, err := m.store.Job(ctx, job.ID); err != nil { // it has just been deleted
			return nil, err
		}
		return nil, errDamaged
	}
	var result answer.Result
	err = ticket.Do(ctx, time.Duration(outline.MemoryBytes())*workPerByte, func() error {
		result = outline.Complete()
		return nil
	})
	return result, err
}
