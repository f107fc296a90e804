package codecs

import (
	"bufio"
	"fmt"
	"os/exec"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// pythonModules names the C library whose sizes a codec must equal.
var pythonModules = map[string]string{"zlib": "zlib", "bzlib": "bz2"}

// startOracle keeps one Python running, since starting it takes far longer than a fuzzer's turn.
func startOracle(f *testing.F) func(t *testing.T, module string, level int, data []byte) float64 {
	python := exec.Command(testkit.Python(f, "zlib", "bz2"), "-c", `
import bz2, sys, zlib
for line in sys.stdin.buffer:
    module, level, length = line.decode().split()
    print(len(sys.modules[module].compress(sys.stdin.buffer.read(int(length)), int(level))), flush=True)`)
	questions, err := python.StdinPipe()
	must(f, err)
	printed, err := python.StdoutPipe()
	must(f, err)
	must(f, python.Start())
	f.Cleanup(func() {
		questions.Close()
		must(f, python.Wait())
	})
	answers := bufio.NewReader(printed)
	return func(t *testing.T, module string, level int, data []byte) (size float64) {
		_, err := fmt.Fprintf(questions, "%s %d %d\n%s", module, level, len(data), data)
		must(t, err)
		_, err = fmt.Fscanln(answers, &size)
		must(t, err)
		return size
	}
}

// medley has a stretch for each path through a model, and is longer than a window and the smallest block.
func medley() []byte {
	text := testkit.Text(5, 30_000)
	return slices.Concat(text, testkit.Noise(5, 6000), make([]byte, 3000), testkit.DNA(5, 6000),
		fmt.Appendf(nil, "%x", testkit.Noise(6, 5000)), testkit.Edited(5, text[:6000], 50))
}

// FuzzCodecs tries the codecs that reuse work, which are our own. Padding takes short inputs past a window or a block.
func FuzzCodecs(f *testing.F) {
	var own [][]Entry
	for _, family := range families {
		levels := slices.DeleteFunc(slices.Clone(All()), func(e Entry) bool { return e.Family.Name != family.Name })
		if _, reuses := levels[0].Codec.(codec.Sweeper); reuses {
			number := uint8(len(own))
			own = append(own, levels)
			f.Add([]byte("drdobbs"), []byte("drdobbs"), number, uint8(8), uint8(0), uint16(0), uint16(0))
			f.Add([]byte{}, []byte("aaaab"), number, uint8(3), uint8(60), uint16(0), uint16(0))
			f.Add([]byte("xabbb"), []byte("bcabcab"), number, uint8(5), uint8(40), uint16(500), uint16(700))
			f.Add([]byte("GATTACA"), []byte("TACAGAT"), number, uint8(0), uint8(0), uint16(60_000), uint16(40_000))
			f.Add([]byte("the end"), []byte("of the end"), number, uint8(8), uint8(0), uint16(32_499), uint16(32_768))
		}
	}
	padding, cSize := slices.Concat(medley(), testkit.Text(7, 40_000)), startOracle(f)
	f.Fuzz(func(t *testing.T, x, y []byte, family, level, repeats uint8, xPadding, yPadding uint16) {
		levels := own[int(family)%len(own)]
		e := levels[int(level)%len(levels)]
		x = slices.Concat(x, padding[:xPadding], slices.Repeat(x, int(repeats)))
		y = slices.Concat(slices.Repeat(y, int(repeats)), padding[xPadding/2:][:yPadding], y)

		objects, shorter := analyze(t, e.Codec, x, y), min(len(x), len(y))
		checkRow(t, e.Codec, objects[0], objects)
		checkSweep(t, e.Codec, x, y, shorter/2, shorter*3/4, shorter)
		checkSweep(t, e.Codec, x, x, len(x)/2, len(x))
		if module, exact := pythonModules[e.Family.Name]; exact {
			size := func(parts ...[]byte) float64 { return cSize(t, module, e.Level, slices.Concat(parts...)) }
			got, want := alone(t, e.Codec, x, y), (codec.Sizes{X: size(x), Y: size(y), XY: size(x, y), YX: size(y, x)})
			if got != want {
				t.Errorf("%s gives %v, and the C library %v", e.Name, got, want)
			}
		}
	})
}
