package handlers

import (
	"io"
	"net/http"
	"sync"
	"testing"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// A body of unknown length borrows no arena, and so gives the right answer.
func TestRequestsThatShareMemoryKeepTheirOwnAnswers(t *testing.T) {
	s := newTestServer(t)
	var clients sync.WaitGroup
	for client := range 20 {
		x := testkit.Text(client, 500+client*client*500)
		y, query := testkit.Edited(client, x, 20+client), "?codec="+[]string{"mix", "mix", "zlib", "s2"}[client%4]
		parts := []part{{field: "x", name: "x", data: x}, {field: "y", name: "y", data: y}}
		body, contentType := form(parts...)
		want := decoded[api.Distance](s.send(http.MethodPost, "/v1/ncd"+query, io.MultiReader(body),
			"Content-Type", contentType))
		clients.Go(func() {
			for range 3 {
				got := decoded[api.Distance](s.upload("/v1/ncd"+query, parts...))
				if got.Compressed != want.Compressed || got.X.SHA256 != want.X.SHA256 {
					t.Errorf("client %d: %+v, want %+v", client, got, want)
				}
			}
		})
	}
	clients.Wait()
}
