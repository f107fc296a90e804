package handlers

import (
	"net/http"
	"slices"

	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
)

// ExtractItem answers POST /v1/item with one item of some files: a row, a record, or a file in an archive. It reads the
// request as that of a matrix, so that the items and their names are those that a result had.
func (s *Server) ExtractItem(w http.ResponseWriter, r *http.Request) {
	s.withTicket(w, r, func(ticket *pool.Ticket) error {
		sent, err := request.Computation(r, s.Engine, ticket, nil, compute.Matrix.Name)
		if err != nil {
			return err
		}
		name := sent.Options["name"]
		delete(sent.Options, "name")
		if name == "" {
			return fault.New(fault.Invalid, "bad_option", "option name is needed: the item's name, as a result has it")
		}
		task, err := s.Engine.Resolve(r.Context(), ticket, sent)
		if err != nil {
			return err
		}
		items := task.Inputs[role.Items]
		at := slices.IndexFunc(items, func(item object.Input) bool { return item.Name == name })
		if at < 0 {
			return fault.New(fault.NotFound, "unknown_item",
				"none of the %d items of these files is named %.200q", len(items), name)
		}
		if items[at].Data == nil {
			return fault.New(fault.Invalid, "unexpected_input", "%.200q is stored; get it from its corpus", name)
		}
		writeContent(w, items[at].Data)
		return nil
	})
}
