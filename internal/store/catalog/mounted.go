package catalog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/store/mount"
)

const copyBufferBytes = 128 << 10

var errFileChanged = fault.New(fault.Conflict, "file_changed",
	"a mounted file changed while this request was using it; send this again")

// mounted remembers the digests of a folder's files, and hashes a file again only when its stamp has changed.
type mounted struct {
	folder    *mount.Folder
	checkSize func(name string, bytes int64) error
	// scanning lets one request hash a changed folder for all who want it.
	scanning *semaphore.Weighted

	mutex    sync.Mutex
	byName   map[string]hashedFile
	byDigest map[object.Digest]string
}

type hashedFile struct {
	mount.File
	digest object.Digest
	// settled says that no change can have gone unnoticed for as long as the stamp is the same.
	settled bool
}

func (f hashedFile) input() object.Input {
	return object.Input{Name: f.Name, Label: f.Label, Digest: f.digest, Size: f.Size, Mounted: true}
}

func newMounted(folder *mount.Folder, checkSize func(name string, bytes int64) error) *mounted {
	return &mounted{
		folder: folder, checkSize: checkSize, scanning: semaphore.NewWeighted(1),
		byName: map[string]hashedFile{}, byDigest: map[object.Digest]string{},
	}
}

func (m *mounted) Revision(ctx context.Context, corpus string) (string, error) {
	revision, _, err := m.Members(ctx, corpus, func(int64) error { return nil })
	return revision, err
}

func (m *mounted) Members(
	ctx context.Context, _ string, reserve func(bytes int64) error,
) (revision string, members []object.Input, err error) {
	if err := m.scanning.Acquire(ctx, 1); err != nil {
		return "", nil, err
	}
	defer m.scanning.Release(1)
	view, err := m.folder.Open()
	if err != nil {
		return "", nil, err
	}
	defer view.Close()
	files, err := view.List()
	if err != nil {
		return "", nil, err
	}
	listBytes := int64(len(files)) * object.InputBytes
	for _, file := range files {
		listBytes += int64(len(file.Name))
	}
	if err := reserve(listBytes); err != nil {
		return "", nil, err
	}
	sum, buffer := sha256.New(), make([]byte, copyBufferBytes)
	members = make([]object.Input, len(files))
	for i, file := range files {
		if err := ctx.Err(); err != nil {
			return "", nil, err
		}
		if members[i], err = m.identify(view, file, buffer); err != nil {
			return "", nil, err
		}
		sum.Write(members[i].Digest[:])
		_, _ = io.WriteString(sum, file.Name+"\x00") // a hash takes everything
	}
	m.keepOnly(members)
	return hex.EncodeToString(sum.Sum(nil)), members, nil
}

func (m *mounted) Member(_ context.Context, _, name string) (object.Input, error) {
	view, err := m.folder.Open()
	if err != nil {
		return object.Input{}, err
	}
	defer view.Close()
	file, err := view.Stat(name)
	if err != nil {
		return object.Input{}, err
	}
	return m.identify(view, file, nil)
}

// identify finds a file's digest, and notes where to read it. The buffer may be nil.
func (m *mounted) identify(view *mount.View, file mount.File, buffer []byte) (object.Input, error) {
	m.mutex.Lock()
	known := m.byName[file.Name]
	m.mutex.Unlock()
	if known.File != file || !known.settled {
		if err := m.checkSize(file.Name, file.Size); err != nil {
			return object.Input{}, err
		}
		known = hashedFile{File: file, settled: file.Settled()}
		sum := sha256.New()
		if err := view.Copy(sum, file, buffer); err != nil {
			return object.Input{}, err
		}
		sum.Sum(known.digest[:0])
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if old := m.byName[file.Name].digest; old != known.digest && m.byDigest[old] == file.Name {
		delete(m.byDigest, old)
	}
	m.byName[file.Name], m.byDigest[known.digest] = known, file.Name
	return known.input(), nil
}

// keepOnly forgets the files that are no longer among the members, which are in name order.
func (m *mounted) keepOnly(members []object.Input) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.byName) == len(members) {
		return
	}
	maps.DeleteFunc(m.byName, func(name string, _ hashedFile) bool {
		_, found := slices.BinarySearchFunc(members, name, func(member object.Input, name string) int {
			return strings.Compare(member.Name, name)
		})
		return !found
	})
	maps.DeleteFunc(m.byDigest, func(digest object.Digest, name string) bool { return m.byName[name].digest != digest })
}

// read hands over those objects that the folder still has, and returns the digests of the others.
func (m *mounted) read(
	ctx context.Context, digests []object.Digest, take func(object.Digest, []byte) error,
) (missing []object.Digest, err error) {
	var found []hashedFile
	m.mutex.Lock()
	for _, digest := range digests {
		if name, ok := m.byDigest[digest]; ok {
			found = append(found, m.byName[name])
		} else {
			missing = append(missing, digest)
		}
	}
	m.mutex.Unlock()
	if len(found) == 0 {
		return digests, nil
	}
	view, err := m.folder.Open()
	if err != nil {
		return digests, nil //nolint:nilerr // the database may hold them for a job
	}
	defer view.Close()
	for _, file := range found {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		data, unchanged := readUnchanged(view, file)
		if !unchanged {
			missing = append(missing, file.digest)
		} else if err := take(file.digest, data); err != nil {
			return nil, err
		}
	}
	return missing, nil
}

// readUnchanged returns a file's content, if that still has its digest.
func readUnchanged(view *mount.View, file hashedFile) (data []byte, unchanged bool) {
	data = make([]byte, file.Size)
	stamp, err := view.Read(file.File, data)
	if err != nil {
		return nil, false
	}
	return data, file.settled && stamp == file.Stamp || object.Sum(data) == file.digest
}

// list returns the members without their digests.
func (m *mounted) list() ([]object.Input, error) {
	view, err := m.folder.Open()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	files, err := view.List()
	members := make([]object.Input, len(files))
	for i, file := range files {
		members[i] = hashedFile{File: file}.input()
	}
	return members, err
}

func (m *mounted) Page(_ context.Context, _ string, selection store.Selection) ([]object.Input, error) {
	members, err := m.list()
	return selection.Filter(members), err
}

func (m *mounted) Corpus(_ context.Context, name string, maxLabels int) (api.Corpus, error) {
	members, err := m.list()
	corpus := api.Corpus{Name: name, Mounted: true, Objects: int64(len(members)), Labels: map[string]int64{}}
	for _, member := range members {
		corpus.Bytes += member.Size
		corpus.Labels[member.Label]++
	}
	delete(corpus.Labels, "")
	labels := slices.Sorted(maps.Keys(corpus.Labels))
	slices.SortStableFunc(labels, func(a, b string) int { return cmp.Compare(corpus.Labels[b], corpus.Labels[a]) })
	for _, rare := range labels[min(len(labels), maxLabels):] {
		delete(corpus.Labels, rare)
	}
	return corpus, err
}
