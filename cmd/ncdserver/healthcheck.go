package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"time"
)

// healthCommand serves images that have no other program in them. It reads the same variables as the server.
type healthCommand struct {
	Listen  string `default:"127.0.0.1:8080" help:"The address that the server listens on."`
	TLSCert string `name:"tls-cert" help:"Set where the server serves HTTPS." placeholder:"FILE"`
}

func (c healthCommand) Run(ctx context.Context) error {
	address, err := resolveListen(c.Listen)
	if err != nil {
		return err
	}
	if address.IP == nil || address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	scheme := "http"
	if c.TLSCert != "" {
		scheme = "https"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, scheme+"://"+address.String()+"/readyz", nil)
	if err != nil {
		return err
	}
	// The certificate is for the server's public name, and nothing is sent or trusted here.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	client := http.Client{Timeout: 5 * time.Second, Transport: transport}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server is not ready: %s", response.Status)
	}
	return nil
}
