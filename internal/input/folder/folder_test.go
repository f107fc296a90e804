package folder

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"
)

func TestAFolderGivesOnlyTheUsersFiles(t *testing.T) {
	root := fstest.MapFS{
		"a/one": {Data: []byte("1")}, "a.txt": {}, "a/Thumbs.db": {}, "__MACOSX/a/._one": {}, ".git/HEAD": {},
		"~$essay.docx": {}, "a/.env": {}, "pipe": {Mode: fs.ModeNamedPipe},
		"link": {Mode: fs.ModeSymlink, Data: []byte("a/one")}, "lost": {Mode: fs.ModeSymlink, Data: []byte("none")},
	}
	files, skipped, err := List(root, root.Stat)
	if want := []File{{"a.txt", 0}, {"a/one", 1}, {"link", 1}}; err != nil || !slices.Equal(files, want) {
		t.Errorf("files %v, %v", files, err)
	}
	want := []Skipped{
		{".git", Hidden}, {"__MACOSX", Litter}, {"a/.env", Hidden}, {"a/Thumbs.db", Litter},
		{"lost", Special}, {"pipe", Special}, {"~$essay.docx", LockFile},
	}
	if !slices.Equal(skipped, want) {
		t.Errorf("skipped %v", skipped)
	}
}

func TestWhatTheUserPickedMayBeHidden(t *testing.T) {
	for name, want := range map[string]string{
		".bashrc": "", ".config/app": "", "/home/me/.config/app": "", "../a": "",
		"work/.git/HEAD": Hidden, "work/.env": Hidden, ".DS_Store": Litter, "~$essay.docx": LockFile,
	} {
		if got := SkipReasonOfSent(name); got != want {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
}
