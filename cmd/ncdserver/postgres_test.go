package main

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
	"github.com/ncdserver/ncdserver/internal/testkit/testdb"
)

// relay stands in front of PostgreSQL. While it is locked, it takes connections and passes nothing on, which is what
// clients see of a stopped process.
type relay struct{ sync.RWMutex }

type relayWriter struct {
	relay *relay
	to    net.Conn
}

func (w relayWriter) Write(p []byte) (int, error) {
	w.relay.RLock()
	defer w.relay.RUnlock()
	return w.to.Write(p)
}

// start returns the URL of the database through the relay.
func (r *relay) start(t *testing.T, database string) string {
	address, err := url.Parse(database)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(relayWriter{r, to}, from)
		to.Close()
	}
	go func(target string) {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			if server, err := net.Dial("tcp", target); err == nil {
				go pass(server, client)
				go pass(client, server)
			}
		}
	}(address.Host)
	address.Host = listener.Addr().String()
	return address.String()
}

// wantAway checks that what needs the database is refused, and that the rest is not.
func wantAway(t *testing.T, server rig.Client, words string) {
	t.Helper()
	wantRefusal(t, put(server, "c/objects/lost", []byte("text")), 503, words)
	_, err := server.Get("/readyz")
	wantRefusal(t, err, 503, words)
	_, err = server.Post("/v1/ncd", rig.Pair([]byte("needs no"), []byte("database")))
	must(t, err)
	if up, err := server.Metric("ncd_store_up"); up != 0 || err != nil {
		t.Errorf("ncd_store_up is %v: %v", up, err)
	}
}

func wantBack(t *testing.T, server rig.Client) {
	t.Helper()
	eventually(
		t,
		"the server writes again",
		func() bool { return put(server, "c/objects/back", []byte("text")) == nil },
	)
	eventually(t, "the server is ready again", func() bool {
		_, err := server.Get("/readyz")
		return err == nil
	})
}

func TestAFrozenDatabaseIsA503(t *testing.T) {
	var r relay
	server := start(t, t.TempDir(), "--database-url", r.start(t, testdb.Postgres(t)))
	must(t, put(server.Client, "c/objects/a", []byte("text")))
	r.Lock()
	wantAway(t, server.Client, "database_unavailable")
	_, err := server.Get("/v1/corpora")
	wantRefusal(t, err, 503, "database_unavailable")
	r.Unlock()
	wantBack(t, server.Client)
}

func TestAWriteThatWaitsForALockIsNotTakenForAFrozenDatabase(t *testing.T) {
	database := testdb.Postgres(t)
	server := start(t, t.TempDir(), "--database-url", database, "--leave-jobs")
	holder, err := pgx.Connect(t.Context(), database)
	must(t, err)
	defer holder.Close(t.Context())
	_, err = holder.Exec(t.Context(), `BEGIN; UPDATE totals SET last_id = last_id`)
	must(t, err)
	written := make(chan error)
	go func() { written <- put(server.Client, "c/objects/a", []byte("text")) }()
	_, err = holder.Exec(t.Context(), `SELECT pg_sleep(3); COMMIT`)
	must(t, err)
	must(t, <-written)
}

func TestAReadOnlyDatabaseIsA503(t *testing.T) {
	database := testdb.Postgres(t)
	address, err := url.Parse(database)
	must(t, err)
	name, admin := strings.TrimPrefix(address.Path, "/"), os.Getenv("NCD_TEST_DATABASE_URL")
	first := start(t, t.TempDir(), "--database-url", database)
	must(t, put(first.Client, "c/objects/a", []byte("text")))
	testdb.Exec(t, admin, "ALTER DATABASE "+name+" SET default_transaction_read_only = on")
	testdb.Exec(t, admin, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '"+name+"'")
	second := start(t, t.TempDir(), "--database-url", database)
	for _, server := range []rig.Client{first.Client, second.Client} {
		eventually(t, "reading works", func() bool {
			text, _ := server.Get("/v1/corpora/c/objects/a")
			return string(text) == "text"
		})
		wantAway(t, server, "database_unavailable")
	}
	// The sessions that are open stay read-only, as do those to a primary that was demoted.
	testdb.Exec(t, admin, "ALTER DATABASE "+name+" RESET default_transaction_read_only")
	wantBack(t, first.Client)
	first.Kill()
	wantBack(t, second.Client)
	job, err := second.Submit(longSweep(t, second), rig.Body{})
	must(t, err)
	_, err = second.Await(job)
	must(t, err)
}

// startPgBouncer returns the URL of a database through a pooler that has only three sessions.
func startPgBouncer(t *testing.T, database, mode string) string {
	pooler := testkit.Tool(t, "pgbouncer")
	address, err := url.Parse(database)
	must(t, err)
	listen, err := rig.FreeAddress()
	must(t, err)
	_, port, _ := net.SplitHostPort(listen)
	login := "user=" + address.User.Username()
	if password, set := address.User.Password(); set {
		login += " password=" + password
	}
	settings := fmt.Sprintf("[databases]\n* = host=%s port=%s %s\n"+
		"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %s\nunix_socket_dir =\nauth_type = any\n"+
		"pool_mode = %s\ndefault_pool_size = 3\nserver_round_robin = 1\n",
		address.Hostname(), address.Port(), login, port, mode)
	if os.Geteuid() == 0 { // which it refuses to run as
		settings += "user = nobody\n"
	}
	file := filepath.Join(t.TempDir(), "pgbouncer.ini")
	must(t, os.WriteFile(file, []byte(settings), 0o600))
	process := exec.CommandContext(t.Context(), pooler, "--quiet", file)
	must(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() })
	eventually(t, "PgBouncer listens", func() bool {
		connection, err := net.Dial("tcp", listen)
		return err == nil && connection.Close() == nil
	})
	address.Host = listen
	return address.String()
}

func TestBehindPgBouncerInTransactionMode(t *testing.T) {
	database := testdb.Postgres(t)
	pooled, folder := "--database-url="+startPgBouncer(t, database, "transaction"), t.TempDir()
	var boots errgroup.Group
	for range 3 {
		boots.Go(func() error {
			worker, err := rig.Start(program, folder, "worker", pooled, "--workers=1")
			if err == nil {
				t.Cleanup(worker.Kill)
			}
			return err
		})
	}
	must(t, boots.Wait())
	server := start(t, folder, pooled, "--leave-jobs")
	sweep := longSweep(t, server)
	job, err := server.Submit(sweep, rig.Body{})
	must(t, err)
	got, err := server.Await(job)
	if want, _ := server.Post(sweep, rig.Body{}); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%v\n%.200s\n%.200s", err, got, want)
	}
	remove(t, server.Client, "/v1/corpora/c")
	testdb.Exec(t, database, `DO $$ BEGIN ASSERT NOT EXISTS (SELECT 1 FROM pg_locks JOIN pg_database ON oid = database
		WHERE locktype = 'advisory' AND datname = current_database()), 'the migration lock has leaked'; END $$`)
	logs, _ := filepath.Glob(filepath.Join(folder, "log*"))
	for _, log := range logs {
		if text, _ := os.ReadFile(log); bytes.Contains(text, []byte("SQLSTATE")) {
			t.Errorf("%.2000s", text)
		}
	}
}

func TestPgBouncerInStatementModeIsRefusedAtStart(t *testing.T) {
	pooled := startPgBouncer(t, testdb.Postgres(t), "statement")
	newShell(t, nil).fails("ncdserver --listen 127.0.0.1:0 --database-url '"+pooled+"'", 1, "statement pooling mode")
}
