// Package testdb gives tests empty databases of both kinds.
package testdb

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// Each runs a test on SQLite, and on PostgreSQL.
func Each(t *testing.T, test func(*testing.T, store.Config)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, store.Config{Folder: t.TempDir()}) })
	t.Run("postgres", func(t *testing.T) { test(t, store.Config{DatabaseURL: Postgres(t)}) })
}

// Postgres makes a database on the server that NCD_TEST_DATABASE_URL names, and returns its URL.
func Postgres(t *testing.T) string {
	t.Helper()
	server := os.Getenv("NCD_TEST_DATABASE_URL")
	if server == "" {
		testkit.Missing(t, "NCD_TEST_DATABASE_URL")
	}
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	name := "ncd_test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

// Exec runs a statement on a PostgreSQL database.
func Exec(t *testing.T, address, statement string) {
	t.Helper()
	ctx := context.Background()
	connection, err := pgx.Connect(ctx, address)
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close(ctx)
	if _, err := connection.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}

// Open opens a store until the test ends.
func Open(t *testing.T, config store.Config) *store.Store {
	t.Helper()
	opened, err := store.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { opened.Close() })
	return opened
}
