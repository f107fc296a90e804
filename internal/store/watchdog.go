package store

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// A connection that has waited this long for PostgreSQL has it probed.
	suspiciousWait = time.Second
	// No statement of ours waits this long, even for a lock, unless its own session is stuck.
	longestWait = 10 * time.Minute
)

var errFrozen = errors.New("the database has stopped answering")

// watchdog tells a frozen PostgreSQL from a slow statement, which a timeout cannot: a write may rightly wait minutes
// for an import's lock. When a connection has waited a while, the watchdog sends a query on a new one. If that gets no
// answer either, it closes every connection, River's too, and refuses new ones until a probe succeeds.
type watchdog struct {
	settings *pgx.ConnConfig
	logger   *slog.Logger
	cancel   context.CancelFunc

	connections sync.Map // of *watchedConn
	frozen      atomic.Bool
	// heard is set whenever any connection receives something.
	heard atomic.Bool
}

func startWatchdog(settings *pgx.ConnConfig, logger *slog.Logger) *watchdog {
	ctx, cancel := context.WithCancel(context.Background())
	w := &watchdog{settings: settings.Copy(), logger: logger, cancel: cancel}
	go func() {
		for ticks := time.Tick(suspiciousWait / 2); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				w.check(ctx)
			}
		}
	}()
	return w
}

func (w *watchdog) stop() error {
	w.cancel()
	return nil
}

func (w *watchdog) check(ctx context.Context) {
	suspicious := w.frozen.Load()
	for connection := range w.each {
		waited := connection.waited()
		suspicious = suspicious || waited > suspiciousWait
		if waited > longestWait {
			connection.Close()
		}
	}
	if !suspicious {
		return
	}
	w.heard.Store(false)
	_, err := probe(ctx, w.settings)
	_, refused := errors.AsType[*pgconn.PgError](err) // such as for too many connections, which is an answer too
	frozen := err != nil && !refused && !w.heard.Load() && ctx.Err() == nil
	wasFrozen := w.frozen.Swap(frozen)
	if frozen && !wasFrozen {
		w.logger.Error("the database has stopped answering", "error", err)
		for connection := range w.each {
			connection.Close()
		}
	}
}

func (w *watchdog) each(yield func(*watchedConn) bool) {
	for key := range w.connections.Range {
		if !yield(key.(*watchedConn)) {
			return
		}
	}
}

func (w *watchdog) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if w.frozen.Load() {
		return nil, errFrozen
	}
	connection, err := w.settings.DialFunc(ctx, network, address)
	if err != nil {
		return nil, err
	}
	watched := &watchedConn{Conn: connection, watchdog: w}
	w.connections.Store(watched, nil)
	return watched, nil
}

// watchedConn knows how long it has been waiting for the other end.
type watchedConn struct {
	net.Conn
	watchdog *watchdog
	// Each is nil, or when the call that is now blocked began.
	readingSince, writingSince atomic.Pointer[time.Time]
}

func (c *watchedConn) Read(p []byte) (int, error) {
	c.readingSince.Store(new(time.Now()))
	defer c.readingSince.Store(nil)
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.watchdog.heard.Store(true)
	}
	return n, err
}

func (c *watchedConn) Write(p []byte) (int, error) {
	c.writingSince.Store(new(time.Now()))
	defer c.writingSince.Store(nil)
	return c.Conn.Write(p)
}

func (c *watchedConn) Close() error {
	c.watchdog.connections.Delete(c)
	return c.Conn.Close()
}

func (c *watchedConn) waited() (longest time.Duration) {
	for _, since := range []*time.Time{c.readingSince.Load(), c.writingSince.Load()} {
		if since != nil {
			longest = max(longest, time.Since(*since))
		}
	}
	return longest
}
