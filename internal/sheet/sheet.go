// Package sheet keeps users' text from becoming a formula when a CSV file is opened in a spreadsheet.
package sheet

import "strings"

// Text returns a cell for text, with an apostrophe before it if it could start a formula.
func Text(text string) string {
	if risky(text) {
		return "'" + text
	}
	return text
}

// Read undoes Text.
func Read(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && risky(text) {
		return text
	}
	return cell
}

// risky looks past apostrophes, so that Read can tell a user's own from ours, and past spaces, as spreadsheets do.
func risky(text string) bool {
	text = strings.TrimLeft(text, "' ")
	return text != "" && strings.ContainsRune("=+-@\t\r\n", rune(text[0]))
}
