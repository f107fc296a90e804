package engine

import (
	"context"
	"strings"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// Content returns the object that a reference names, as it was sent, in the ticket's memory.
func (e *Engine) Content(ctx context.Context, ticket *pool.Ticket, ref string) ([]byte, error) {
	input, err := e.lookUp(ctx, ref)
	if err != nil {
		return nil, err
	}
	return e.dataOf(ctx, ticket, input)
}

func (e *Engine) dataOf(ctx context.Context, ticket *pool.Ticket, input object.Input) (data []byte, err error) {
	if input.Data != nil {
		return input.Data, nil
	}
	if err := ticket.Reserve(ctx, input.Size); err != nil {
		return nil, err
	}
	err = e.store.Read(ctx, []object.Digest{input.Digest}, func(_ object.Digest, stored []byte) error {
		data = stored
		return nil
	})
	return data, err
}

// lookUp finds what a reference names.
func (e *Engine) lookUp(ctx context.Context, ref string) (object.Input, error) {
	if hex, ok := strings.CutPrefix(ref, object.RefPrefix); ok {
		digest, err := object.ParseDigest(hex)
		if err != nil {
			return object.Input{}, err
		}
		input, err := e.store.Object(ctx, digest)
		input.Name = digest.Ref()
		return input, err
	}
	corpus, name, _ := strings.Cut(ref, "/")
	if corpus == "" || name == "" {
		return object.Input{}, fault.New(fault.Invalid, "bad_ref",
			"%.200q is not a reference; send CORPUS/NAME or sha256:HEX", ref)
	}
	return e.store.Member(ctx, corpus, name)
}

// corpus returns a corpus's members as they are now, in name order, and a revision that no other corpus has.
func (e *Engine) corpus(ctx context.Context, ticket *pool.Ticket, name string) ([]object.Input, string, error) {
	members, revision, err := e.cachedMembers(ctx, ticket, name)
	if err == nil && len(members) == 0 {
		err = fault.New(fault.Unprocessable, "empty_corpus", "the corpus %q is empty; put objects in it first", name)
	}
	return members, revision, err
}

// memberList is a corpus's members as the cache holds them.
type memberList struct {
	members []object.Input
	bytes   int64
}

func (e *Engine) cachedMembers(ctx context.Context, ticket *pool.Ticket, name string) ([]object.Input, string, error) {
	keyOf := func(revision string) plan.CacheKey {
		return plan.CacheKey{Corpus: name + "/" + revision, Work: "members"}
	}
	revision, err := e.store.Revision(ctx, name)
	if err != nil {
		return nil, "", err
	}
	if list, ok := e.host.Cache.Get(keyOf(revision)).(memberList); ok {
		// The cache may drop the list while this request still holds it.
		return list.members, keyOf(revision).Corpus, ticket.Reserve(ctx, list.bytes)
	}
	var listBytes int64
	revision, members, err := e.store.Members(ctx, name, func(bytes int64) error {
		listBytes += bytes
		return ticket.TryReserve(bytes)
	})
	if err != nil {
		return nil, "", err
	}
	e.host.Cache.Put(keyOf(revision), memberList{members, listBytes}, listBytes)
	return members, keyOf(revision).Corpus, nil
}

// emptyStore stands in where nothing is stored.
type emptyStore struct{}

func (emptyStore) Revision(_ context.Context, corpus string) (string, error) {
	return "", fault.New(fault.NotFound, "unknown_corpus", "there is no corpus %.200q", corpus)
}

func (n emptyStore) Members(ctx context.Context, corpus string, _ func(int64) error) (string, []object.Input, error) {
	_, err := n.Revision(ctx, corpus)
	return "", nil, err
}

func (n emptyStore) Member(ctx context.Context, corpus, _ string) (object.Input, error) {
	_, err := n.Revision(ctx, corpus)
	return object.Input{}, err
}

func (emptyStore) Object(_ context.Context, digest object.Digest) (object.Input, error) {
	return object.Input{}, fault.New(fault.NotFound, "unknown_object", "there is no object %s", digest.Ref())
}

func (n emptyStore) Read(ctx context.Context, digests []object.Digest, _ func(object.Digest, []byte) error) error {
	_, err := n.Object(ctx, digests[0])
	return err
}
