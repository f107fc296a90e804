package handlers

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
)

const maxCorpusNameBytes = 200

// checkWritable refuses to change a corpus that is mounted, or whose name could not be used in a reference.
func (s *Server) checkWritable(corpus string) error {
	corpus = strings.TrimSpace(corpus)
	if s.Catalog.IsMounted(corpus) {
		return fault.New(fault.Conflict, "mounted_corpus",
			"the corpus %q is a mounted folder, which the server never changes; use another name", corpus)
	}
	return checkCorpusName(corpus)
}

func checkCorpusName(corpus string) error {
	if len(corpus) > maxCorpusNameBytes || !addressable(corpus) || strings.ContainsAny(corpus, "/:") ||
		strings.ContainsFunc(corpus, unicode.IsControl) {
		return fault.New(fault.Invalid, "bad_name",
			"%.200q cannot name a corpus; use up to %d bytes of UTF-8 without a slash, a colon or a control character",
			corpus, maxCorpusNameBytes)
	}
	return nil
}

// checkMember refuses a name or a label that could not be listed, or asked for, as it is.
func checkMember(name, label string) error {
	switch {
	case max(len(name), len(label)) > request.MaxNameBytes:
		return fault.New(fault.TooLarge, "name_too_long",
			"the name or label of %.60q is over %d bytes, which is the limit", name, request.MaxNameBytes)
	case !addressable(name) || !utf8.ValidString(label):
		return fault.New(fault.Unprocessable, "bad_name",
			"the name %.200q or its label is not UTF-8, or the name is empty, . or ..; "+
				"rename it, or save the file as UTF-8",
			name)
	}
	return nil
}

// addressable reports whether a name can be a segment of a URL's path, and a string in JSON.
func addressable(name string) bool {
	return name != "" && name != "." && name != ".." && utf8.ValidString(name)
}
