package ingest

import (
	"archive/tar"
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// readFolders makes one item of each subfolder: a tar file of its files, which preparation joins in name order. Which
// folders those are shows only once all the names are known, so the files are held until then.
func (r *Reader) readFolders(ctx context.Context, files []File) error {
	const headerBytes = 2 << 10
	var found []Item
	var heldBytes int64
	take := r.take
	r.take = func(item Item) error {
		found = append(found, item)
		heldBytes += 2 * int64(len(item.Data)+headerBytes)
		return r.need("folders", heldBytes)
	}
	if err := r.readEach(ctx, files); err != nil {
		return err
	}
	slices.SortStableFunc(found, func(a, b Item) int { return strings.Compare(a.Name, b.Name) })
	root, folders := rootOf(found), 0
	for len(found) > 0 {
		item, count := found[0], 1
		if subfolder := subfolderOf(item.Name, root); subfolder != "" {
			for count < len(found) && strings.HasPrefix(found[count].Name, subfolder) {
				count++
			}
			name := path.Clean(subfolder)
			item = Item{Name: name, Label: r.Options.label(name), File: item.File, fileName: item.fileName}
			var err error
			if item.Data, err = r.pack(subfolder, found[:count]); err != nil {
				return fault.In(name, err)
			}
			folders++
		}
		if err := take(item); err != nil {
			return err
		}
		found = found[count:]
	}
	if folders > 0 && !r.several {
		r.Report.noteSplit(files[0].Name, "folders", folders)
	} else if folders > 0 {
		r.Report.noteSplit(path.Clean(root), "folders", folders)
	}
	return nil
}

// rootOf returns the first folder from the top that has several subfolders, with its slash, or else the top.
func rootOf(sorted []Item) (root string) {
	const maxLevels = 32
	for range maxLevels {
		only := ""
		for _, item := range sorted {
			subfolder := subfolderOf(item.Name, root)
			if subfolder != "" && only != "" && subfolder != only {
				return root
			}
			if subfolder != "" {
				only = subfolder
			}
		}
		if only == "" {
			return ""
		}
		root = only
	}
	return ""
}

// subfolderOf returns the folder just below root that holds a file, with its slash, or nothing.
func subfolderOf(name, root string) string {
	inside, found := strings.CutPrefix(name, root)
	if end := strings.IndexByte(inside, '/'); found && end >= 0 {
		return name[:len(root)+end+1]
	}
	return ""
}

func (r *Reader) pack(folder string, files []Item) ([]byte, error) {
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for _, file := range files {
		header := &tar.Header{Name: strings.TrimPrefix(file.Name, folder), Mode: 0o644, Size: int64(len(file.Data))}
		if err := archive.WriteHeader(header); err != nil {
			return nil, fault.New(fault.Unprocessable, "bad_name",
				"%.200q cannot name a file in a folder; rename it", file.Name)
		}
		_, _ = archive.Write(file.Data) // memory takes all that the header has promised
	}
	_ = archive.Close()
	return packed.Bytes(), r.checkSize(int64(packed.Len()))
}
