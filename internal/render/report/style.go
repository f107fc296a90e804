package report

import (
	"crypto/sha256"
	"encoding/base64"
	"strings"
)

// StyleHash returns the source by which a Content-Security-Policy admits the reports' style sheet, and no other.
func StyleHash() string {
	var top strings.Builder
	_ = templates().ExecuteTemplate(&top, "top", "") // the template is compiled in, and a builder takes everything
	_, style, _ := strings.Cut(top.String(), "<style>")
	style, _, _ = strings.Cut(style, "</style>")
	sum := sha256.Sum256([]byte(style))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
