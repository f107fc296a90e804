package answer

// MaxListed is how many split files, and how many skipped ones, an answer lists.
const MaxListed = 100

// Intake says what became of the files that were sent, where one was not simply one item.
type Intake struct {
	Split []Split `json:"split,omitempty"`
	// Skipped are the first of the SkippedCount files and rows that were left out.
	Skipped      []Skipped `json:"skipped,omitempty"`
	SkippedCount int       `json:"skipped_count,omitzero"`
}

// Split is a file that stood for the items in it.
type Split struct {
	File string `json:"file"`
	// Into is what the items were: rows, records, files or folders.
	Into  string `json:"into"`
	Items int    `json:"items"`
}

// Skipped is a file or a row that was left out.
type Skipped struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}
