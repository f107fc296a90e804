package main

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

func TestUnsafeOrBrokenSettingsAreRefused(t *testing.T) {
	s := newShell(t, map[string][]byte{"empty": []byte("\n")})
	const serve = "ncdserver --listen 127.0.0.1:0 "
	s.fails("ncdserver --listen :0", 1, "--no-auth")
	s.fails(serve+"--token-file empty", 1, "holds no token")
	s.fails(serve+"--corpus c=missing", 1, "corpus c")
	s.fails(serve+"--leave-jobs", 1, "--database-url")
	s.fails("ncdserver worker", 1, "--database-url")
	start(t, s.folder)
	s.fails(serve, 1, "another server is using ./ncd-data")
}

func TestTLSAndTokensFromFiles(t *testing.T) {
	trusting := httptest.NewTLSServer(nil)
	defer trusting.Close()
	certificate := trusting.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(certificate.PrivateKey)
	must(t, err)
	s := newShell(t, map[string][]byte{
		"cert":   pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}),
		"key":    pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		"tokens": []byte("\uFEFFfirst-secret\r\n\r\nsecond-secret\r\n"),
	})
	server := start(
		t,
		s.folder,
		"--tls-cert",
		"cert",
		"--tls-key",
		"key",
		"--token-file",
		"tokens",
		"--read-token",
		"read-secret",
		"--log-level",
		"debug",
	)
	response, err := trusting.Client().Get(server.URL + "/v1/codecs")
	must(t, err)
	defer response.Body.Close()
	problem, _ := io.ReadAll(response.Body)
	wantAll(t, string(problem), "missing_token")
	s.run("ncdserver healthcheck --tls-cert cert --listen " + strings.TrimPrefix(server.URL, "https://"))
	if runtime.GOOS == "linux" { // elsewhere, only the system's own roots are trusted
		on := "export SSL_CERT_FILE=cert NCD_SERVER=" + server.URL + "; "
		s.run(on + "ncdserver corpus import c key --token first-secret; ncdserver corpus show c --token read-secret")
		s.fails(on+"ncdserver corpus delete c --token read-secret", 1, "not change what is stored")
	}
	if strings.Contains(server.Log(), "secret") {
		t.Error("a token is in the log")
	}
}

// longSweep imports a corpus, and returns a sweep of it that takes a second or two.
func longSweep(t *testing.T, server *rig.Process) string {
	_, err := server.Post(
		"/v1/corpora/c/import",
		rig.Form(rig.Files("files", [][]byte{testkit.Text(1, 200_000), testkit.Text(2, 200_000)})...),
	)
	must(t, err)
	return "/v1/sweep?corpus=c&codec=bzip2:1&points=30"
}

func underWay(t *testing.T, server *rig.Process, job string) {
	eventually(t, "some tiles are done", func() bool {
		now, _ := rig.Decode[api.Job](server.Get(job))
		return now.Progress.Done > 0
	})
}

func TestAfterASignalRequestsAreAnsweredAndJobsResume(t *testing.T) {
	kill := func(p *rig.Process) error {
		p.Kill()
		return nil
	}
	for name, end := range map[string]func(*rig.Process) error{"term": (*rig.Process).Stop, "kill": kill} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			server := start(t, folder)
			sweep := longSweep(t, server)
			job, err := server.Submit(sweep, rig.Body{})
			must(t, err)
			underWay(t, server, job)
			direct := make(chan []byte)
			go func() {
				answer, _ := server.Post(sweep, rig.Body{})
				direct <- answer
			}()
			eventually(t, "the request is accepted", func() bool {
				requests, _ := server.Metric("ncd_http_requests_in_flight")
				return requests > 1
			})
			must(t, end(server))
			want, again := <-direct, start(t, folder)
			if name == "kill" {
				want, _ = again.Post(sweep, rig.Body{})
			}
			if got, err := again.Await(job); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%v\n%.200s\n%.200s", err, got, want)
			}
		})
	}
}

func TestWorkersNeedOnlyTheDatabase(t *testing.T) {
	database := "--database-url=" + testdb.Postgres(t)
	folder := t.TempDir()
	server, first := start(t, folder, database, "--leave-jobs"), start(t, folder, "worker", database, "--workers=1")
	sweep := longSweep(t, server)
	job, err := server.Submit(sweep, rig.Body{})
	must(t, err)
	underWay(t, server, job)
	eventually(t, "the worker counts its tiles", func() bool {
		tiles, _ := first.Metric(`ncd_job_tiles_total{outcome="done"}`)
		return tiles > 0
	})
	if _, err := first.Get("/v1/corpora"); err == nil {
		t.Error("a worker serves the API")
	}
	must(t, first.Stop())
	start(t, folder, "worker", database)
	got, err := server.Await(job)
	if want, _ := server.Post(sweep, rig.Body{}); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%v\n%.200s\n%.200s", err, got, want)
	}
	if _, err := os.Stat(filepath.Join(folder, "ncd-data")); err == nil {
		t.Error("a data folder was made")
	}
}
