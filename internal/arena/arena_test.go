package arena

import (
	"bytes"
	"slices"
	"sync"
	"testing"
)

func TestWhatIsMadeBesideDataSharesItsArena(t *testing.T) {
	first, second := Borrow(), Borrow()
	defer first.Return()
	defer second.Return()
	for _, a := range []*Arena{first, second, nil} {
		data := Make[byte](a, 100)
		if Of(data) != a || Of(data[99:]) != a || Of(Make[byte](Of(data), 1)) != a || Of(bytes.Clone(data)) != nil {
			t.Errorf("arena %p is not found from its data", a)
		}
	}
}

func TestAFullArenaLeavesTheRestToTheHeap(t *testing.T) {
	a := Borrow()
	defer a.Return()
	most, tooMuch, last := Make[byte](a, arenaBytes-64), Make[byte](a, 65), Make[byte](a, 64)
	if Of(most) != a || Of(tooMuch) != nil || Of(last[63:]) != a || Of(last[64:]) != nil || len(tooMuch) != 65 {
		t.Error("the slices are not where they fit")
	}
}

func TestNoRequestSeesAnothersBytes(t *testing.T) {
	var requests sync.WaitGroup
	for request := range uint32(3 * count) {
		requests.Go(func() {
			for round := range 50 {
				a, made := Borrow(), make([][]uint32, 4)
				var tasks sync.WaitGroup
				mark := func(task int) []uint32 {
					return slices.Repeat([]uint32{request<<8 + uint32(task+1)}, 7*round+1)
				}
				for task := range made {
					tasks.Go(func() {
						made[task] = Make[uint32](a, 7*round+1)
						if slices.Max(made[task]) != 0 || cap(made[task]) != len(made[task]) {
							t.Error("a new slice is not zeros, or reaches past its end")
						}
						copy(made[task], mark(task))
					})
				}
				tasks.Wait()
				for task, words := range made {
					if !slices.Equal(words, mark(task)) {
						t.Error("two slices overlap")
					}
				}
				a.Return()
			}
		})
	}
	requests.Wait()
}
