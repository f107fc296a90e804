package render

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"mime/multipart"
	"net/textproto"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
)

// allOf returns the format that holds one result in each of the others, as a multipart form. With it, a client that
// cannot tell which it will need has them all from one computation. A format that cannot hold the result is left out.
func allOf(formats []Format) Format {
	boundary := rand.Text() // so that no user's text can hold it
	return Format{
		Name:      "all",
		mediaType: "multipart/form-data; boundary=" + boundary,
		Write: func(w io.Writer, result answer.Result) error {
			form := multipart.NewWriter(w)
			if err := form.SetBoundary(boundary); err != nil {
				return err
			}
			for _, f := range formats {
				if _, refusal := f.Admit(ExtentOf(result)); refusal != nil {
					continue
				}
				if err := writePart(form, f, result); err != nil {
					return err
				}
			}
			return form.Close()
		},
		admit: func(e Extent) (most int64, _ error) {
			for _, f := range formats {
				memoryBytes, _ := f.Admit(e) // one that refuses is left out
				most = max(most, memoryBytes)
			}
			return most, nil
		},
	}
}

// writePart writes a file that is named after its format, and then any warnings of that format as a field.
func writePart(form *multipart.Writer, f Format, result answer.Result) error {
	part, err := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition(f.Name, f.Name)},
		"Content-Type":        {f.MediaType()},
	})
	if err != nil {
		return err
	}
	if err := f.Write(part, result); err != nil {
		return err
	}
	warnings := f.Warnings(result)
	if len(warnings) == 0 {
		return nil
	}
	field, err := form.CreateFormField(f.Name + "_warnings")
	if err != nil {
		return err
	}
	return json.NewEncoder(field).Encode(warnings)
}
