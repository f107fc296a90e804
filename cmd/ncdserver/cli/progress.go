package cli

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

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
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(p.title),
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
