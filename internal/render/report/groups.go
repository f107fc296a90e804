package report

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/ncdserver/ncdserver/internal/analysis/groups"
)

// A page shows at most so many pairs, groups and names in a group. More would make a browser slow, and go unread.
const shownPairs, shownGroups, shownNames = 2000, 500, 100

// shownGroup is the start of a group.
type shownGroup struct {
	groups.Group
	Size, More int
}

// GroupsHTML writes the closest pairs, and then the largest groups.
func GroupsHTML(w io.Writer, r *groups.Result) error {
	shown := make([]shownGroup, min(len(r.Groups), shownGroups))
	for i, group := range r.Groups[:len(shown)] {
		size := len(group.Names)
		group.Names = group.Names[:min(size, shownNames)]
		shown[i] = shownGroup{group, size, size - len(group.Names)}
	}
	return templates().ExecuteTemplate(w, "groups.html", map[string]any{
		"Result": r, "Summary": GroupsSummary(r), "Pairs": r.Pairs[:min(len(r.Pairs), shownPairs)], "Groups": shown,
	})
}

// GroupsSummary says in two sentences what was found, and how.
func GroupsSummary(r *groups.Result) string {
	count := func(n int64, noun string) string {
		return humanize.Comma(n) + " " + english.PluralWord(int(n), noun, "")
	}
	method := "Every pair was measured."
	if !r.Exhaustive {
		method = fmt.Sprintf("An index chose %s to measure, and can miss some.", count(r.PairsMeasured, "pair"))
	}
	items := count(int64(r.Items), "item")
	if r.PairsFound == 0 {
		return fmt.Sprintf("No pair within %g among %s. %s", r.Threshold, items, method)
	}
	var members int64
	for _, group := range r.Groups {
		members += int64(len(group.Names))
	}
	return fmt.Sprintf("%s within %g, joining %s of the %s in %s. %s", count(r.PairsFound, "pair"), r.Threshold,
		humanize.Comma(members), items, count(int64(len(r.Groups)), "group"), method)
}
