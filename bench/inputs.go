package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

// kind makes so many bytes of one kind of data, the same each time.
type kind struct {
	name string
	make func(bytes int) []byte
}

var kinds = []kind{
	{"source code", sourceCode},
	{"executables", func(bytes int) []byte { return goFiles("pkg/tool", "", bytes) }},
	{"logs", logs},
	{"protein", protein},
	{"noise", func(bytes int) []byte { return testkit.Noise(1, bytes) }},
}

var goRoot = sync.OnceValue(func() string {
	return strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output())))
})

func sourceCode(bytes int) []byte { return goFiles("src", ".go", bytes) }

// goFiles joins files of the Go installation, which every machine that can run this has.
func goFiles(folder, suffix string, size int) (joined []byte) {
	check(filepath.WalkDir(filepath.Join(goRoot(), folder)+"/", func(path string, entry fs.DirEntry, err error) error {
		if len(joined) >= size {
			return fs.SkipAll
		}
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, suffix) {
			joined = append(joined, must(os.ReadFile(path))...)
		}
		return err
	}))
	// Past all that there is, the bytes repeat under another alphabet, so that they are no copy.
	for i := 0; len(joined) < size; i++ {
		joined = append(joined, joined[i]+1)
	}
	return joined[:size]
}

func logs(size int) (text []byte) {
	random := rand.New(rand.NewPCG(1, 1))
	popular := rand.NewZipf(random, 1.2, 1, 5000)
	for millisecond := 0; len(text) < size; millisecond += random.IntN(400) {
		client := popular.Uint64()
		text = fmt.Appendf(text, "%010d.%03d 192.0.2.%d %s /items/%d?page=%d %d %dms request=%016x\n",
			millisecond/1000, millisecond%1000, client%256,
			[]string{"GET", "GET", "GET", "POST"}[random.IntN(4)], popular.Uint64(), random.IntN(9),
			[]int{200, 200, 200, 304, 404}[random.IntN(5)],
			int(random.ExpFloat64()*30), random.Uint64())
	}
	return text[:size]
}

// protein is domains from a few hundred families, each a third mutated.
func protein(size int) (sequence []byte) {
	const residues, families, domain = "LLLLAAAGGGVVVEEESSSIIKKRRDDTTPPNNQQFFYMHCW", 300, 200
	random := rand.New(rand.NewPCG(2, 2))
	for len(sequence) < size {
		family := rand.New(rand.NewPCG(3, random.Uint64N(families)))
		for range domain {
			residue := residues[family.IntN(len(residues))]
			if random.IntN(3) == 0 {
				residue = residues[random.IntN(len(residues))]
			}
			sequence = append(sequence, residue)
		}
	}
	return sequence[:size]
}

// pieces cuts data into so many inputs.
func pieces(data []byte, count int) [][]byte {
	return slices.Collect(slices.Chunk(data, len(data)/count))[:count]
}

// tinyTexts returns lines of the Go sources' comments.
func tinyTexts(count int) (texts [][]byte) {
	for line := range bytes.Lines(sourceCode(min(2000*count, 60e6))) {
		comment, ok := bytes.CutPrefix(bytes.TrimSpace(line), []byte("// "))
		if ok && len(comment) > 50 && len(comment) < 200 && utf8.Valid(comment) {
			texts = append(texts, comment)
		}
	}
	for i := 0; len(texts) < count; i++ {
		texts = append(texts, fmt.Appendf(nil, "%s %d", texts[i], i%1000))
	}
	return texts[:count]
}

// table returns texts as a CSV file.
func table(texts [][]byte) []byte {
	var file bytes.Buffer
	writer := csv.NewWriter(&file)
	check(writer.Write([]string{"name", "label", "text"}))
	for i, text := range texts {
		check(writer.Write([]string{fmt.Sprint("t", i), fmt.Sprint(i * 8 / len(texts)), string(text)}))
	}
	writer.Flush()
	return file.Bytes()
}

// nearCopies returns data, and a copy with 0.1% of its bytes changed.
func nearCopies(data []byte) [][]byte { return [][]byte{data, testkit.Edited(1, data, 1000)} }

func readFolder(folder string) (files [][]byte) {
	for _, entry := range must(os.ReadDir(folder)) {
		if entry.Type().IsRegular() {
			files = append(files, must(os.ReadFile(filepath.Join(folder, entry.Name()))))
		}
	}
	return files
}

func (l *lab) writeFolder(files [][]byte) string {
	folder := l.newFolder()
	for i, data := range files {
		check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("%06d", i)), data, 0o600))
	}
	return folder
}
