package main

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

type durabilityCommand struct {
	Kills     int           `default:"100" help:"How often to kill the server."`
	Seed      uint64        `default:"1" help:"Chooses the moments."`
	JobLength time.Duration `default:"30s" help:"How long the job for a second worker takes on one."`
	Workers   int           `default:"16" help:"How many workers to measure the database's share with."`
	Only      []string      `help:"Some of: kills, imports, jobs, two-workers, many-workers, takeover, restart."`
}

func (cmd *durabilityCommand) Run(l *lab) error {
	return l.runSections(cmd.Only,
		section{"kills", func() { l.kills(cmd.Kills, cmd.Seed) }},
		section{"imports", l.imports},
		section{"jobs", l.jobCosts},
		section{"two-workers", withPostgres(func(database string) { l.secondWorker(database, cmd.JobLength) })},
		section{"many-workers", withPostgres(func(database string) { l.manyWorkers(database, cmd.Workers) })},
		section{"takeover", withPostgres(l.takeover)},
		section{"restart", withPostgres(l.restart)})
}

// newDatabase returns the flag for an empty database on the throw-away PostgreSQL, or false where there is none.
func newDatabase() (flag string, ok bool) {
	server := os.Getenv("NCD_TEST_DATABASE_URL")
	if server == "" {
		return "", false
	}
	db, address := must(sql.Open("pgx", server)), must(url.Parse(server))
	defer db.Close()
	address.Path = "/ncd_bench_" + strings.ToLower(rand.Text())
	must(db.Exec("CREATE DATABASE " + address.Path[1:]))
	return "--database-url=" + address.String(), true
}

func withPostgres(run func(database string)) func() {
	return func() {
		if database, ok := newDatabase(); ok {
			run(database)
		} else {
			fmt.Println("Not run on PostgreSQL: start this with scripts/with-postgres.")
		}
	}
}

func (l *lab) imports() {
	header("Import of short texts", "100,000", "1,000,000", "", "A second", "Peak memory", "At 10×")
	texts := tinyTexts(1_000_000)
	for i, text := range texts { // since repeats are stored once, and would make one size cheaper than the other
		texts[i] = fmt.Appendf(nil, "%s %07d", text, i)
	}
	measure := func(name string, database func() []string) {
		var times [2]time.Duration
		var peaks [2]int64
		for i, count := range []int{len(texts) / 10, len(texts)} {
			server, body := l.start(
				database()...), rig.Form(
				rig.File{Part: "files", Name: "t.csv", Data: table(texts[:count])},
			)
			times[i] = once(func() { must(server.Post("/v1/corpora/c/import", body)) })
			peaks[i] = server.PeakBytes()
			server.Kill()
		}
		row(
			name,
			times[0],
			times[1],
			ratio(times[1], times[0]),
			int(float64(len(texts))/times[1].Seconds()),
			megabytes(peaks[0]),
			megabytes(peaks[1]),
		)
	}
	measure("SQLite", func() []string { return nil })
	withPostgres(func(string) {
		measure("PostgreSQL", func() []string {
			database, _ := newDatabase()
			return []string{database}
		})
	})()
}

// interrupted runs a job on a worker, calls interrupt when it is under way, and returns how long the rest took.
func (l *lab) interrupted(database string, interrupt func(worker *rig.Process)) time.Duration {
	w, server, worker := longWork(), l.start(database, "--leave-jobs"), l.start("worker", database)
	body := rig.Form(w.files()...)
	job := must(server.Submit(w.path(), body))
	for must(rig.Decode[api.Job](server.Get(job))).Progress.Done < 50 {
		time.Sleep(10 * time.Millisecond)
	}
	interrupt(worker)
	var result []byte
	took := once(func() {
		for deadline := time.Now().Add(5 * time.Minute); result == nil; time.Sleep(100 * time.Millisecond) {
			expect(time.Now().Before(deadline), "the job did not finish")
			result, _ = server.Get(job + "/result")
		}
	})
	expect(bytes.Equal(result, must(server.Post(w.path(), body))), "the job differs from the direct call")
	return took
}

func (l *lab) takeover(database string) {
	took := l.interrupted(database, func(worker *rig.Process) {
		worker.Kill()
		l.start("worker", database)
	})
	fmt.Printf(
		"Another worker finished the job %.0f s after the first was killed. It equals the direct call.\n",
		took.Seconds(),
	)
}

func (l *lab) restart(database string) {
	took := l.interrupted(database, func(*rig.Process) {
		script := os.Getenv("NCD_TEST_DATABASE_RESTART")
		expect(script != "", "NCD_TEST_DATABASE_RESTART is not set")
		check(exec.Command("bash", "-c", script).Run())
	})
	fmt.Printf(
		"The job finished %.0f s after the database crashed and restarted. It equals the direct call.\n",
		took.Seconds(),
	)
}
