package testkit

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os/exec"
	"strconv"
	"testing"
)

const cSizesScript = `
import importlib, sys
compress, level = importlib.import_module(sys.argv[1]).compress, int(sys.argv[2])
read, sizes = sys.stdin.buffer.read, []
while header := read(8):
    sizes.append(len(compress(read(int.from_bytes(header, "big")), level)))
print(sizes)
`

// CSizes returns the length of each input as a C library compresses it. module is Python's "zlib" or "bz2".
func CSizes(t testing.TB, module string, level int, inputs [][]byte) []int {
	t.Helper()
	var framed, complaints bytes.Buffer
	for _, input := range inputs {
		framed.Write(binary.BigEndian.AppendUint64(nil, uint64(len(input))))
		framed.Write(input)
	}
	python := exec.CommandContext(t.Context(), Python(t, module), "-c", cSizesScript, module, strconv.Itoa(level))
	python.Stdin, python.Stderr = &framed, &complaints
	printed, err := python.Output()
	if err != nil {
		t.Fatalf("Python's %s: %v\n%s", module, err, &complaints)
	}
	var sizes []int
	if err := json.Unmarshal(printed, &sizes); err != nil || len(sizes) != len(inputs) {
		t.Fatalf("Python's %s gave %d sizes for %d inputs: %v", module, len(sizes), len(inputs), err)
	}
	return sizes
}
