package handlers

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/handlers/request"
	"github.com/ncdserver/ncdserver/internal/store/mount"
)

// mostLabels is how many of its commonest labels a corpus's description has.
const mostLabels = 1000

// ListCorpora answers GET /v1/corpora.
func (s *Server) ListCorpora(w http.ResponseWriter, r *http.Request) {
	var list api.CorpusPage
	p, _, err := readPage(r)
	if err == nil {
		list.Corpora, err = s.corporaFrom(r.Context(), p)
		list.Corpora, list.Next = cutPage(p, list.Corpora, func(corpus api.Corpus) string { return corpus.Name })
	}
	s.answer(w, r, list, err)
}

// corporaFrom returns over a page of corpora, if there are so many. A mounted one hides a stored one of the same name.
func (s *Server) corporaFrom(ctx context.Context, p page) ([]api.Corpus, error) {
	mounts := s.Engine.Mounts
	corpora, err := s.Store.Corpora(ctx, p.after, p.limit+1+len(mounts))
	if err != nil {
		return nil, err
	}
	corpora = slices.DeleteFunc(corpora, func(stored api.Corpus) bool { return mounts[stored.Name] != nil })
	for name, folder := range mounts {
		if name <= p.after {
			continue
		}
		mounted, err := describeMounted(name, folder)
		if err != nil { // which must not hide the others, and is told to whoever asks for this one
			s.Logger.Warn("mounted corpus unreadable", "error", err)
		}
		mounted.Labels = nil
		corpora = append(corpora, mounted)
	}
	slices.SortFunc(corpora, func(a, b api.Corpus) int { return strings.Compare(a.Name, b.Name) })
	return corpora, nil
}

func describeMounted(name string, folder *mount.Folder) (api.Corpus, error) {
	files, err := folder.List()
	corpus := api.Corpus{Name: name, Mounted: true, Objects: int64(len(files)), Labels: map[string]int64{}}
	for _, file := range files {
		corpus.Bytes += file.Size
		corpus.Labels[file.Label]++
	}
	delete(corpus.Labels, "")
	return corpus, err
}

// GetCorpus answers GET /v1/corpora/{corpus}.
func (s *Server) GetCorpus(w http.ResponseWriter, r *http.Request) {
	name := request.Path(r, "corpus")
	var corpus api.Corpus
	var err error
	if folder := s.Engine.Mounts[name]; folder != nil {
		corpus, err = describeMounted(name, folder)
	} else {
		corpus, err = s.Store.Corpus(r.Context(), name, mostLabels)
	}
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
