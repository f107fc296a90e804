package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/net/netutil"

	"github.com/ncdserver/ncdserver/internal/handlers"
)

const (
	maxHeaderBytes = 64 << 10
	idleTimeout    = time.Minute
	// refusalTime is how long cancelled requests have to send their 503.
	refusalTime = 3 * time.Second
)

type httpFlags struct {
	TLSCert         string        `name:"tls-cert" and:"tls" help:"A PEM chain, to serve HTTPS." placeholder:"FILE"`
	TLSKey          string        `name:"tls-key" and:"tls" help:"The certificate's PEM key." placeholder:"FILE"`
	MaxConnections  int           `default:"2048" help:"Open connections; more wait to be accepted."`
	StallTimeout    time.Duration `default:"10s" help:"How long a client may keep the server waiting."`
	DrainDelay      time.Duration `default:"0s" help:"After a signal, how long to go on accepting while /readyz fails."`
	ShutdownTimeout time.Duration `default:"25s" help:"After that, how long requests have before they get a 503."`
}

func (f httpFlags) listen(address *net.TCPAddr) (net.Listener, error) {
	if f.MaxConnections < 1 || f.StallTimeout <= 0 {
		return nil, errors.New("--max-connections and --stall-timeout must be above 0")
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return netutil.LimitListener(listener, f.MaxConnections), nil
}

// serve answers requests until ctx ends, then calls drain, and returns when those that it accepted are answered.
func (f httpFlags) serve(
	ctx context.Context, listener net.Listener, handler http.Handler, drain func(), logger *slog.Logger,
) error {
	requests, cancelRequests := context.WithCancelCause(context.Background())
	defer cancelRequests(nil)
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: f.StallTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		BaseContext: func(net.Listener) context.Context { return requests },
		ErrorLog:    slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	scheme, serve := "http", server.Serve
	if f.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}}
		scheme, serve = "https", func(listener net.Listener) error { return server.ServeTLS(listener, "", "") }
	}
	logger.Info("listening", "url", scheme+"://"+listener.Addr().String())
	failed := make(chan error, 1)
	go func() { failed <- serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	logger.Info("shutting down")
	drain()
	time.Sleep(f.DrainDelay)
	defer time.AfterFunc(f.ShutdownTimeout, func() { cancelRequests(handlers.ErrStopping) }).Stop()
	patience, cancel := context.WithTimeout(context.Background(), f.ShutdownTimeout+refusalTime)
	defer cancel()
	if server.Shutdown(patience) != nil {
		return server.Close()
	}
	return nil
}
