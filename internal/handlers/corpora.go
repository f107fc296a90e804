package handlers

import (
	"net/http"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
)

// maxLabels is how many of its commonest labels a corpus's description has.
const maxLabels = 1000

// ListCorpora answers GET /v1/corpora.
func (s *Server) ListCorpora(w http.ResponseWriter, r *http.Request) {
	var list api.CorpusPage
	p, _, err := readPage(r)
	if err == nil {
		list.Corpora, err = s.Catalog.Corpora(r.Context(), p.after, p.limit+1)
		list.Corpora, list.Next = cutPage(p, list.Corpora, func(corpus api.Corpus) string { return corpus.Name })
	}
	s.answer(w, r, list, err)
}

// GetCorpus answers GET /v1/corpora/{corpus}.
func (s *Server) GetCorpus(w http.ResponseWriter, r *http.Request) {
	corpus, err := s.Catalog.Corpus(r.Context(), request.Path(r, "corpus"), maxLabels)
	s.answer(w, r, corpus, err)
}

// DeleteCorpus answers DELETE /v1/corpora/{corpus}.
func (s *Server) DeleteCorpus(w http.ResponseWriter, r *http.Request) {
	name := request.Path(r, "corpus")
	err := s.checkWritable(name)
	if err == nil {
		err = s.Store.DeleteCorpus(r.Context(), name)
	}
	s.answer(w, r, nil, err)
}
