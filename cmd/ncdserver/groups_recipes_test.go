package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestRecipeForCopiedEssays(t *testing.T) {
	prose := testkit.Text(1, 30_000)
	assignment := prose[:8000]
	essay := func(own ...[]byte) []byte {
		return slices.Concat(assignment[:6000], slices.Concat(own...), assignment[6000:])
	}
	s := newShell(t, map[string][]byte{
		"assignment.txt":    assignment,
		"essays/source.txt": essay(prose[10_000:12_000]),
		"essays/copier.txt": essay(prose[14_000:15_000], testkit.Edited(1, prose[10_000:11_200], 100)),
		"essays/honest.txt": essay(prose[16_000:18_000]),
		"essays/brief.txt":  essay(prose[20_000:20_500]),
	})
	s.run(recipe(t, "docs/groups.md", "Copied essays with a template"))
	page := s.run("cat copies.html")
	wantAll(t, page, "1 pair within", "source.txt", "copier.txt", "Identity")
}

func TestRecipeForDereplicatingGenomes(t *testing.T) {
	testkit.Tool(t, "jq")
	genome, reverse := testkit.DNA(1, 50_000), make([]byte, 48_000)
	nucleotide.ReverseComplement(reverse, testkit.Edited(1, genome[:48_000], 500))
	files := map[string][]byte{}
	for name, bases := range map[string][]byte{
		"complete": genome, "draft": reverse, "cousin": testkit.Edited(2, genome, 10),
		"stranger": testkit.DNA(2, 50_000),
	} {
		files["genomes/"+name+".fasta"] = fmt.Appendf(nil, ">%s\n%s\n", name, bases)
	}
	dropped := strings.Fields(newShell(t, files).run(recipe(t, "docs/groups.md", "Dereplicating genomes")))
	if len(dropped) != 1 || !strings.HasSuffix(dropped[0], "draft.fasta") {
		t.Error(dropped)
	}
}

func TestRecipeForFamiliesOfExecutables(t *testing.T) {
	code, err := os.ReadFile(program)
	must(t, err)
	// Real machine code, of which two programs link the same library.
	piece := func(i int) []byte { return code[(i+1)<<20:][:30_000] }
	library := slices.Concat(piece(0), piece(1), piece(2))
	s := newShell(t, map[string][]byte{
		"programs/first":  slices.Concat(library, piece(3)),
		"programs/second": slices.Concat(piece(4)[:10_000], testkit.Edited(1, library, 100)),
		"programs/other":  slices.Concat(piece(5), piece(6), piece(7)),
	})
	members := s.run(recipe(t, "docs/groups.md", "Families of executables"))
	wantAll(t, members, "first", "second")
	if strings.Contains(members, "other") {
		t.Error(members)
	}
}
