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
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
	"github.com/ncdserver/ncdserver/internal/options"
	"github.com/ncdserver/ncdserver/internal/store"
)

const (
	mostSkippedListed = 100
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
var ImportOptions = append(options.List{labelOption, replaceOption}, ingest.Declared...)

// ImportLimits bound one import, as it is sent and after unpacking.
type ImportLimits struct {
	Bytes   int64
	Entries int
}

// importer takes an import through two files on disk, the upload and its items, and then into one transaction. So
// options may follow the files, no worker waits for the client, and the database waits for neither.
type importer struct {
	*Server
	ticket  *pool.Ticket
	key     string
	options options.Values
	parts   int
	upload  *store.Scratch
	files   []uploadedFile
	report  api.Import
}

type uploadedFile struct {
	name     string
	from, to int64
}

// ImportCorpus answers POST /v1/corpora/{corpus}/import.
func (s *Server) ImportCorpus(w http.ResponseWriter, r *http.Request) {
	corpus := request.Path(r, "corpus")
	s.withTicket(w, r, func(ticket *pool.Ticket) (err error) {
		im := &importer{Server: s, ticket: ticket, report: api.Import{Corpus: strings.TrimSpace(corpus), Skipped: []api.Skipped{}}}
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
		return fault.New(fault.Unsupported, "unsupported_type", "an import is multipart/form-data with parts named files (curl -F files=@FILE), not %.100q", mediaType)
	}
	if _, err := options.Parse(im.options, ImportOptions...); err != nil { // before a long upload, as far as they are known
		return err
	}
	body, err := request.NewBody(r, im.ticket, im.Imports.Bytes, fault.New(fault.TooLarge, "request_too_large",
		"the body is over %s, the limit for one import (--max-import-size); send it in parts", fault.Bytes(im.Imports.Bytes)))
	if err != nil {
		return err
	}
	buffer := make([]byte, 32<<10)
	return request.EachPart(body, parameters["boundary"], func(part request.Part) error {
		if im.parts++; im.parts > im.Engine.Limits.Items {
			return fault.New(fault.TooLarge, "too_many_items", "the request has over %d parts, which is the limit (--max-items); send them in an archive", im.Engine.Limits.Items)
		}
		if part.Field != "files" && part.FileName == "" {
			value, err := request.ReadOption(part)
			return cmp.Or(err, request.AddOption(im.options, part.Field, value))
		}
		if part.Field != "files" || part.FileName == "" {
			return fault.New(fault.Invalid, "unknown_part", "the part %.60q is not a file named files; send each as in curl -F files=@FILE", part.Field)
		}
		from := im.upload.Size()
		_, err := io.CopyBuffer(im.upload, part, buffer)
		im.files = append(im.files, uploadedFile{part.FileName, from, im.upload.Size()})
		return cmp.Or(err, im.ticket.Reserve(r.Context(), int64(plan.ItemBytes+len(part.FileName))))
	})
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
	if items.Size() == 0 {
		return fault.New(fault.Unprocessable, "no_items", "the files hold no items (%d skipped); send split=none to store each file whole", im.report.SkippedCount)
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

func (im *importer) findItems(ctx context.Context, set options.Set, spool store.Spool) error {
	how, label := ingest.ReadOptions(set), labelOption.Get(set)
	limits := ingest.Limits{
		ObjectBytes: im.Engine.Limits.ObjectBytes, Reserve: im.ticket.TryReserve,
		TotalBytes: im.Imports.Bytes, TotalFlag: "--max-import-size", Entries: im.Imports.Entries, EntriesFlag: "--max-import-items",
	}
	reader := ingest.NewReader(how, limits, ingest.Sink{
		Item: func(item ingest.Item) error {
			input := object.New(item.Name, cmp.Or(item.Label, label), item.Data)
			if err := checkMember(input.Name, input.Label); err != nil {
				return fault.In(item.Where, err)
			}
			return cmp.Or(ctx.Err(), spool.Add(store.Entry{Input: input, Where: item.Where}))
		},
		Skip: func(name, reason string) {
			if im.report.SkippedCount++; im.report.SkippedCount <= mostSkippedListed {
				im.report.Skipped = append(im.report.Skipped, api.Skipped{Name: name, Reason: reason})
			}
		},
	})
	for _, file := range im.files {
		content, err := im.upload.Section(file.from, file.to)
		if err == nil {
			err = reader.Read(ctx, file.name, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
