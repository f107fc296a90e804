package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

const importRows = 3000

// ledger is what a server has been sent, and what it has acknowledged. Each field has one writer.
type ledger struct {
	// Objects are numbered, and made from their numbers.
	objects     []int
	sentObjects int
	// imports says of each corpus whether it was acknowledged.
	imports []bool
	// jobs says of each job which computation it is.
	jobs map[string]int
}

func numberedObject(number int) []byte { return testkit.Noise(number, number*7919%(1<<(10+number%13))) }

// kills ends a server with SIGKILL again and again while it takes uploads, imports and jobs, and then checks them all.
func (l *lab) kills(count int, seed uint64) {
	folder, random := l.newFolder(), rand.New(rand.NewPCG(seed, 0))
	rows := rig.Form(rig.File{Part: "files", Name: "t.csv", Data: table(tinyTexts(importRows))})
	code := sourceCode(2e6)
	works := []work{
		{kind: "matrix", query: "codec=zlib", inputs: pieces(code[:4e5], 40)},
		{kind: "matrix", query: "format=npy", inputs: pieces(code[:6e5], 400)},
		{kind: "groups", query: "exhaustive=true", inputs: withCopies(pieces(code[:6e5], 200))},
		{kind: "classify", query: "corpus=labelled"},
		{kind: "overlap", inputs: nearCopies(code)},
	}
	first := l.startIn(folder)
	must(first.Post("/v1/corpora/labelled/import", rows))
	first.Kill()
	book := ledger{jobs: map[string]int{}}
	for range count {
		server := l.startIn(folder)
		var clients sync.WaitGroup
		// until repeats a call while the server lives, which must refuse none.
		until := func(pause time.Duration, call func() error) {
			clients.Go(func() {
				err := call()
				for ; err == nil; err = call() {
					time.Sleep(pause)
				}
				_, refused := errors.AsType[rig.Refusal](err)
				expect(!refused, "%v", err)
			})
		}
		until(20*time.Millisecond, func() error {
			number := book.sentObjects
			book.sentObjects++
			_, err := server.Send(
				http.MethodPut,
				fmt.Sprint("/v1/corpora/put/objects/", number),
				rig.Body{Data: numberedObject(number)},
			)
			if err == nil {
				book.objects = append(book.objects, number)
			}
			return err
		})
		until(50*time.Millisecond, func() error {
			_, err := server.Post(fmt.Sprintf("/v1/corpora/i%d/import", len(book.imports)), rows)
			book.imports = append(book.imports, err == nil)
			return err
		})
		until(time.Second, func() error {
			which := len(book.jobs) % len(works)
			job, err := server.Submit(works[which].path(), rig.Form(works[which].files()...))
			if err == nil {
				book.jobs[job] = which
			}
			return err
		})
		time.Sleep(time.Duration(random.Int64N(int64(900 * time.Millisecond))))
		server.Kill()
		clients.Wait()
	}
	server := l.startIn(folder)
	var direct []probe
	for _, w := range works {
		direct = append(direct, newProbe(server, w))
	}
	for job, which := range book.jobs {
		expect(bytes.Equal(must(server.Await(job)), direct[which].want), "%s differs from the direct call", job)
	}
	for _, number := range book.objects {
		expect(
			bytes.Equal(must(server.Get(fmt.Sprint("/v1/corpora/put/objects/", number))), numberedObject(number)),
			"object %d has changed",
			number,
		)
	}
	whole := 0
	for number, acknowledged := range book.imports {
		page, err := rig.Decode[api.MemberPage](server.Get(fmt.Sprintf("/v1/corpora/i%d/objects?limit=10000", number)))
		if refusal, _ := errors.AsType[rig.Refusal](err); acknowledged || refusal.Status != http.StatusNotFound {
			expect(len(page.Objects) == importRows, "import %d has %d objects: %v", number, len(page.Objects), err)
			whole++
		}
	}
	fmt.Printf("After %d kills, all %d acknowledged objects are whole, "+
		"and all %d acknowledged jobs equal the direct call.\n", count, len(book.objects), len(book.jobs))
	fmt.Printf(
		"Of %d imports, %d are whole, every acknowledged one among them, and the rest left nothing.\n",
		len(book.imports),
		whole,
	)
}
