package ppmz

import (
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestAPairsInputsAreReadOnce(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for _, o := range analyzeTexts(t, 2) {
		m := takeModel(o.(*object).parkedID)
		if m.position != len(o.Data()) {
			t.Errorf("the model has read %d of %d bytes", m.position, len(o.Data()))
		}
		release(m)
	}
}

func TestARowIsTheSameOnAParkedModelAndOnAFreshOne(t *testing.T) {
	objects := analyzeTexts(t, runtime.GOMAXPROCS(0)+3)
	for _, x := range slices.Backward(objects) {
		whole, err := compressor{}.Analyze(t.Context(), slices.Concat(x.Data(), objects[0].Data()))
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if got, err := codec.Joint(t.Context(), compressor{}, x, objects[0]); err != nil || got != whole.Size() {
				t.Errorf("got %v, %v, want %v", got, err, whole.Size())
			}
		}
	}
}

func analyzeTexts(t *testing.T, count int) (objects []codec.Object) {
	for part := range slices.Chunk(testkit.Text(1, 2000*count), 2000) {
		o, err := compressor{}.Analyze(t.Context(), part)
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, o)
	}
	return objects
}
