package handlers

import (
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/store"
)

const (
	// importBufferBytes is about what an import's buffers and batches take, beside its largest item.
	importBufferBytes = 3 << 20
	// unpackingWork is about what one sent byte takes, if it is packed.
	unpackingWork = 30 * time.Nanosecond
)

var (
	labelOption   = options.Text{Name: "label", Help: "The label of what brings none."}
	replaceOption = options.Bool{Name: "replace", Help: "Let it replace members that have other content."}
)

// ImportOptions are the options of an import.
var ImportOptions = append(options.List{labelOption, replaceOption, ingest.EncodingOption}, ingest.Declared...)

// ImportLimits bound one import, as it is sent and after unpacking.
type ImportLimits struct {
	Bytes   int64
	Entries int
}

// importer takes an import through two files on disk, the upload and its items, and then into one transaction. So
// options may follow the files, no worker waits for the client, and the database waits for neither.
type importer struct {
	*Server
	ticket     *pool.Ticket
	key        string
	options    options.Values
	parts      int
	upload     *store.Scratch
	files      []uploadedFile
	labelsFile *uploadedFile
	report     api.Import
}

type uploadedFile struct {
	name     string
	from, to int64
}

// ImportCorpus answers POST /v1/corpora/{corpus}/import.
func (s *Server) ImportCorpus(w http.ResponseWriter, r *http.Request) {
	corpus := request.Path(r, "corpus")
	s.withTicket(w, r, func(ticket *pool.Ticket) (err error) {
		im := &importer{Server: s, ticket: ticket}
		im.report = api.Import{Corpus: strings.TrimSpace(corpus), Skipped: []api.Skipped{}}
		if im.key, err = importKey(r); err != nil {
			return err
		}
		if im.options, err = request.Query(r); err != nil {
			return err
		}
		if err := s.checkWritable(corpus); err != nil {
			return err
		}
		if err := ticket.Reserve(r.Context(), importBufferBytes); err != nil {
			return err
		}
		if im.upload, err = store.NewScratch(); err != nil {
			return err
		}
		defer im.upload.Close()
		if err := im.receive(r); err != nil {
			return err
		}
		if err := im.keep(r.Context(), corpus); err != nil {
			return err
		}
		writeJSON(w, http.StatusOK, im.report)
		return nil
	})
}

func (im *importer) receive(r *http.Request) error {
	mediaType, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // what is malformed is unsupported
	if mediaType != "multipart/form-data" {
		return fault.New(fault.Unsupported, "unsupported_type",
			"an import is multipart/form-data with parts named files (curl -F files=@FILE), not %.100q", mediaType)
	}
	// The options are checked before a long upload, as far as they are known.
	if _, err := options.Parse(im.options, ImportOptions...); err != nil {
		return err
	}
	tooLarge := fault.ImportSize.Fault(fault.TooLarge, "request_too_large",
		"the body is over %s, the limit for one import; send it in parts", fault.Bytes(im.Imports.Bytes))
	body, err := request.NewBody(r, im.ticket, im.Imports.Bytes, tooLarge)
	if err != nil {
		return err
	}
	buffer := make([]byte, 32<<10)
	return request.EachPart(body, parameters["boundary"], func(part request.Part) error {
		return im.receivePart(r.Context(), part, buffer)
	})
}

func (im *importer) receivePart(ctx context.Context, part request.Part, buffer []byte) error {
	im.parts++
	isLabels := part.Field == role.Labels.Part
	switch {
	case im.parts > im.Engine.Limits.Items:
		return fault.Items.Fault(fault.TooLarge, "too_many_items",
			"the request has over %d parts, which is the limit; send them in an archive", im.Engine.Limits.Items)
	case isLabels && im.labelsFile != nil:
		return fault.New(fault.Invalid, "doubled_input", "labels_file is given twice; send it once")
	case isLabels:
	case part.Field != role.Items.Part && part.FileName == "":
		value, err := request.ReadOption(part)
		if err != nil {
			return err
		}
		return request.AddOption(im.options, part.Field, value)
	case part.Field != role.Items.Part || part.FileName == "":
		return fault.New(fault.Invalid, "unknown_part",
			"the part %.60q is not a file named files; send each as in curl -F files=@FILE", part.Field)
	}
	file := uploadedFile{name: cmp.Or(part.FileName, part.Field), from: im.upload.Size()}
	if _, err := io.CopyBuffer(im.upload, part, buffer); err != nil {
		return err
	}
	file.to = im.upload.Size()
	if isLabels {
		im.labelsFile = &file
	} else {
		im.files = append(im.files, file)
	}
	return im.ticket.Reserve(ctx, int64(plan.ItemBytes+len(part.FileName)))
}

func (im *importer) keep(ctx context.Context, corpus string) error {
	if len(im.files) == 0 {
		return fault.New(fault.Invalid, "missing_input", "the import has no files; send parts named files")
	}
	set, err := options.Parse(im.options, ImportOptions...)
	if err != nil {
		return err
	}
	items, err := store.NewScratch()
	if err != nil {
		return err
	}
	defer items.Close()
	spool := store.Spool{Scratch: items}
	work := pool.ShortWork + time.Duration(im.upload.Size())*unpackingWork
	if err := im.ticket.Do(ctx, work, func() error { return im.findItems(ctx, set, spool) }); err != nil {
		return err
	}
	keepsOther := !replaceOption.Get(set)
	tally, err := im.Store.Import(ctx, corpus, im.key, func(yield func(store.Entry, error) bool) {
		spool.Entries(func(entry store.Entry, err error) bool {
			entry.KeepsOther = keepsOther
			return yield(entry, err)
		})
	})
	im.report.Stored, im.report.Replaced, im.report.Bytes = tally.Stored, tally.Replaced, tally.Bytes
	return err
}
