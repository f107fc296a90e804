package overlap

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestAPassageOfTextIsTheWholeWordsThatWereCopied(t *testing.T) {
	words, random := strings.Fields(string(testkit.Text(1, 60_000))), rand.New(rand.NewPCG(1, 2))
	for range 100 {
		at := random.IntN(len(words) - 40)
		quotation := "Start " + strings.Join(words[at:at+40], " ") + " end"
		// The texts also agree in the ends of the words around it, and in a full stop.
		x := string(testkit.Text(2, 500)) + " walking. " + quotation + " coast " + string(testkit.Text(3, 500))
		y := string(testkit.Text(4, 900)) + " sleeping. " + quotation + " coal " + string(testkit.Text(5, 900))
		r := pair{x: []byte(x), y: []byte(y)}.find(t)
		if len(r.Passages) != 1 {
			t.Fatalf("got %+v", r.Passages)
		}
		p := r.Passages[0]
		if got := x[p.XStart:p.XEnd]; got != quotation+" " || got != y[p.YStart:p.YEnd] {
			t.Fatalf("got %q, want %q", got, quotation)
		}
	}
}
