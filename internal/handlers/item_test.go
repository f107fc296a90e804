package handlers

import (
	"net/http"
	"testing"

	"github.com/ncdserver/ncdserver/api"
)

func TestAnItemComesOutUnderTheNameThatAResultGaveIt(t *testing.T) {
	s := newTestServer(t)
	table := part{"files", "rows.csv", []byte("id,body\n1,The cat sat.\n2,\"The dog, he said.\"\n")}
	names := decoded[api.Matrix](s.upload("/v1/matrix?text_column=body", table)).Names
	got := s.upload("/v1/item?text_column=body", table, part{field: "name", data: []byte(names[1])})
	if string(got.body) != "The dog, he said." {
		t.Errorf("%s is %d %q", names[1], got.status, got.body)
	}
	s.upload("/v1/item?text_column=body&name=third", table).
		refused(http.StatusNotFound, "unknown_item", "third", "2 items")
	s.upload("/v1/item", table).refused(http.StatusBadRequest, "bad_option", "name")
}
