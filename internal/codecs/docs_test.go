package codecs

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// reaches lists each run of levels that have one reach, or only the first and the last where there are many.
func reaches(family codec.Family) string {
	if family.Reach == nil {
		return "unlimited"
	}
	var runs []string
	for first, last := 1, 1; last <= family.Levels; last++ {
		if last < family.Levels && family.Reach(last+1) == family.Reach(last) {
			continue
		}
		levels := fmt.Sprintf("%d–%d: ", first, last)
		if first == last {
			levels = fmt.Sprint(first, ": ")
		} else if last-first+1 == family.Levels {
			levels = ""
		}
		runs, first = append(runs, levels+message.NewPrinter(language.English).Sprint(family.Reach(last))), last+1
	}
	if len(runs) > 4 {
		return runs[0] + " … " + runs[len(runs)-1]
	}
	return strings.Join(runs, "; ")
}

func TestTheDocsListEveryCodecAsItIs(t *testing.T) {
	var want []string
	for _, family := range families {
		levels := "none"
		if family.Levels > 0 {
			levels = fmt.Sprint("1–", family.Levels)
		}
		want = append(want,
			fmt.Sprintf("| `%s` | %s | %s | %d |", family.Name, levels, reaches(family), family.OverheadBytes))
	}
	page, err := os.ReadFile("../../docs/codecs.md")
	must(t, err)
	got := regexp.MustCompile("(?m)^\\| `\\w+` \\|[^|]+\\|[^|]+\\| \\d+ \\|").FindAllString(string(page), -1)
	if !slices.Equal(got, want) {
		t.Errorf("the rows of the table in docs/codecs.md must start:\n%s", strings.Join(want, "\n"))
	}
}
