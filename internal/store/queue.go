package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/riverqueue/river/riverdriver"
)

// This file knows more of River than its documented interface: its driver, the topic of its notifications, and the
// columns of river_job. Check it when River is upgraded.

// Queue returns River's driver for the database.
func (s *Store) Queue() riverdriver.Driver[*sql.Tx] { return wakeOnCommitDriver{s.queue, s.newWork} }

// WakeQueue has this process look at one of River's queues as soon as the transaction has committed.
func (tx Tx) WakeQueue(name string) { tx.queuesToWake[name] = true }

// WakeBusyQueues has this process look at those of some queues that have bundles waiting. The names must be
// constants: they are written into the query, which PostgreSQL would plan anew each time if they were parameters.
func (s *Store) WakeBusyQueues(ctx context.Context, names ...string) error {
	const ifBusy = `SELECT '%[1]s' WHERE EXISTS (SELECT 1 FROM river_job WHERE state = 'available' AND queue = '%[1]s')`
	var queries []string
	for _, name := range names {
		queries = append(queries, fmt.Sprintf(ifBusy, name))
	}
	busy, name := map[string]bool{}, ""
	err := s.read(ctx).each(strings.Join(queries, ` UNION ALL `), nil, []any{&name}, func() error {
		busy[name] = true
		return nil
	})
	s.wake(busy)
	return err
}

func (s *Store) wake(queues map[string]bool) {
	for name := range queues {
		select {
		case s.newWork <- name:
		default: // nobody works here, or they have been told already
		}
	}
}

// wakeOnCommitDriver tells River of this process's own commits, and of what WakeBusyQueues finds. PostgreSQL's
// LISTEN would take a connection that no pooler can share, and its NOTIFY would make all commits take turns.
type wakeOnCommitDriver struct {
	riverdriver.Driver[*sql.Tx]
	newWork <-chan string
}

func (wakeOnCommitDriver) SupportsListener() bool     { return true }
func (wakeOnCommitDriver) SupportsListenNotify() bool { return false }

func (d wakeOnCommitDriver) GetListener(*riverdriver.GetListenenerParams) riverdriver.Listener {
	return commitListener(d.newWork)
}

type commitListener <-chan string

func (commitListener) Close(context.Context) error            { return nil }
func (commitListener) Connect(context.Context) error          { return nil }
func (commitListener) Listen(context.Context, string) error   { return nil }
func (commitListener) Ping(context.Context) error             { return nil }
func (commitListener) Schema() string                         { return "" }
func (commitListener) SetAfterConnectExec(string)             {}
func (commitListener) Unlisten(context.Context, string) error { return nil }

func (l commitListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case queue := <-l:
		return &riverdriver.Notification{Topic: "river_insert", Payload: fmt.Sprintf(`{"queue": %q}`, queue)}, nil
	}
}

// databaseNow is PostgreSQL's time in Unix milliseconds. The workers' own clocks may disagree.
const databaseNow = `(extract(epoch FROM now()) * 1000)::bigint`

// Heartbeat says that a worker on a shared database lives. The id is that of its River client.
func (s *Store) Heartbeat(ctx context.Context, worker string, cores int) error {
	return s.read(ctx).exec(`INSERT INTO workers (id, cores, seen_at) VALUES (?, ?, `+databaseNow+`)
		ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at`, worker, cores)
}

// WorkersCores returns how many cores the workers on a shared database have together.
func (tx Tx) WorkersCores() (int, error) {
	var cores int
	_, err := tx.row(`SELECT coalesce(sum(cores), 0)::bigint FROM workers`, nil, &cores)
	return cores, err
}

// RequeueFromLostWorkers puts back the bundles of the workers that have been silent for so long, and forgets those
// workers.
func (s *Store) RequeueFromLostWorkers(ctx context.Context, silence time.Duration) error {
	// These are single statements. In one transaction they would lock rows in the opposite order to a bundle's commit.
	db := s.read(ctx)
	if err := db.exec(`DELETE FROM workers WHERE seen_at < `+databaseNow+` - ?`, silence.Milliseconds()); err != nil {
		return err
	}
	return db.requeue(` AND NOT EXISTS
		(SELECT 1 FROM workers WHERE workers.id = attempted_by[array_length(attempted_by, 1)])`)
}

// HasInterruptedBundles reports whether any unfinished bundle of a job, but for one, has been tried in vain.
func (tx Tx) HasInterruptedBundles(j *Job, except int64) (bool, error) {
	// River counts an attempt when it hands a bundle out.
	return tx.row(`SELECT 1 FROM river_job WHERE state IN ('available', 'retryable', 'running', 'scheduled')
		AND attempt > CASE WHEN state = 'running' THEN 1 ELSE 0 END AND args ->> 'job' = ? AND id <> ?
		AND CAST(args ->> 'generation' AS BIGINT) = ? LIMIT 1`, []any{j.ID, except, j.Generation}, new(int))
}

// requeue puts back the running bundles that meet a condition, and counts one crash against each of their jobs.
func (s session) requeue(condition string) error {
	interrupted := map[string]bool{}
	var job string
	query := `UPDATE river_job SET state = 'available' WHERE state = 'running'` + condition +
		` RETURNING coalesce(args ->> 'job', '')`
	err := s.each(query, nil, []any{&job}, func() error {
		interrupted[job] = true
		return nil
	})
	if err != nil {
		return err
	}
	for job := range interrupted {
		if err := s.exec(`UPDATE jobs SET crashes = crashes + 1 WHERE id = ?`, job); err != nil {
			return err
		}
	}
	return nil
}
