package jobs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/store/mount"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

func TestBundlesHaveEachTileOnceAndWaitForWhatTheyRead(t *testing.T) {
	rig(t, cellTime, nil)
	n := newNode(t, nodeConfig{store: store.Config{Folder: t.TempDir()}})
	for _, kind := range []string{"matrix", "tree", "audit", "sweep", "groups"} {
		ticket := n.config.Engine.Pool.Ticket()
		defer ticket.Close()
		task, err := n.config.Engine.Resolve(t.Context(), ticket, newRequest(kind, riggedCodec, texts(14, 300)))
		testkit.Must(t, err)
		p, err := n.config.Engine.Plan(t.Context(), ticket, task)
		testkit.Must(t, err)
		job, bundles := &store.Job{Total: p.Tiles()}, 0
		for last := false; !last; {
			next, ready := nextBundle(job, p, pace{window: 8, overestimate: 1})
			if !ready {
				if job.Bundles == 0 {
					t.Fatalf("%s waits for nothing at tile %d", kind, job.Queued)
				}
				job.Done, job.Bundles = job.Queued, 0
				continue
			}
			for _, stage := range p.Stages() {
				reads := next.Last || p.ReadsEarlier(plan.Span{From: next.From, To: next.To})
				if reads && stage.To <= next.From && job.Done < stage.To {
					t.Errorf("%s: %+v is queued before stage %v is done", kind, next, stage)
				}
			}
			if next.From != job.Queued || next.To == next.From && !next.Last {
				t.Fatalf("%s: %+v follows tile %d", kind, next, job.Queued)
			}
			job.Queued, job.Bundles, last = next.To, job.Bundles+1, next.Last
			bundles++
		}
		if job.Queued != p.Tiles() || bundles < 2 && p.TotalWork() > shortJob {
			t.Errorf("%s: %d bundles have %d of %d tiles", kind, bundles, job.Queued, p.Tiles())
		}
	}
}

func TestALargeMatrixIsServedFromItsTiles(t *testing.T) {
	rig(t, 100*time.Microsecond, nil) // which makes many bundles
	items := texts(290, 40)
	testdb.Each(t, func(t *testing.T, where store.Config) {
		n := newNode(t, nodeConfig{store: where, workers: 2})
		for _, c := range []struct {
			query          string
			against, given int
		}{
			{query: "condensed=true"}, {query: "formula=contained", against: 150, given: 1},
			{query: riggedCodec + "&overhead=-2"}, {query: riggedCodec + "&formula=classic", against: 150},
		} {
			if testing.Short() && strings.HasPrefix(c.query, riggedCodec) {
				continue // the race detector empties the codec's pools, so that each cell allocates megabytes
			}
			request := newRequest("matrix", c.query, items)
			if c.against > 0 {
				request.Sources[role.Against] = items[:c.against]
			}
			if c.given > 0 {
				request.Sources[role.Given] = items[:c.given]
			}
			id := n.submit(request).ID
			if got, want := n.result(id), n.direct(request); got != want {
				t.Errorf("%+v:\n%.300s\n%.300s", c, got, want)
			}
			job, err := n.store.Job(t.Context(), id)
			testkit.Must(t, err)
			document, err := n.store.Document(t.Context(), &job, func(int64) error { return nil })
			if err != nil || len(document) > 100_000 || n.usage() < 290*150*2 {
				t.Errorf("%+v: a document of %d bytes, and %d in all: %v", c, len(document), n.usage(), err)
			}
			testkit.Must(t, n.Delete(t.Context(), id))
			if n.usage() != 0 {
				t.Errorf("%+v: %d bytes are left", c, n.usage())
			}
		}
	})
}

func TestAResultIsChargedWhenItsJobIsAccepted(t *testing.T) {
	testdb.Each(t, func(t *testing.T, where store.Config) {
		where.QuotaBytes = 4 << 20
		server, request := newNode(t, nodeConfig{store: where}), newRequest("matrix", "", texts(210, 20))
		fill := func(byReader bool) (ids []string) {
			for {
				job, err := server.trySubmit(Submission{Request: request, ByReader: byReader})
				if err != nil {
					testkit.WantFault(t, err, "quota_exceeded")
					return ids
				}
				ids = append(ids, job.ID)
			}
		}
		ids, charged := fill(true), server.usage()
		if len(ids) < 5 || len(ids)*210*210*8 > int(where.QuotaBytes) || charged > where.QuotaBytes*91/100 {
			t.Fatalf("a read token has sent %d jobs, and holds %d bytes", len(ids), charged)
		}
		_, err := server.Cancel(t.Context(), ids[0])
		testkit.Must(t, err)
		ids = append(ids[1:], fill(false)...)
		charged = server.usage()
		server.close()

		worker := newNode(t, nodeConfig{store: where, workers: 2})
		for _, id := range ids {
			worker.result(id)
		}
		if worker.usage() > charged {
			t.Errorf("the results take %d bytes, and were charged as %d", worker.usage(), charged)
		}
		worker.exec(`UPDATE jobs SET expires_at = 1`)
		testkit.Must(t, worker.store.DeleteExpiredJobs(t.Context()))
		if counts, _ := worker.store.CountJobs(t.Context()); worker.usage() != 0 || len(counts) > 0 {
			t.Errorf("%d bytes are left, and the jobs %v", worker.usage(), counts)
		}
	})
}

func TestShortWorkIsDoneAtOnceOrElseQueued(t *testing.T) {
	rig(t, time.Millisecond, nil)
	inputs := []engine.Source{{Name: "a", Data: testkit.Noise(1, 1<<20)}, {Name: "b", Data: testkit.Noise(2, 1<<20)}}
	request := newRequest("matrix", riggedCodec+"&prepare=none", inputs)
	n := newNode(t, nodeConfig{store: store.Config{Folder: t.TempDir()}, workers: 2})
	for patience, want := range map[int]api.JobState{1_000_000: api.JobStateSucceeded, 0: api.JobStateQueued} {
		n.atOncePatience = patience
		job := n.submit(request)
		if job.State != want || n.result(job.ID) != n.direct(request) || n.usage() > 1<<20 {
			t.Errorf("with a patience of %d, %+v holds %d bytes", patience, job, n.usage())
		}
	}
}

func TestAJobKeepsSmallUploadsAndStoredObjectsOfTheSameContent(t *testing.T) {
	where, items := store.Config{Folder: t.TempDir()}, texts(3, 1023)
	server := newNode(t, nodeConfig{store: where})
	_, err := server.store.Put(t.Context(), "c", store.Only(object.New("same", "", items[0].Data)))
	testkit.Must(t, err)
	items = append(items, engine.Source{Name: "empty", Data: []byte{}}, engine.Source{Ref: "c/same"})
	request := newRequest("matrix", "", items)
	want, id := server.direct(request), server.submit(request).ID
	testkit.Must(t, server.store.DeleteCorpus(t.Context(), "c"))
	server.close()
	if newNode(t, nodeConfig{store: where, workers: 1}).result(id) != want {
		t.Error("the job differs from the direct call")
	}
}

func TestAJobKeepsMountedFilesAsTheyWere(t *testing.T) {
	folder, where := t.TempDir(), store.Config{Folder: t.TempDir()}
	for _, source := range texts(3, 200) {
		testkit.Must(t, os.WriteFile(filepath.Join(folder, source.Name), source.Data, 0o600))
	}
	mounts, err := mount.New(map[string]string{"m": folder})
	testkit.Must(t, err)
	server, request := newNode(t, nodeConfig{store: where, mounts: mounts}), newRequest("matrix", "corpus=m", nil)
	want, id := server.direct(request), server.submit(request).ID
	server.close()
	testkit.Must(t, os.WriteFile(filepath.Join(folder, "t0"), []byte("changed"), 0o600))
	if newNode(t, nodeConfig{store: where, workers: 1}).result(id) != want {
		t.Error("the job differs from the direct call")
	}
}

func TestAJobSaysWhatItWorksOn(t *testing.T) {
	n := newNode(t, nodeConfig{store: store.Config{Folder: t.TempDir()}})
	long := []engine.Source{{Name: strings.Repeat("é", 500), Data: []byte("a")}, {Data: []byte("b")}}
	table := []engine.Source{{Name: "t.csv", Data: []byte("name,text\na,one\nb,two\nc,three\n")}}
	for want, items := range map[string][]engine.Source{
		"t0, t1": texts(2, 9), "t0, t1, t2 and 4 more": texts(7, 9), "t.csv (3 items)": table,
		strings.Repeat("é", 100) + "…, 1": long,
	} {
		job, err := n.Get(t.Context(), n.submit(newRequest("matrix", "codec=gzip", items)).ID)
		if err != nil || job.Subject != want || len(job.Options) != 1 || job.Options["codec"] != "gzip" {
			t.Errorf("want %q, got %+v: %v", want, job, err)
		}
	}
}

func TestARepeatFindsAJobOfFormat1ByItsKeyAsSent(t *testing.T) {
	n := newNode(t, nodeConfig{store: store.Config{Folder: t.TempDir()}})
	request := newRequest("matrix", "", texts(2, 9))
	old, err := n.trySubmit(Submission{Request: request, Key: "k", SentKey: "k"})
	testkit.Must(t, err)
	for key, byReader := range map[string]bool{"full token's k": false, "read token's k": true} {
		job, err := n.trySubmit(Submission{Request: request, Key: key, SentKey: "k", ByReader: byReader})
		if err != nil || (job.ID == old.ID) == byReader {
			t.Errorf("%s gave %s, and the old job is %s: %v", key, job.ID, old.ID, err)
		}
	}
}

func TestDeletingAJobWaitsForABundleThatIsBeingCommitted(t *testing.T) {
	n := newNode(t, nodeConfig{store: store.Config{DatabaseURL: testdb.Postgres(t)}})
	job, err := n.store.Job(t.Context(), n.submit(newRequest("matrix", "", texts(2, 9))).ID)
	testkit.Must(t, err)
	deleted := make(chan error, 1)
	testkit.Must(t, n.store.Transact(t.Context(), func(tx store.Tx) error {
		testkit.Must(t, writeOutputs(tx, &job, 0, plan.Outputs{{1}}))
		go func() { deleted <- n.Delete(t.Context(), job.ID) }()
		awaitBlocked(t, tx, deleted)
		_, err := tx.LockJob(job.ID)
		return err
	}))
	testkit.Must(t, <-deleted)
	if n.usage() != 0 {
		t.Errorf("%d bytes are left", n.usage())
	}
}

func TestABundleWhoseJobIsBeingDeletedDoesNotFail(t *testing.T) {
	n := newNode(t, nodeConfig{store: store.Config{DatabaseURL: testdb.Postgres(t)}})
	job, err := n.store.Job(t.Context(), n.submit(newRequest("matrix", "", texts(2, 9))).ID)
	testkit.Must(t, err)
	write := func(tx store.Tx) error { return writeOutputs(tx, &job, 0, plan.Outputs{{1}}) }
	written := make(chan error, 1)
	testkit.Must(t, n.store.Transact(t.Context(), func(tx store.Tx) error {
		_, err := tx.SQL.Exec(`DELETE FROM jobs`)
		go func() { written <- n.store.Transact(t.Context(), write) }()
		awaitBlocked(t, tx, written)
		return err
	}))
	testkit.WantFault(t, <-written, "unknown_job")
}

// awaitBlocked returns once another transaction waits for this one, or has put its outcome in ended.
func awaitBlocked(t *testing.T, tx store.Tx, ended chan error) {
	const anyWaits = `SELECT count(*) > 0 FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))`
	for waits := false; !waits && len(ended) == 0; time.Sleep(10 * time.Millisecond) {
		testkit.Must(t, tx.SQL.QueryRow(anyWaits).Scan(&waits))
	}
}
