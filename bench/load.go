package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

type loadCommand struct {
	Clients int           `default:"256" help:"Clients at once."`
	For     time.Duration `default:"5m" help:"How long the mixed requests go on."`
	Only    []string      `help:"Some of: mixed, fairness, throughput, shutdown, refusals."`
}

func (cmd *loadCommand) Run(l *lab) error {
	return l.runSections(cmd.Only,
		section{"mixed", func() { cmd.mixed(l) }}, section{"fairness", l.fairness}, section{"throughput", l.throughput},
		section{"shutdown", func() { cmd.shutdown(l) }}, section{"refusals", l.refusals})
}

// crowd has each client call again and again, until the time is up or call returns false.
func crowd(clients int, period time.Duration, call func(*rand.Rand) bool) {
	var running sync.WaitGroup
	end := time.Now().Add(period)
	for client := range clients {
		running.Go(func() {
			random := rand.New(rand.NewPCG(uint64(client), 0))
			for going := true; going && time.Now().Before(end); {
				going = call(random)
			}
		})
	}
	running.Wait()
}

// probe is a request, and what an idle server answers.
type probe struct {
	path string
	body rig.Body
	want []byte
}

func newProbe(server *rig.Process, w work) probe {
	body := rig.Form(w.files()...)
	return probe{w.path(), body, must(server.Post(w.path(), body))}
}

func smallPair(server *rig.Process) probe {
	return newProbe(server, work{kind: "ncd", inputs: pieces(sourceCode(20_000), 20)[18:]})
}

// verify takes the answer of a call, or of a job's result.
func (p probe) verify(answer []byte, err error) error {
	expect(err != nil || bytes.Equal(answer, p.want), "%s gave another answer under load", p.path)
	return err
}

func (p probe) send(server *rig.Process) error { return p.verify(server.Post(p.path, p.body)) }

func mixedProbes(server *rig.Process) (probes []probe) {
	must(
		server.Post(
			"/v1/corpora/c/import",
			rig.Form(rig.File{Part: "files", Name: "t.csv", Data: table(tinyTexts(2000))}),
		),
	)
	for _, k := range kinds {
		data := k.make(1e6)
		for _, w := range []work{
			{kind: "ncd", inputs: pieces(data[:2000], 2)},
			{kind: "ncd", inputs: nearCopies(data)},
			{kind: "ncd", query: "codec=gzip", inputs: pieces(data[:60_000], 2)},
			{kind: "ncd", query: "codec=ppmz", inputs: pieces(data[:20_000], 2)},
			{kind: "sweep", query: "codec=mix,bzlib&points=8&format=svg", inputs: [][]byte{data[:30_000]}},
			{kind: "audit", inputs: pieces(data[:20_000], 5)},
			{kind: "tree", query: "codec=zlib", inputs: pieces(data[:40_000], 10)},
			{kind: "matrix", query: "format=csv", inputs: pieces(data[:200_000], 40)},
			{kind: "matrix", query: "format=npy", inputs: pieces(data[:20_000], 200)},
			{kind: "search", query: "corpus=c", inputs: [][]byte{data[:100]}},
			{kind: "classify", query: "corpus=c", inputs: pieces(data[:2000], 10)},
			{kind: "groups", inputs: withCopies(pieces(data[:200_000], 100))},
			{kind: "overlap", inputs: nearCopies(data[:200_000])},
		} {
			probes = append(probes, newProbe(server, w))
		}
	}
	return probes
}

// withCopies adds a near-copy of every tenth item.
func withCopies(items [][]byte) [][]byte {
	for i, count := 0, len(items); i < count; i += 10 {
		items = append(items, testkit.Edited(i, items[i], 200))
	}
	return items
}

func status(err error) int {
	refusal, _ := errors.AsType[rig.Refusal](err)
	return refusal.Status
}

func (cmd *loadCommand) mixed(l *lab) {
	server := l.start("--queue=64") // so that these clients fill it
	probes := mixedProbes(server)
	header("", "Resident memory", "Goroutines", "Open files", "Admitted bytes")
	atRest := func(when string) {
		rig.Disconnect()
		time.Sleep(16 * time.Second) // for the server to see that it is idle
		row(when, megabytes(must(server.Metric("process_resident_memory_bytes"))), must(server.Metric("go_goroutines")),
			must(server.Metric("process_open_fds")), must(server.Metric("ncd_memory_admitted_bytes")))
	}
	atRest("Before")
	var right, full, jobs atomic.Int64
	crowd(cmd.Clients, cmd.For, func(random *rand.Rand) bool {
		var err error
		if p := probes[random.IntN(len(probes))]; random.IntN(50) > 0 {
			err = p.send(server)
		} else if job, refused := server.Submit(p.path, p.body); refused != nil {
			err = refused
		} else if err = p.verify(server.Await(job)); err == nil {
			jobs.Add(1)
			_, err = server.Send(http.MethodDelete, job, rig.Body{})
		}
		if status(err) == http.StatusTooManyRequests {
			full.Add(1)
			time.Sleep(time.Second)
		} else {
			check(err)
			right.Add(1)
		}
		return true
	})
	atRest("After")
	fmt.Printf("\n%d clients for %s got %d right answers (%d through jobs), %d 429s and nothing else.\n",
		cmd.Clients, cmd.For, right.Load(), jobs.Load(), full.Load())
	fmt.Printf("Peak memory was %s, and the cache keeps %s.\n",
		megabytes(server.PeakBytes()), megabytes(must(server.Metric("ncd_cache_bytes"))))
}

func (l *lab) fairness() {
	server := l.start()
	pair, matrix := smallPair(server), longWork().overHTTP(server)
	var running atomic.Bool
	running.Store(true)
	go func() {
		defer running.Store(false)
		matrix()
	}()
	var times []time.Duration
	for ; running.Load(); time.Sleep(2 * time.Millisecond) {
		times = append(times, once(func() { check(pair.send(server)) }))
	}
	header("Small pairs beside a long matrix", "Median", "99th percentile", "Worst")
	row(len(times), percentile(times, 50), percentile(times, 99), percentile(times, 100))
}

func (l *lab) throughput() {
	const clients, period = 16, 10 * time.Second
	server := l.start()
	pair := smallPair(server)
	var answered atomic.Int64
	took := once(func() {
		crowd(clients, period, func(*rand.Rand) bool {
			check(pair.send(server))
			return answered.Add(1) > 0
		})
	})
	fmt.Printf(
		"%.0f pairs of 1 kB a second, from %d clients on the same cores.\n",
		float64(answered.Load())/took.Seconds(),
		clients,
	)
}

// shutdown tells an accepted request by the server's own log, which has a line for each one that it read.
func (cmd *loadCommand) shutdown(l *lab) {
	folder := l.newFolder()
	server := l.startIn(folder)
	probes, long := mixedProbes(server), newProbe(server, longWork())
	jobs := []string{must(server.Submit(long.path, long.body)), must(server.Submit(long.path, long.body))}
	const loggedPost = "method=POST"
	before, stopped := strings.Count(server.Log(), loggedPost), make(chan time.Duration)
	time.AfterFunc(4*time.Second, func() { stopped <- once(func() { check(server.Stop()) }) })
	var answered atomic.Int64
	crowd(cmd.Clients, time.Minute, func(random *rand.Rand) bool {
		err := probes[random.IntN(len(probes))].send(server)
		expect(status(err) == 0 || status(err) == http.StatusTooManyRequests, "%v", err)
		return (err == nil || status(err) != 0) && answered.Add(1) > 0
	})
	took, accepted := <-stopped, strings.Count(server.Log(), loggedPost)-before
	expect(int(answered.Load()) == accepted, "%d requests were accepted, and %d answered", accepted, answered.Load())
	server = l.startIn(folder)
	unfinished := must(server.Metric(`ncd_jobs{state="running"}`)) + must(server.Metric(`ncd_jobs{state="queued"}`))
	for _, job := range jobs {
		check(long.verify(server.Await(job)))
	}
	fmt.Printf("SIGTERM ended the server in %.1f s. All %d accepted requests were answered, "+
		"and %.0f unfinished jobs resumed to the right result.\n",
		took.Seconds(), accepted, unfinished)
}
