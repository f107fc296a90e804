package ncd_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/ncd"
)

func TestTheThreeFunctionsAgreeAndChangeNoArgument(t *testing.T) {
	items := make([]ncd.Item, 5)
	for i := range items {
		items[i].Data = append(testkit.Edited(i, testkit.Text(i%2, 3000), 40), "\r\n"...)
	}
	before := bytes.Clone(items[0].Data)
	for _, codec := range []string{"mix", "zlib:6"} {
		matrix, err := ncd.Matrix(t.Context(), items[:1], ncd.Against(items[1:]), ncd.Codec(codec), ncd.Workers(1))
		if err != nil {
			t.Fatal(err)
		}
		nearest, err := ncd.Nearest(t.Context(), items[:1], items[1:], ncd.Codec(codec), ncd.K(1))
		if err != nil {
			t.Fatal(err)
		}
		if got := nearest.Results[0].Neighbors; len(got) != 1 || got[0].NCD != slices.Min(matrix.Distances[0]) {
			t.Errorf("%s: the nearest is %v, of %v", codec, got, matrix.Distances[0])
		}
		for i, want := range matrix.Distances[0] {
			pair, err := ncd.Distance(t.Context(), items[0].Data, items[1+i].Data, ncd.Codec(codec))
			if err != nil || pair.NCD != want {
				t.Errorf("%s: %+v, %v; the matrix has %v", codec, pair, err, want)
			}
		}
	}
	if !bytes.Equal(before, items[0].Data) {
		t.Error("an input was changed")
	}
}

func TestRefusalsAndCancellation(t *testing.T) {
	text := testkit.Text(1, 100_000)
	for code, option := range map[string]ncd.Option{
		"memory_limit": ncd.MaxMemory(1000), "object_too_large": ncd.MaxObjectSize(1000), "unknown_option": ncd.K(1),
	} {
		_, err := ncd.Distance(t.Context(), text, nil, option)
		refusal, ok := errors.AsType[*ncd.Error](err)
		if !ok || refusal.Code != code || strings.Contains(refusal.Detail, "--") {
			t.Errorf("want %s and no flag, got %v", code, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ncd.Distance(ctx, text, text); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAnotherModuleGetsADistance(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	// The other module needs what ours does, all of which is already downloaded.
	const ours = "github.com/ncdserver/ncdserver"
	folder := t.TempDir()
	for name, source := range map[string]string{
		"go.mod": "../go.mod", "go.sum": "../go.sum", "main.go": "testdata/user.go",
	} {
		text, err := os.ReadFile(source)
		if err != nil {
			t.Fatal(err)
		}
		if name == "go.mod" {
			text = bytes.Replace(text, []byte("module "+ours), []byte("module example.org/user"), 1)
			text = fmt.Appendf(text, "\nrequire %[1]s v0.0.0\n\nreplace %[1]s => %[2]q\n", ours, root)
		}
		if err := os.WriteFile(filepath.Join(folder, name), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var log bytes.Buffer
	command := exec.CommandContext(t.Context(), "go", "run", ".")
	command.Dir, command.Stderr = folder, &log
	if output, err := command.Output(); err != nil || string(output) != "0 true <nil>" {
		t.Errorf("%q, %v\n%s", output, err, &log)
	}
}
