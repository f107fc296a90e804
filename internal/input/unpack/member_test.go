package unpack_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/input/unpack"
	"github.com/ncdserver/ncdserver/internal/input/unpack/packtest"
)

// list returns "name=content" for each file, and "name: reason" for what is skipped.
func list(t *testing.T, archive []byte) (files []string, err error) {
	visit := func(member unpack.Member) error {
		if member.Skip != "" && !member.Folder {
			files = append(files, member.Name+": "+member.Skip)
		} else if !member.Folder && member.Size < 1<<20 {
			data, err := member.ReadAll()
			files = append(files, member.Name+"="+string(data))
			return err
		}
		return nil
	}
	if unpack.Sniff(archive) == unpack.Tar {
		err = unpack.EachInTar(t.Context(), func() (io.Reader, error) { return bytes.NewReader(archive), nil }, visit)
		return files, err
	}
	members, err := unpack.ZipMembers(t.Context(), bytes.NewReader(archive), int64(len(archive)), anyMemory)
	for i := 0; i < len(members) && err == nil; i++ {
		err = visit(members[i])
	}
	return files, err
}

func TestNamesAreCleanAndLitterIsSkipped(t *testing.T) {
	want := []string{
		"__MACOSX/a: desktop litter", "a=1", "b/.DS_Store: desktop litter", "b/café=2", "etc/passwd=3", "z=",
	}
	for _, format := range packtest.Archives {
		archive := packtest.Archive(format, "__MACOSX/a", "x", "./a", "1", "b/", "", "b/.DS_Store", "x",
			"b//cafe\u0301", "2", "../../etc/passwd", "3", "/z", "")
		if got, err := list(t, archive); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %q, %v", format, got, err)
		}
	}
	got, err := list(t, packtest.Archive(unpack.Zip, "z", "1", "old\\caf\x82", "2"))
	if err != nil || !slices.Equal(got, []string{"old/café=2", "z=1"}) {
		t.Errorf("from Windows: %q, %v", got, err)
	}
}

func TestLinksAreSkipped(t *testing.T) {
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	link := &tar.Header{Name: "link", Typeflag: tar.TypeSymlink, Linkname: "/etc/passwd"}
	if err := errors.Join(archive.WriteHeader(link), archive.Close()); err != nil {
		t.Fatal(err)
	}
	got, err := list(t, packed.Bytes())
	if err != nil || !slices.Equal(got, []string{"link: a link or a special file"}) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestACutArchiveIsNeverTakenForAWholeOne(t *testing.T) {
	for format, end := range map[unpack.Format]int{unpack.Zip: 0, unpack.Tar: 1024} {
		archive := packtest.Archive(format, "a", strings.Repeat("a", 512), "b", "second")
		for at := len(archive) - max(end, 1); unpack.Sniff(archive[:at]) != ""; at-- {
			_, err := list(t, archive[:at])
			packtest.WantFault(t, at, err, "cut off")
		}
	}
}

func TestAZipMemberThatCannotBeReadSaysWhy(t *testing.T) {
	for want, header := range map[string]zip.FileHeader{
		"encrypted":            {Name: "a", Flags: 1},
		"compression method 9": {Name: "a", Method: 9},
		"checksum":             {Name: "a", CRC32: 1, CompressedSize64: 4, UncompressedSize64: 4},
		"damaged":              {Name: "a", CompressedSize64: 4, UncompressedSize64: 2},
		"name_too_long":        {Name: strings.Repeat("a", unpack.MaxNameBytes+1)},
	} {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		content, _ := archive.CreateRaw(&header)
		_, _ = content.Write([]byte("text"))
		_ = archive.Close()
		_, err := list(t, packed.Bytes())
		packtest.WantFault(t, want, err, want)
	}
}

func TestAZipIndexIsReservedAsItIsRead(t *testing.T) {
	for _, nameBytes := range []int{0, 4000} {
		var files []string
		for i := range 2000 {
			files = append(files, strings.Repeat("n", nameBytes)+strconv.Itoa(i)+"/", "")
		}
		archive, reserved := packtest.Archive(unpack.Zip, files...), int64(0)
		taken := packtest.Allocated(func() {
			reserve := func(bytes int64) error {
				reserved += bytes
				return nil
			}
			_, _ = unpack.ZipMembers(t.Context(), bytes.NewReader(archive), int64(len(archive)), reserve)
		})
		if taken > uint64(reserved) {
			t.Errorf("names of %d bytes took %d, and %d were reserved", nameBytes, taken, reserved)
		}
	}
}
