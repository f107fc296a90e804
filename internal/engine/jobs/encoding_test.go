package jobs

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestRowsComeBackToTheBit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rows := [][]float64{{}, {0, 0}, {math.Copysign(0, -1), math.Inf(1), math.NaN()}}
	for zeroBits := range 64 {
		row := make([]float64, random.IntN(9))
		for i := range row {
			row[i] = math.Float64frombits(random.Uint64() << zeroBits)
		}
		rows = append(rows, row)
	}
	var short []byte
	for _, row := range rows {
		short = appendRow(short, row)
	}
	var whole bytes.Buffer
	testkit.Must(t, writeRows(&whole, rows))
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	sameRow := func(a, b []float64) bool { return a != nil && slices.EqualFunc(a, b, sameBits) }
	for _, encoded := range [][]byte{short, whole.Bytes()} {
		if got, err := decodeRows(encoded); err != nil || !slices.EqualFunc(got, rows, sameRow) {
			t.Errorf("got %v: %v", got, err)
		}
		for end := range encoded {
			if got, err := decodeRows(encoded[:end]); err == nil && !slices.EqualFunc(got, rows[:len(got)], sameRow) {
				t.Fatalf("the first %d bytes gave %v", end, got)
			}
		}
	}
	if encoded := appendRow(nil, []float64{1, 3000, 8191}); len(encoded) != 8+3*3 {
		t.Errorf("three whole sizes take %d bytes", len(encoded))
	}
}

func TestATaskComesBackWholeOrNotAtAll(t *testing.T) {
	large := object.New("large", "", testkit.Noise(1, 2000))
	inputs := []object.Input{object.New("\xff\n", "é\x00", []byte("a\nb")), object.New("", "", nil), large}
	task := plan.Task{Kind: "matrix", Inputs: map[role.Role][]object.Input{role.Items: inputs, role.Given: inputs[:1]}}
	ticket := pool.New(pool.Config{Workers: 1, MemoryBytes: 1 << 20}).Ticket()
	defer ticket.Close()
	document, err := encodeTask(t.Context(), ticket, task)
	testkit.Must(t, err)
	inputs[2].Data = nil // it is stored as an object
	got, err := decodeTask(document.Data)
	if err != nil || !reflect.DeepEqual(got.Inputs, task.Inputs) {
		t.Errorf("got %+v: %v", got.Inputs, err)
	}
	for end := range document.Data {
		if _, err := decodeTask(document.Data[:end]); err == nil {
			t.Fatalf("the first %d of %d bytes were taken for a task", end, document.Size)
		}
	}
}
