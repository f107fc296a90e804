package library

import (
	"bytes"
	stdbzip2 "compress/bzip2"
	stdgzip "compress/gzip"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/s2"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// decoders come from another project than the encoder, but for S2, which has no other.
var decoders = []struct {
	family codec.Family
	// levels has one level for each of the library's encoders.
	levels []int
	decode func(t *testing.T, stream []byte) ([]byte, error)
}{
	{Gzip, []int{1, 2, 3, 4, 5, 6, 7, 8, 9}, func(_ *testing.T, stream []byte) ([]byte, error) {
		reader, err := stdgzip.NewReader(bytes.NewReader(stream))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(reader)
	}},
	{Zstd, []int{1, 3, 7, 19}, func(t *testing.T, stream []byte) ([]byte, error) {
		zstd := exec.CommandContext(t.Context(), testkit.Tool(t, "zstd"), "--decompress", "--stdout")
		zstd.Stdin = bytes.NewReader(stream)
		return zstd.Output()
	}},
	{S2, []int{1, 2, 3}, func(_ *testing.T, stream []byte) ([]byte, error) {
		return io.ReadAll(s2.NewReader(bytes.NewReader(stream)))
	}},
	{Bzip2, []int{1, 9}, func(_ *testing.T, stream []byte) ([]byte, error) {
		return io.ReadAll(stdbzip2.NewReader(bytes.NewReader(stream)))
	}},
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// compress writes data in one call to an encoder that has never been used.
func compress(t *testing.T, c codec.Codec, data []byte) []byte {
	var stream bytes.Buffer
	fresh, err := c.(*adapter).open()
	must(t, err)
	fresh.Reset(&stream)
	_, err = fresh.Write(data)
	must(t, err)
	must(t, fresh.Close())
	return stream.Bytes()
}

// conditional returns C(x), C(y) and C(xy).
func conditional(t *testing.T, c codec.Codec, x, y []byte) codec.Sizes {
	first, err := c.Analyze(t.Context(), x)
	must(t, err)
	second, err := c.Analyze(t.Context(), y)
	must(t, err)
	xy, err := codec.Joint(t.Context(), c, first, second)
	must(t, err)
	return codec.Sizes{X: first.Size(), Y: second.Size(), XY: xy}
}

func TestSizesAreTheLengthsOfStreamsThatDecode(t *testing.T) {
	text := testkit.Text(1, 3*pieceBytes)
	pairs := [][2][]byte{
		{nil, nil},
		{[]byte("a"), testkit.Noise(1, 500)},
		{text[:pieceBytes], testkit.DNA(1, 3000)},
		{text[:pieceBytes-100], text[pieceBytes/2:]},
	}
	for _, d := range decoders {
		t.Run(d.family.Name, func(t *testing.T) {
			for _, level := range d.levels {
				c := d.family.New(level)
				for i, pair := range pairs {
					both := slices.Concat(pair[0], pair[1])
					stream := compress(t, c, both)
					if size := conditional(t, c, pair[0], pair[1]).XY; size != float64(len(stream)) {
						t.Errorf("level %d, pair %d: size %v, but the stream has %d bytes", level, i, size, len(stream))
					}
					if decoded, err := d.decode(t, stream); err != nil || !bytes.Equal(decoded, both) {
						t.Errorf("level %d, pair %d: %d bytes decode to %d: %v", level, i, len(both), len(decoded), err)
					}
				}
			}
		})
	}
}

func TestVersionsAreThoseOfGoMod(t *testing.T) {
	goMod, err := os.ReadFile("../../../go.mod")
	must(t, err)
	for _, version := range []string{klauspostVersion, dsnetVersion} {
		if !strings.Contains(strings.ReplaceAll(string(goMod), "\n", " "), "github.com/"+version+" ") {
			t.Errorf("go.mod does not require %s; put its version in families.go", version)
		}
	}
}

func TestReachIsWhereANearCopyOfDNAGoesOutOfSight(t *testing.T) {
	for _, d := range decoders[1:3] {
		for _, level := range d.levels {
			c, reach := d.family.New(level), int(d.family.Reach(level))
			distance := func(x []byte) float64 {
				sizes := conditional(t, c, x, testkit.Edited(2, x, 1000))
				return (sizes.XY - sizes.X) / sizes.Y
			}
			text, dna, beyond := distance(testkit.Text(1, reach/2)), distance(testkit.DNA(1, reach/2)),
				distance(testkit.DNA(1, reach))
			if beyond < 0.4 {
				beyond = distance(testkit.DNA(1, 2*reach))
			}
			if max(text, dna) > 0.2 || beyond < 0.4 {
				t.Errorf("%s:%d puts near-copies at %.2f (text) and %.2f (DNA) at its reach, "+
					"and DNA at %.2f at four times that",
					d.family.Name, level, text, dna, beyond)
			}
		}
	}
}
