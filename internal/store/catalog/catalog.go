// Package catalog puts stored and mounted corpora behind one interface. Members of either kind are known by their
// digests, and their content is read only when it is needed.
package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/store/mount"
)

// source is where some corpora are.
type source interface {
	Revision(ctx context.Context, corpus string) (string, error)
	Members(ctx context.Context, corpus string, reserve func(bytes int64) error) (string, []object.Input, error)
	Member(ctx context.Context, corpus, name string) (object.Input, error)
	Page(ctx context.Context, corpus string, selection store.Selection) ([]object.Input, error)
	Corpus(ctx context.Context, corpus string, maxLabels int) (api.Corpus, error)
}

// Catalog is all that a server can refer to. A mounted corpus hides a stored one of the same name. It is safe for
// concurrent use.
type Catalog struct {
	store  *store.Store
	mounts map[string]*mounted
}

// New returns the catalog of a store and some folders. checkSize refuses a mounted file that is too large to read.
func New(stored *store.Store, folders mount.Folders, checkSize func(name string, bytes int64) error) *Catalog {
	c := &Catalog{store: stored, mounts: map[string]*mounted{}}
	for name, folder := range folders {
		c.mounts[name] = newMounted(folder, checkSize)
	}
	return c
}

// IsMounted reports whether a corpus is a folder, which the server never changes.
func (c *Catalog) IsMounted(corpus string) bool { return c.mounts[corpus] != nil }

func (c *Catalog) sourceOf(corpus string) source {
	if c.IsMounted(corpus) {
		return c.mounts[corpus]
	}
	return c.store
}

// Revision differs for different contents of a corpus. It costs one query, or one stat of each mounted file.
func (c *Catalog) Revision(ctx context.Context, corpus string) (string, error) {
	return c.sourceOf(corpus).Revision(ctx, corpus)
}

// Members returns one snapshot of a corpus, in name order. reserve is told of their memory.
func (c *Catalog) Members(
	ctx context.Context, corpus string, reserve func(bytes int64) error,
) (revision string, members []object.Input, err error) {
	return c.sourceOf(corpus).Members(ctx, corpus, reserve)
}

// Member finds one member of a corpus.
func (c *Catalog) Member(ctx context.Context, corpus, name string) (object.Input, error) {
	return c.sourceOf(corpus).Member(ctx, corpus, name)
}

// Page lists some members of a corpus. Mounted files are not read for this, so they have no digests.
func (c *Catalog) Page(ctx context.Context, corpus string, selection store.Selection) ([]object.Input, error) {
	return c.sourceOf(corpus).Page(ctx, corpus, selection)
}

// Corpus describes a corpus, with up to maxLabels of its commonest labels.
func (c *Catalog) Corpus(ctx context.Context, corpus string, maxLabels int) (api.Corpus, error) {
	return c.sourceOf(corpus).Corpus(ctx, corpus, maxLabels)
}

// Corpora returns up to limit of those after a name, in name order and without their labels.
func (c *Catalog) Corpora(ctx context.Context, after string, limit int) ([]api.Corpus, error) {
	corpora, err := c.store.Corpora(ctx, after, limit+len(c.mounts))
	if err != nil {
		return nil, err
	}
	corpora = slices.DeleteFunc(corpora, func(stored api.Corpus) bool { return c.IsMounted(stored.Name) })
	for name, folder := range c.mounts {
		if name > after {
			// An unreadable folder must not hide the others. Whoever asks for it by name is told why it is empty.
			described, _ := folder.Corpus(ctx, name, 0)
			described.Labels = nil
			corpora = append(corpora, described)
		}
	}
	slices.SortFunc(corpora, func(a, b api.Corpus) int { return strings.Compare(a.Name, b.Name) })
	return corpora[:min(len(corpora), limit)], nil
}

// Object finds a stored object by its digest.
func (c *Catalog) Object(ctx context.Context, digest object.Digest) (object.Input, error) {
	return c.store.Object(ctx, digest)
}

// Read hands over the content of each object, in any order. take must be quick.
func (c *Catalog) Read(ctx context.Context, digests []object.Digest, take func(object.Digest, []byte) error) error {
	for _, folder := range c.mounts {
		var err error
		if digests, err = folder.read(ctx, digests, take); err != nil {
			return err
		}
	}
	if len(digests) == 0 {
		return nil // and the database need not be there
	}
	return c.store.Read(ctx, digests, take)
}

// ReadMounted returns the content of a mounted member, without the help of the database.
func (c *Catalog) ReadMounted(ctx context.Context, digest object.Digest) ([]byte, error) {
	var content []byte
	for _, folder := range c.mounts {
		missing, err := folder.read(ctx, []object.Digest{digest}, func(_ object.Digest, data []byte) error {
			content = data
			return nil
		})
		if err != nil || len(missing) == 0 {
			return content, err
		}
	}
	return nil, errFileChanged
}
