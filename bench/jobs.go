package main

import (
	"bytes"
	"database/sql"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// longWork takes some ten seconds of one core.
func longWork() work { return zlibMatrix(260) }

func zlibMatrix(files int) work {
	return work{kind: "matrix", query: "codec=zlib", inputs: pieces(sourceCode(files*10_000), files)}
}

// jobCosts sets a job, from sending it to having its result, beside the direct call.
func (l *lab) jobCosts() {
	texts := tinyTexts(10_300)
	works := []struct {
		name string
		work
	}{
		{"Pair, 1 kB", work{kind: "ncd", inputs: pieces(sourceCode(2000), 2)}},
		{"Pair, 30 MB near-copies", work{kind: "ncd", inputs: nearCopies(logs(30e6))}},
		{"Audit, 24 of 250 kB", work{kind: "audit", inputs: pieces(sourceCode(6e6), 24)}},
		{"Matrix, 200 of 10 kB", work{kind: "matrix", inputs: pieces(sourceCode(2e6), 200)}},
		{"Matrix, 1,500 tiny texts", work{kind: "matrix", inputs: texts[:1500]}},
		{"Search, 300 in 10,000", work{kind: "search", inputs: texts[10_000:], corpus: texts[:10_000]}},
		{"Matrix, 260 of 10 kB, `zlib`", longWork()},
	}
	compare := func(database string, server *rig.Process) {
		header("On "+database, "Direct", "Job", "", "The server's CPU time")
		for _, w := range works {
			ways := []func(){w.overHTTP(server), w.asJob(server)}
			var walls, cpus [2][]time.Duration
			for range 3 { // in turns, so that a noisy moment falls on both alike
				for i, way := range ways {
					before := server.CPU()
					walls[i] = append(walls[i], once(way))
					cpus[i] = append(cpus[i], server.CPU()-before)
				}
			}
			direct, job := percentile(walls[0], 50), percentile(walls[1], 50)
			row(w.name, direct, job, overhead(job, direct), overhead(percentile(cpus[1], 50), percentile(cpus[0], 50)))
		}
		fmt.Println()
		server.Kill()
	}
	compare("SQLite", l.start())
	withPostgres(func(database string) { compare("PostgreSQL", l.start(database)) })()
}

// secondWorker times a job that takes one worker of one core about so long, on one such worker and on two.
func (l *lab) secondWorker(database string, length time.Duration) {
	const runs = 3
	server := l.start(database, "--leave-jobs")
	first := l.start("worker", database, "--workers=1")
	files := filesFor(length, func(files int) time.Duration { return once(zlibMatrix(files).asJob(server)) })
	send := zlibMatrix(files).asJob(server)
	// The CPU times show whether two workers fall short by waiting, or because two busy cores are each slower.
	measure := func(workers ...*rig.Process) (took, spent time.Duration) {
		before := totalCPU(workers)
		took = once(send)
		return took, totalCPU(workers) - before
	}
	header(fmt.Sprintf("A `zlib` matrix of %d files of 10 kB", files), "One worker of one core", "Two", "",
		"CPU time of the one", "Of the two")
	var ones, twos []time.Duration
	for run := range runs {
		one, spentByOne := measure(first)
		second := l.start("worker", database, "--workers=1")
		two, spentByTwo := measure(first, second)
		check(second.Stop())
		ones, twos = append(ones, one), append(twos, two)
		row(fmt.Sprint("Run ", run+1), one, two, ratio(one, two), spentByOne, spentByTwo)
	}
	one, two := percentile(ones, 50), percentile(twos, 50)
	row("Median", one, two, ratio(one, two), "", "")
}

// filesFor returns the size of a matrix that takes about so long. A short trial overstates the time for a cell, since
// a job has fixed costs and files differ, so the trials grow until one is near the length.
func filesFor(length time.Duration, try func(files int) time.Duration) int {
	const firstFiles, nearShare = 100, 0.8
	for files := firstFiles; ; {
		share := try(files).Seconds() / length.Seconds()
		files = max(int(math.Ceil(float64(files)/math.Sqrt(share))), 2)
		if share >= nearShare {
			return files
		}
	}
}

func totalCPU(processes []*rig.Process) (total time.Duration) {
	for _, process := range processes {
		total += process.CPU()
	}
	return total
}

// manyWorkers measures what the database spends on a job of many small workers, in CPU time, which sharing a few cores
// does not change.
func (l *lab) manyWorkers(database string, count int) {
	db := must(sql.Open("pgx", strings.TrimPrefix(database, "--database-url=")))
	defer db.Close()
	db.SetMaxOpenConns(1)
	number := func(query string) (found int) {
		check(db.QueryRow(query).Scan(&found))
		return found
	}
	server := l.start(database+"&application_name=server", "--leave-jobs")
	var workers []*rig.Process
	for range count {
		workers = append(
			workers,
			l.start("worker", database+"&application_name=worker", "--workers=1", "--memory=1GiB"),
		)
	}
	backend := number(`SELECT pg_backend_pid()`)
	spent := func() (inWorkers, inDatabase time.Duration) { return totalCPU(workers), postgresCPU(backend) }
	const idleTime = 5 * time.Second
	_, before := spent()
	time.Sleep(idleTime)
	_, after := spent()
	idle := (after - before).Seconds() / idleTime.Seconds()
	fmt.Printf("%d idle workers take %.1f%% of one of the database's cores.\n\n", count, 100*idle)

	header("Matrix", "Bundles", "Workers' CPU", "Database's CPU", "Idling as long", "Its share",
		"Workers' connections at most", "Server's CPU to serve it as npy")
	for _, w := range []struct {
		name string
		work
	}{
		{"2,000 files of 2 kB, `mix`", work{kind: "matrix", inputs: pieces(sourceCode(4e6), 2000)}},
		{"400 files of 10 kB, `zlib`", zlibMatrix(400)},
	} {
		const lastBundle = `SELECT coalesce(max(id), 0) FROM river_job`
		firstBundle, connections, start := number(lastBundle), 0, time.Now()
		workersBefore, databaseBefore := spent()
		job := must(server.Submit(w.path(), rig.Form(w.files()...)))
		for number(`SELECT count(*) FROM jobs WHERE state IN ('queued', 'running')`) > 0 {
			time.Sleep(time.Second / 4)
			expect(time.Since(start) < 5*time.Minute, "the job did not finish")
			connections = max(
				connections,
				number(`SELECT count(*) FROM pg_stat_activity WHERE application_name = 'worker'`),
			)
		}
		inWorkers, inDatabase := spent()
		inWorkers, inDatabase = inWorkers-workersBefore, inDatabase-databaseBefore
		idling := time.Duration(idle * float64(time.Since(start)))
		share := fmt.Sprintf("%.1f%%", 100*inDatabase.Seconds()/(inWorkers+inDatabase).Seconds())
		serving := cpu(server, func() { must(server.Get(job + "/result?format=npy")) })
		row(w.name, number(lastBundle)-firstBundle, inWorkers, inDatabase, idling, share, connections, serving)
	}
}

// postgresCPU returns the time that a PostgreSQL on this machine has run, given the process of one of its sessions.
func postgresCPU(backend int) (total time.Duration) {
	// The fields of /proc/PID/stat that follow the name. The times are the process's own and its ended children's.
	const parent, firstTime, times, tick = 1, 11, 4, 10 * time.Millisecond
	fields := func(path string) []string {
		stat, _ := os.ReadFile(path) // a process that has just ended has none
		return strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	}
	postmaster := fields(fmt.Sprintf("/proc/%d/stat", backend))[parent]
	for _, path := range must(filepath.Glob("/proc/[0-9]*/stat")) {
		stat := fields(path)
		if len(stat) == 0 || stat[parent] != postmaster && path != "/proc/"+postmaster+"/stat" {
			continue
		}
		for _, ticks := range stat[firstTime : firstTime+times] {
			total += time.Duration(must(strconv.Atoi(ticks))) * tick
		}
	}
	return total
}
