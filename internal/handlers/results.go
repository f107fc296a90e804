package handlers

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/handlers/middleware"
	"github.com/ncdserver/ncdserver/internal/handlers/problem"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/render"
)

// reportPolicy lets a report or a drawing style itself, and nothing more.
const reportPolicy = middleware.StrictPolicy + "; style-src 'unsafe-inline'; img-src data:"

// chooseFormat returns the format of that name or, for no name, the one that the Accept header likes best. Where the
// header prefers none, it is the usual one, which if empty is the computation's default.
func chooseFormat(r *http.Request, kind, name, usual string) (render.Format, error) {
	if name != "" {
		return render.Find(kind, name)
	}
	offered, accept := render.Served(kind), strings.Join(r.Header.Values("Accept"), ",")
	if at := slices.IndexFunc(offered, func(f render.Format) bool { return f.Name == usual }); at > 0 {
		offered[0], offered[at] = offered[at], offered[0]
	}
	mediaTypes := make([]string, len(offered))
	for i, format := range offered {
		mediaTypes[i] = format.MediaType()
	}
	if best := request.Accepted(accept, mediaTypes); best >= 0 {
		return offered[best], nil
	}
	for _, format := range offered {
		if !request.Refused(accept, format.MediaType()) {
			return format, nil
		}
	}
	return offered[0], nil // RFC 9110 lets a server disregard a header that admits nothing
}

// admitFormat refuses a result that the format cannot hold, and reserves the memory for writing it.
func admitFormat(r *http.Request, ticket *pool.Ticket, format render.Format, extent render.Extent) error {
	memoryBytes, err := format.Admit(extent)
	if err != nil {
		return err
	}
	return ticket.Reserve(r.Context(), memoryBytes)
}

var writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

// writeResult streams a result in a format that has been admitted. It returns an error only while nothing is written.
func (s *Server) writeResult(
	w http.ResponseWriter, r *http.Request, ticket *pool.Ticket, format render.Format, result answer.Result,
) error {
	buffered, begun := writers.Get().(*bufio.Writer), false
	defer func() {
		buffered.Reset(nil)
		writers.Put(buffered)
	}()
	var client switchedWriter
	buffered.Reset(&client)
	err := ticket.DoWithPauses(r.Context(), func(pause pool.Pause) error {
		setResultHeaders(w.Header(), format, result)
		client.Writer, begun = pause.Writer(w), true
		return format.Write(buffered, result)
	})
	if err == nil {
		client.Writer = w
		err = buffered.Flush()
	}
	if err != nil && begun {
		s.Logger.Warn("answer cut short", "request_id", w.Header().Get(problem.RequestIDHeader), "error", err)
		w.WriteHeader(http.StatusOK)
		panic(http.ErrAbortHandler)
	}
	return err
}

// switchedWriter lets a buffer's last piece, which for most results is the only one, go out without another turn.
type switchedWriter struct{ io.Writer }

func setResultHeaders(header http.Header, format render.Format, result answer.Result) {
	common := result.Shared()
	header.Set("Content-Type", format.MediaType())
	header.Add("Vary", "Accept")
	header.Set("NCD-Reliable", strconv.FormatBool(common.Reliable))
	header.Set("NCD-Warnings", warningsHeader(slices.Concat(common.Warnings, format.Warnings(result))))
	if len(common.Split) > 0 {
		header.Set("NCD-Split", splitHeader(common.Split))
	}
	if format.Name != "json" {
		header.Set("Content-Security-Policy", reportPolicy)
	}
}

// warningsHeader writes warnings as JSON in ASCII, short enough for any proxy. It holds as many warnings as fit without
// their lists of items, and then as many of those lists as fit.
func warningsHeader(warnings []answer.Warning) string {
	const maxBytes = 3000
	var written []string
	room := maxBytes - len("[]")
	for _, warning := range warnings {
		warning.Items = nil
		text := asciiJSON(warning)
		if len(text)+len(",") > room {
			break
		}
		written, room = append(written, text), room-len(text)-len(",")
	}
	for i, short := range written {
		whole := asciiJSON(warnings[i])
		if more := len(whole) - len(short); more <= room {
			written[i], room = whole, room-more
		}
	}
	return "[" + strings.Join(written, ",") + "]"
}

// splitHeader writes as many of the files that were split as fit beside the warnings.
func splitHeader(files []answer.Split) string {
	const maxBytes = 500
	for ; ; files = files[:len(files)/2] {
		if text := asciiJSON(files); len(text) <= maxBytes {
			return text
		}
	}
}

func asciiJSON(value any) string {
	encoded, _ := json.Marshal(value) // strings and numbers always encode
	var ascii []byte
	for _, unit := range utf16.Encode([]rune(string(encoded))) {
		if unit < unicode.MaxASCII {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	return string(ascii)
}
