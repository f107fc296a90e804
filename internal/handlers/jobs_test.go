package handlers

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

func TestAJobAnswersWhatTheDirectCallDoes(t *testing.T) {
	rig(t, func(context.Context) error { return nil })
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		s.importTexts("c", 9, 3000)
		const body = `{"x": {"text": "drdobbs"}, "y": {"ref": "c/0/t0"}}`
		calls := map[string]string{"/v1/ncd?separator=%FF": body, "/v1/explain": `{"x": {"text": "drdobbs"}}`}
		for _, path := range []string{
			"sweep?points=5", "audit?", "matrix?", "matrix?condensed=true", "matrix?against=c", "matrix?format=npy",
			"tree?method=quartet", "search?k=2",
		} {
			calls["/v1/"+path+"&corpus=c"], calls["/v1/"+path+"&corpus=c&codec=s2:1"] = "{}", "{}"
		}
		locations := map[string]string{}
		for path, body := range calls {
			locations[path] = s.submit(path, body)
		}
		for path, body := range calls {
			if got, want := s.result(locations[path]), s.postJSON(path, body).body; !bytes.Equal(got, want) {
				t.Errorf("%s:\n%.300q\n%.300q", path, got, want)
			}
		}
		tree := locations["/v1/tree?method=quartet&corpus=c"] + "/result"
		if got := s.get(tree + "?format=newick").body; got[0] != '(' ||
			!bytes.Equal(got, s.get(tree, "Accept", "text/x-newick").body) {
			t.Errorf("%.40s", got)
		}
		s.get(tree+"?format=npy").refused(400, "bad_option", "newick")
		s.postJSON("/v1/matrix?corpus=c&codec=none", "{}", "Prefer", "respond-async").refused(400, "unknown_codec")
	})
}

func TestAJobKeepsItsInputsAndResumesElsewhere(t *testing.T) {
	testdb.Each(t, func(t *testing.T, where store.Config) {
		var g gate
		rig(t, g.pass)
		first := newServerOn(t, where, 2)
		first.importTexts("c", 12, 500)
		g.rows.Store(1000)
		want := first.postJSON(riggedMatrix, "{}").body
		allRows := 1000 - g.rows.Swap(8)
		location := first.submit(riggedMatrix, "{}")
		first.delete("/v1/corpora/c").is(http.StatusNoContent)
		first.importTexts("c", 3, 100)
		eventually(t, "the first rows are committed", func() bool {
			return g.rows.Load() == 0 && first.job(location).Progress.Done > 16
		})
		first.get(location+"/result").refused(409, "job_unfinished", "running")
		must(t, first.Jobs.Stop())
		must(t, first.Store.Close())

		g.rows.Store(1000)
		second := newServerOn(t, where, 2)
		if got := second.result(location); !bytes.Equal(got, want) {
			t.Errorf("%.300s\n%.300s", got, want)
		}
		if again := 1000 - g.rows.Load(); again >= allRows {
			t.Errorf("%d of %d rows were run after the restart", again, allRows)
		}
		second.delete(location).is(http.StatusNoContent)
		second.delete("/v1/corpora/c")
		if left := second.storedBytes(); left != 0 {
			t.Errorf("%d bytes are left", left)
		}
	})
}

func TestAJobOfAnotherCodecVersionBeginsAgain(t *testing.T) {
	where, entry := store.Config{Folder: t.TempDir()}, rig(t, func(context.Context) error { return nil })
	first := newServerOn(t, where, 0)
	first.importTexts("c", 5, 500)
	location := first.submit(riggedMatrix, "{}")
	must(t, first.Store.Close())
	entry.Family.Version = "next"
	second := newServerOn(t, where, 2)
	if got := second.result(location); !bytes.Equal(got, second.postJSON(riggedMatrix, "{}").body) ||
		!strings.Contains(second.log.String(), "begun again") {
		t.Errorf("%.300s\n%s", got, second.log)
	}
}

func TestCancellingStopsTheWorkAndFreesTheInputs(t *testing.T) {
	var g gate
	rig(t, g.pass)
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		s.importTexts("c", 6, 500)
		before, location := s.storedBytes(), s.submit(riggedMatrix, "{}")
		eventually(t, "the job runs", func() bool { return g.held.Load() > 0 })
		for range 2 {
			if job := decoded[api.Job](s.send(http.MethodPost, location+"/cancel",
				nil)); job.State != api.JobStateCancelled || job.ExpiresAt == nil {
				t.Errorf("%+v", job)
			}
		}
		eventually(t, "the work stops", func() bool { return g.held.Load() == 0 && s.Engine.Pool.Busy() == 0 })
		s.get(location+"/result").refused(409, "job_cancelled")
		if s.storedBytes() != before {
			t.Error("the job still holds data")
		}
	})
}

func TestATileThatKeepsFailingFailsItsJob(t *testing.T) {
	var failures atomic.Int64
	rig(t, func(context.Context) error {
		if failures.Add(-1) >= 0 {
			panic("broken /secret/path")
		}
		return nil
	})
	onEachDatabase(t, func(t *testing.T, s *testServer) {
		s.importTexts("c", 2, 500)
		failures.Store(1)
		s.result(s.submit(riggedMatrix, "{}"))
		failures.Store(1000)
		location := s.submit(riggedMatrix, "{}")
		s.events(location)
		if job := s.job(location); job.State != api.JobStateFailed || job.Error.Code != "tile_failed" ||
			strings.Contains(job.Error.Detail, "secret") {
			t.Errorf("%+v %+v", job, job.Error)
		}
		s.get(location+"/result").refused(409, "job_failed", "failed 8 times")
	})
}

func TestIdempotencyListsLimitsAndExpiry(t *testing.T) {
	testdb.Each(t, func(t *testing.T, where store.Config) {
		s := newServerOn(t, where, 0)
		s.importTexts("c", 2, 100)
		const path = "/v1/matrix?corpus=c"
		locations := []string{s.submit(path, "{}", "Idempotency-Key", "k")}
		for len(locations) < 20 {
			locations = append(locations, s.submit(path, "{}"))
		}
		s.postJSON(path, "{}", "Prefer", "respond-async").refused(429, "too_many_jobs", "--max-jobs")
		s.delete("/v1/corpora/c")
		if again := s.submit("/v1/matrix", `{"corpus": "c"}`, "Idempotency-Key", "k"); again != locations[0] {
			t.Errorf("a repeat made %s", again)
		}
		s.postJSON(path+"&codec=gzip", "{}", "Prefer", "respond-async", "Idempotency-Key", "k").refused(422,
			"idempotency_key_reused")

		s.send(http.MethodPost, locations[0]+"/cancel", nil)
		page := decoded[api.JobPage](s.get("/v1/jobs?state=queued&limit=15"))
		rest := decoded[api.JobPage](s.get("/v1/jobs?after=" + page.Next))
		if "/v1/jobs/"+page.Jobs[0].ID != locations[19] || len(rest.Jobs) != 5 || rest.Next != "" ||
			rest.Jobs[4].State != api.JobStateCancelled {
			t.Errorf("%+v\n%+v", page, rest)
		}
		s.get("/v1/jobs?state=done").refused(400, "bad_option", "succeeded")
		s.get("/v1/jobs/%00%FF/events").refused(404, "unknown_job")

		must(t, s.Store.Transact(t.Context(), func(tx store.Tx) error {
			_, err := tx.SQL.Exec(`UPDATE jobs SET expires_at = 1 WHERE state = 'cancelled'`)
			return err
		}))
		s.get(locations[0]).refused(404, "unknown_job")
		must(t, s.Store.DeleteExpiredJobs(t.Context()))
		if counts, _ := s.Store.CountJobs(t.Context()); len(counts) != 1 || counts[api.JobStateQueued] != 19 {
			t.Error(counts)
		}
	})
}

func TestAServerLeavesJobsToOthersAndOutlivesItsDatabase(t *testing.T) {
	rig(t, func(context.Context) error { return nil })
	where := store.Config{DatabaseURL: testdb.Postgres(t)}
	s := newServerOn(t, where, 0)
	s.importTexts("c", 20, 500)
	location := s.submit(riggedMatrix, "{}")

	server, name := os.Getenv("NCD_TEST_DATABASE_URL"), path.Base(strings.Split(where.DatabaseURL, "?")[0])
	testdb.Exec(t, server, "ALTER DATABASE "+name+" ALLOW_CONNECTIONS false")
	testdb.Exec(t, server, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '"+name+"'")
	s.get("/readyz").refused(503, "database_unavailable")
	s.put("c", "new", "text").refused(503, "database_unavailable")
	s.pair([]byte("no database"), []byte("is needed"), "")
	testdb.Exec(t, server, "ALTER DATABASE "+name+" ALLOW_CONNECTIONS true")

	newServerOn(t, where, 1)
	newServerOn(t, where, 1)
	events := s.events(location)
	if last := events[len(events)-1]; last.Progress.Done != last.Progress.Total ||
		!bytes.Equal(s.result(location), s.postJSON(riggedMatrix, "{}").body) {
		t.Errorf("%+v", events)
	}
}

func TestAJobRunsInTheMemoryThatTheDirectCallDoes(t *testing.T) {
	scratch := rig(t, func(context.Context) error {
		time.Sleep(5 * time.Millisecond)
		return nil
	}).Codec.Cost(600, 600).ScratchBytes
	withMemory := func(bytes int64) *testServer {
		s := newTestServer(t, func(c *engine.Config, _ *Config) { c.Pool.MemoryBytes = bytes })
		for i := range 8 {
			s.put("c", strconv.Itoa(i), string(testkit.Text(i, 600)))
		}
		return s
	}
	if s := withMemory(scratch * 7 / 4); !bytes.Equal(s.result(s.submit(riggedMatrix, "{}")),
		s.postJSON(riggedMatrix, "{}").body) {
		t.Error("the job differs")
	}
	withMemory(scratch-1).postJSON(riggedMatrix, "{}", "Prefer", "respond-async").refused(413, "memory_limit")
}

func TestAJobThatMeetsALimitNamesItsFlag(t *testing.T) {
	rig(t, func(context.Context) error { return fault.Memory.Fault(fault.TooLarge, "memory_limit", "too much") })
	s := newTestServer(t)
	s.importTexts("c", 10, 500)
	location := s.submit(riggedMatrix, "{}")
	events := s.events(location)
	failure := events[len(events)-1].Error
	if failure == nil || failure.Detail != "too much (the limit is set by --memory)" {
		t.Errorf("the job's error is %+v", failure)
	}
	s.get(location+"/result").refused(409, "job_failed", "--memory")
}

func TestALongTreeKeepsNoOtherWorkWaiting(t *testing.T) {
	rig(t, func(context.Context) error { return nil })
	s := newServerOn(t, store.Config{Folder: t.TempDir()}, 1, func(c *engine.Config, _ *Config) { c.Pool.Workers = 1 })
	s.importTexts("c", 10, 500)
	for range 2 {
		endless := s.submit("/v1/tree?corpus=c&method=quartet&steps=2000000000", "{}")
		eventually(t, "the search begins", func() bool { return s.job(endless).Progress.Done > 0 })
		defer s.delete(endless)
	}
	s.result(s.submit("/v1/matrix?corpus=c", "{}"))
	s.postJSON(riggedMatrix, "{}").is(http.StatusOK)
}

func TestAReadTokenStopsOnlyTheJobsOfReadTokens(t *testing.T) {
	s := newTestServer(t, func(_ *engine.Config, c *Config) {
		c.Access = Access{Tokens: []string{"full"}, ReadTokens: []string{"read"}}
	})
	cancelAsReader := func(sender string) reply {
		location := s.submit("/v1/explain", `{"x": {"text": "a"}}`, "Authorization", "Bearer "+sender)
		return s.send(http.MethodPost, location+"/cancel", nil, "Authorization", "Bearer read")
	}
	cancelAsReader("read").is(http.StatusOK)
	cancelAsReader("full").refused(403, "read_only_token")
}
