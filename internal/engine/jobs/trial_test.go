package jobs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

const (
	childVariable = "NCD_TEST_CRASHING_WORKER"
	crashStatus   = 37
	cellTime      = 50 * time.Millisecond
)

// crashingWorker is a process that works until some jobs have ended, and dies when it meets a text.
type crashingWorker struct {
	Store      store.Config
	DiesOn     string
	Jobs       []string
	RetryDelay time.Duration
}

// TestCrashingWorker is the other process of the tests below.
func TestCrashingWorker(t *testing.T) {
	var w crashingWorker
	if json.Unmarshal([]byte(os.Getenv(childVariable)), &w) != nil {
		return
	}
	rig(t, cellTime, func(_ context.Context, x []byte) error {
		time.Sleep(20 * time.Millisecond) // so that other jobs' bundles are running too
		if bytes.Contains(x, []byte(w.DiesOn)) {
			os.Exit(crashStatus)
		}
		return nil
	})
	n := newNode(t, nodeConfig{store: w.Store, workers: 2, retryDelay: w.RetryDelay})
	for _, id := range w.Jobs {
		n.await(id)
	}
}

// run reports whether the process crashed.
func (w crashingWorker) run(t *testing.T) bool {
	if w.Store.DatabaseURL != "" {
		testdb.Exec(t, w.Store.DatabaseURL, `UPDATE workers SET seen_at = 0`) // as if their silence had lasted
	}
	settings, err := json.Marshal(w)
	testkit.Must(t, err)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestCrashingWorker$")
	child.Env = append(os.Environ(), childVariable+"="+string(settings))
	output, err := child.CombinedOutput()
	if err != nil && child.ProcessState.ExitCode() != crashStatus {
		t.Fatalf("%v: %s", err, output)
	}
	return err != nil
}

func TestAJobThatKillsItsWorkerFailsAlone(t *testing.T) {
	rig(t, cellTime, nil)
	testdb.Each(t, func(t *testing.T, where store.Config) {
		// The first job is short, and so one bundle, and the second is many. Every row of either kills.
		for _, items := range []int{4, 12} {
			deadly, innocent := texts(items, 100), newRequest("matrix", riggedCodec, texts(12, 100))
			for i := range deadly {
				deadly[i].Data = append(deadly[i].Data, "POISON"...)
			}
			server := newNode(t, nodeConfig{store: where})
			jobs := []string{server.submit(innocent).ID, server.submit(newRequest("matrix", riggedCodec, deadly)).ID}
			server.close()
			crashes := 0
			for (crashingWorker{Store: where, DiesOn: "POISON", Jobs: jobs}).run(t) {
				crashes++
				if crashes > suspiciousCrashes+1 {
					t.Fatalf("a job of %d items has killed %d workers", items, crashes)
				}
			}
			server = newNode(t, nodeConfig{store: where})
			if job := server.await(jobs[1]); job.State != api.JobStateFailed || job.Error.Code != "worker_crashed" {
				t.Errorf("%+v %+v", job, job.Error)
			}
			if server.result(jobs[0]) != server.direct(innocent) {
				t.Error("the other job differs from the direct call")
			}
			server.close()
		}
	})
}

func TestAProcessThatKeepsDyingSoonBlamesNoJob(t *testing.T) {
	rig(t, cellTime, nil)
	where, request := store.Config{Folder: t.TempDir()}, newRequest("matrix", riggedCodec, texts(4, 100))
	server := newNode(t, nodeConfig{store: where})
	id := server.submit(request).ID
	server.close()
	for range suspiciousCrashes {
		if !(crashingWorker{Store: where, Jobs: []string{id}}).run(t) {
			t.Fatal("the worker lives")
		}
	}
	young := newNode(t, nodeConfig{store: where, workers: 2, retryDelay: time.Hour})
	job, err := young.store.Job(t.Context(), id)
	testkit.Must(t, err)
	if _, err := young.admit(t.Context(), newDelivery(id, 3), &job); job.Crashes != suspiciousCrashes || err == nil {
		t.Errorf("after %d crashes, a process that has only just started runs the job: %v", job.Crashes, err)
	}
	young.close()
	server = newNode(t, nodeConfig{store: where})
	server.exec(`UPDATE river_job SET state = 'available', scheduled_at = created_at`) // an hour later
	server.close()
	server = newNode(t, nodeConfig{store: where, workers: 2})
	if server.result(id) != server.direct(request) {
		t.Error("the job differs from the direct call")
	}
}

func newDelivery(job string, attempt int) delivery {
	return &river.Job[bundle]{JobRow: &rivertype.JobRow{ID: 1, Attempt: attempt}, Args: bundle{Job: job, Generation: 1}}
}

func TestOnlyASilentWorkerLosesItsBundles(t *testing.T) {
	started, release := make(chan struct{}, 100), make(chan struct{})
	rig(t, cellTime, func(ctx context.Context, _ []byte) error {
		started <- struct{}{}
		<-release
		return ctx.Err()
	})
	where, request := store.Config{DatabaseURL: testdb.Postgres(t)}, newRequest("matrix", riggedCodec, texts(4, 100))
	id := newNode(t, nodeConfig{store: where}).submit(request).ID
	worker := newNode(t, nodeConfig{store: where, workers: 1})
	<-started
	crashesAfter := func(silence time.Duration) int {
		testkit.Must(t, worker.store.RequeueFromLostWorkers(t.Context(), silence))
		job, err := worker.store.Job(t.Context(), id)
		testkit.Must(t, err)
		return job.Crashes
	}
	if crashesAfter(time.Hour) != 0 {
		t.Error("a worker that lives has lost its bundle")
	}
	// A heartbeat may come between forgetting the worker and taking its bundle, but not twice running.
	crashesAfter(-time.Hour)
	if crashesAfter(-time.Hour) == 0 {
		t.Error("a silent worker has kept its bundle")
	}
	close(release)
	if worker.result(id) != worker.direct(request) { // although its bundle may have run twice
		t.Error("the job differs from the direct call")
	}
}

func TestASuspectJobOfAnotherReleaseIsBegunAgain(t *testing.T) {
	where, request := store.Config{DatabaseURL: testdb.Postgres(t)}, newRequest("matrix", "", texts(4, 100))
	server := newNode(t, nodeConfig{store: where})
	id := server.submit(request).ID
	server.exec(`UPDATE jobs SET crashes = 2, changed_at = 0`)
	job, err := server.store.Job(t.Context(), id)
	testkit.Must(t, err)
	d := newDelivery(id, 1)
	d.Args.Version, server.startedAt = "of another release", time.Time{}
	// If its trial counted as progress, the job would seem to have a worker of its own release for ever.
	if err := server.run(t.Context(), d); !errors.Is(err, errNotNeeded) {
		t.Fatalf("the job is not taken over: %v", err)
	}
	if again, err := server.store.Job(t.Context(), id); err != nil || again.Generation != job.Generation+1 {
		t.Errorf("%+v: %v", again, err)
	}
	if newNode(t, nodeConfig{store: where, workers: 1}).result(id) != server.direct(request) {
		t.Error("the job differs from the direct call")
	}
}
