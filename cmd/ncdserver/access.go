package main

import (
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/handlers"
)

type accessFlags struct {
	Token         string   `help:"A bearer token that may do anything." placeholder:"TOKEN"`
	TokenFile     string   `help:"A file of such tokens, one a line." placeholder:"FILE"`
	ReadToken     string   `help:"A bearer token that may compute and read, but not change stored data." placeholder:"TOKEN"`
	ReadTokenFile string   `help:"A file of such tokens, one a line." placeholder:"FILE"`
	NoAuth        bool     `help:"Listen beyond loopback without a token."`
	AllowOrigin   []string `help:"Another site whose pages may call the API; may repeat." placeholder:"https://HOST"`
	AllowHost     []string `help:"A host name by which a server without a token may be called; may repeat." placeholder:"NAME"`
}

// access reads the tokens, and refuses to face a network without one.
func (f accessFlags) access(listen *net.TCPAddr) (access handlers.Access, err error) {
	access.Origins, access.Hosts = f.AllowOrigin, f.AllowHost
	if access.Tokens, err = readTokens(f.Token, f.TokenFile); err != nil {
		return access, err
	}
	if access.ReadTokens, err = readTokens(f.ReadToken, f.ReadTokenFile); err != nil {
		return access, err
	}
	if len(access.Tokens)+len(access.ReadTokens) == 0 && !listen.IP.IsLoopback() && !f.NoAuth {
		return access, fmt.Errorf("%s is beyond loopback, where anyone could read and delete the data; give --token or --token-file, or else --no-auth", listen)
	}
	return access, nil
}

func readTokens(token, file string) ([]string, error) {
	var tokens []string
	if file != "" {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("cannot read the tokens: %w", err)
		}
		for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
			tokens = append(tokens, strings.TrimSpace(line))
		}
		if tokens = slices.DeleteFunc(tokens, func(line string) bool { return line == "" }); len(tokens) == 0 {
			return nil, fmt.Errorf("%s holds no token", file)
		}
	}
	if token = strings.TrimSpace(token); token != "" {
		tokens = append(tokens, token)
	}
	return tokens, nil
}
