package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// smallDisk is a real file system of 64 MiB, in a mount namespace of its own, which needs no privilege.
type smallDisk struct {
	t *testing.T
	// folder is its path inside the namespace, and outside its path for the test.
	folder, outside string
	// launcher runs the program inside the namespace.
	launcher string
}

func newSmallDisk(t *testing.T) smallDisk {
	d := smallDisk{t: t, folder: t.TempDir(), launcher: filepath.Join(t.TempDir(), "launcher")}
	holder := exec.CommandContext(t.Context(), testkit.Tool(t, "unshare"), "--map-root-user", "--mount",
		"sh", "-ec", `mount -t tmpfs -o size=64m none "$0"; echo mounted; exec sleep 3600`, d.folder)
	output, err := holder.StdoutPipe()
	must(t, err)
	must(t, holder.Start())
	t.Cleanup(func() { _ = holder.Wait() })
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "mounted\n" {
		t.Skip("this system lets no user make a mount namespace") // as in many containers, so also in some CI
	}
	d.outside = fmt.Sprintf("/proc/%d/root%s", holder.Process.Pid, d.folder)
	script := fmt.Sprintf("#!/bin/sh\nexec %s --target %d --user --mount --preserve-credentials %s \"$@\"\n",
		testkit.Tool(t, "nsenter"), holder.Process.Pid, program)
	must(t, os.WriteFile(d.launcher, []byte(script), 0o700))
	return d
}

func (d smallDisk) serve() *rig.Process {
	d.t.Helper()
	server, err := rig.Start(d.launcher, d.t.TempDir(), "--data-dir", filepath.Join(d.folder, "data"))
	must(d.t, err)
	d.t.Cleanup(server.Kill)
	return server
}

// fill takes all the free room, as another program might, and returns how much that was.
func (d smallDisk) fill() (taken int) {
	filler, err := os.OpenFile(filepath.Join(d.outside, "filler"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	must(d.t, err)
	defer filler.Close()
	for err == nil {
		var written int
		written, err = filler.Write(make([]byte, 1<<20))
		taken += written
	}
	if !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatal(err)
	}
	return taken
}

func wantRefusal(t *testing.T, err error, status int, words string) {
	t.Helper()
	refusal, _ := errors.AsType[rig.Refusal](err)
	if refusal.Status != status || !strings.Contains(refusal.Body, words) {
		t.Fatalf("want %d with %q, got %v", status, words, err)
	}
}

func put(server rig.Client, path string, data []byte) error {
	_, err := server.Send(http.MethodPut, "/v1/corpora/"+path, rig.Body{Data: data})
	return err
}

func remove(t *testing.T, server rig.Client, path string) {
	t.Helper()
	_, err := server.Send(http.MethodDelete, path, rig.Body{})
	must(t, err)
}

func TestOnAFullDiskDeletingAndStartingWork(t *testing.T) {
	disk := newSmallDisk(t)
	server := disk.serve()
	// Deleting many rows rewrites as many pages, and more than the reserve holds. The later data must then move.
	var table bytes.Buffer
	table.WriteString("name,text\n")
	for row := range 12_000 {
		fmt.Fprintf(&table, "%d,%x\n", row, testkit.Noise(row, 500))
	}
	_, err := server.Post(
		"/v1/corpora/rows/import",
		rig.Form(rig.File{Part: "files", Name: "t.csv", Data: table.Bytes()}),
	)
	must(t, err)
	kept := testkit.Noise(1, 12<<20)
	must(t, put(server.Client, "kept/objects/a", kept))
	must(t, put(server.Client, "kept/objects/b", []byte("small")))
	job, err := server.Submit("/v1/tree?corpus=kept&codec=s2", rig.Body{})
	must(t, err)
	_, err = server.Await(job)
	must(t, err)

	for _, stop := range []func(*rig.Process){(*rig.Process).Kill, func(p *rig.Process) { must(t, p.Stop()) }} {
		disk.fill()
		wantRefusal(t, put(server.Client, "new/objects/a", testkit.Noise(2, 6<<20)), 507, "disk_full")
		stop(server)
		disk.fill()
		server = disk.serve()
	}
	for _, path := range []string{job, "/v1/corpora/kept/objects/b", "/v1/corpora/rows"} {
		disk.fill()
		remove(t, server.Client, path)
	}
	must(t, put(server.Client, "new/objects/a", testkit.Noise(2, 3<<20)))
	if got, err := server.Get("/v1/corpora/kept/objects/a"); err != nil || !bytes.Equal(got, kept) {
		t.Errorf("the object that was kept has changed: %v", err)
	}
	if stored, _ := server.Metric("ncd_store_bytes"); stored > 15<<20+1000 {
		t.Errorf("%.0f bytes are still counted", stored)
	}
	// Jobs run again too.
	job, err = server.Submit("/v1/matrix?corpus=kept&against=new&codec=gzip:1", rig.Body{})
	must(t, err)
	_, err = server.Await(job)
	must(t, err)
}

func TestAServerThatFillsItsDiskCanEmptyIt(t *testing.T) {
	server := newSmallDisk(t).serve()
	stored := 0
	for size := 16 << 20; size >= 4<<10; size /= 2 {
		var err error
		for err == nil {
			stored++
			err = put(server.Client, fmt.Sprint("c/objects/", stored), testkit.Noise(stored, size))
		}
		wantRefusal(t, err, 507, "disk_full")
	}
	corpus, err := rig.Decode[api.Corpus](server.Get("/v1/corpora/c"))
	if err != nil || corpus.Bytes < 48<<20 {
		t.Errorf("%d bytes fit on 64 MiB: %v", corpus.Bytes, err)
	}
	remove(t, server.Client, "/v1/corpora/c/objects/1")
	remove(t, server.Client, "/v1/corpora/c")
	must(t, put(server.Client, "c/objects/again", testkit.Noise(0, 20<<20)))
}
