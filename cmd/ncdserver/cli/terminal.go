package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// commandsTerminal reports whether a character would steer a terminal, or reorder what it shows.
func commandsTerminal(c rune) bool {
	return unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c)
}

// plain spells out the characters in users' text that a terminal would obey.
func plain(text string) string {
	var spelled strings.Builder
	for _, c := range text {
		if commandsTerminal(c) {
			spelled.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		} else {
			spelled.WriteRune(c)
		}
	}
	return spelled.String()
}

// withoutControls guards a terminal from a format that holds users' text as it is.
func withoutControls(terminal io.Writer) io.Writer {
	return transform.NewWriter(terminal, runes.Map(func(c rune) rune {
		if commandsTerminal(c) && c != '\n' && c != '\t' {
			return unicode.ReplacementChar
		}
		return c
	}))
}

// table lines up cells, which may hold users' text. Errors are left to the output, where they stick.
type table struct{ writer *tabwriter.Writer }

func newTable(w io.Writer, header ...any) table {
	t := table{tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)}
	if len(header) > 0 {
		t.row(header...)
	}
	return t
}

func (t table) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if number, ok := cell.(float64); ok {
			texts[i] = fourPlaces(number)
		} else {
			texts[i] = plain(fmt.Sprint(cell))
		}
	}
	fmt.Fprintln(t.writer, strings.TrimRight(strings.Join(texts, "\t"), "\t"))
}

func (t table) end() { _ = t.writer.Flush() }

func fourPlaces(number float64) string { return strconv.FormatFloat(number, 'f', 4, 64) }

// Work that is over sooner shows no bar.
const barDelay = 300 * time.Millisecond

// progress is a bar on standard error, where that is a terminal. It is safe for concurrent use.
type progress struct {
	mutex sync.Mutex
	title string
	from  time.Time
	off   bool
	bar   *progressbar.ProgressBar
}

func newProgress(title string) *progress {
	return &progress{title: title, from: time.Now().Add(barDelay), off: !term.IsTerminal(int(os.Stderr.Fd()))}
}

func (p *progress) show(done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.off || time.Now().Before(p.from) {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(p.title),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(done) // a bar that cannot be drawn is no loss
}

// clear takes the bar away for good.
func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.bar != nil && !p.off {
		_ = p.bar.Clear()
	}
	p.off = true
}
