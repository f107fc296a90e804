package main

import (
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/handlers"
)

// A token or a file's name may hold a comma, so those flags have no separator.
type accessFlags struct {
	Token         []string `sep:"none" help:"A bearer token that may do anything; may repeat." placeholder:"TOKEN"`
	TokenFile     []string `sep:"none" help:"A file of such tokens, one a line; may repeat." placeholder:"FILE"`
	ReadToken     []string `sep:"none" help:"A token that may only compute and read; may repeat." placeholder:"TOKEN"`
	ReadTokenFile []string `sep:"none" help:"A file of such tokens, one a line; may repeat." placeholder:"FILE"`
	NoAuth        bool     `help:"Listen beyond loopback without a token."`
	AllowOrigin   []string `help:"Another site whose pages may call the API; may repeat." placeholder:"https://HOST"`
	AllowHost     []string `help:"A name that a server without tokens answers to; may repeat." placeholder:"NAME"`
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
		return access, fmt.Errorf("%s is beyond loopback, where anyone could read and delete the data; "+
			"give --token or --token-file, or else --no-auth", listen)
	}
	return access, nil
}

func readTokens(given, files []string) ([]string, error) {
	tokens := withoutBlanks(given)
	for _, file := range files {
		if file == "" { // as from a variable that is set to nothing
			continue
		}
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("cannot read the tokens: %w", err)
		}
		lines := withoutBlanks(strings.Split(strings.TrimPrefix(string(text), "\uFEFF"), "\n"))
		if len(lines) == 0 {
			return nil, fmt.Errorf("%s holds no token", file)
		}
		tokens = append(tokens, lines...)
	}
	return tokens, nil
}

// withoutBlanks trims each text, and leaves out those that are then empty.
func withoutBlanks(texts []string) []string {
	trimmed := make([]string, len(texts))
	for i, text := range texts {
		trimmed[i] = strings.TrimSpace(text)
	}
	return slices.DeleteFunc(trimmed, func(text string) bool { return text == "" })
}
