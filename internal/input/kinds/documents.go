package kinds

import (
	"bytes"
	"strings"

	"github.com/ncdserver/ncdserver/internal/input/document"
	"github.com/ncdserver/ncdserver/internal/input/document/pdf"
	"github.com/ncdserver/ncdserver/internal/input/reading"
)

// zipThat tests the members of a zip file.
func zipThat(is func(document.Parts) bool) func(*File) bool {
	return func(f *File) bool { return f.Members != nil && is(f.Members) }
}

func office(folder string) func(*File) bool {
	return zipThat(func(parts document.Parts) bool { return parts.IsOffice(folder) })
}

func zipHolding(name string) func(*File) bool {
	return zipThat(func(parts document.Parts) bool { return parts.Has(name) })
}

func isPDF(f *File) bool { return pdf.Is(f.Head) }

// asText prepares what a reader of documents finds. A document without text stays as it is.
func asText(step string, read Reader) Reader {
	return func(r *reading.Reading, file *File, data []byte) ([]byte, error) {
		text, err := read(r, file, data)
		if text == nil || err != nil {
			return data, err
		}
		r.Did(step)
		return readDocumentText(r, text)
	}
}

func zipped(step string, read func(*reading.Reading, document.Parts, int) ([]byte, error)) Reader {
	return asText(step, func(r *reading.Reading, file *File, data []byte) ([]byte, error) {
		return read(r, file.Members, len(data))
	})
}

func readNotebook(r *reading.Reading, _ *File, data []byte) ([]byte, error) {
	notebook, err := document.ReadNotebook(r, data)
	if err != nil {
		return nil, err
	}
	return notebook.Source(false), nil
}

// readCompoundFile knows Microsoft's older container by the names of its streams. Installers use it too, and they are
// compared as their bytes like any program.
func readCompoundFile(r *reading.Reading, _ *File, data []byte) ([]byte, error) {
	for _, known := range []struct{ stream, what, cure string }{
		{"EncryptedPackage", "an Office document that needs a password", "save it without one"},
		{"WordDocument", "a .doc file", "save it as .docx"},
		{"PowerPoint Document", "a .ppt file", "save it as .pptx"},
		{"Workbook", "an .xls file", "save it as .xlsx"},
		{"__properties_version1.0", "an Outlook message", "save it as text"},
	} {
		inUTF16 := strings.Join(strings.Split(known.stream, ""), "\x00") + "\x00\x00\x00"
		if bytes.Contains(data, []byte(inUTF16)) {
			r.CannotRead(known.what, known.cure)
			break
		}
	}
	return data, nil
}

// isWebArchive recognises the .mht files of Chrome and of Word. A mail has other headers first.
func isWebArchive(text []byte) bool {
	return bytes.HasPrefix(text, []byte("From: <Saved by ")) ||
		bytes.HasPrefix(text, []byte("MIME-Version: 1.0\r\nContent-Type: multipart/related;"))
}

// isFlatOfficeXML recognises the documents that Word and LibreOffice can save as one XML file.
func isFlatOfficeXML(text []byte) bool {
	text = text[:min(len(text), 300)]
	return bytes.HasPrefix(text, []byte("<?xml")) &&
		(bytes.Contains(text, []byte("<?mso-application")) || bytes.Contains(text, []byte("<office:document ")))
}
