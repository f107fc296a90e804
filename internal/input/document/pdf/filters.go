package pdf

import (
	"bytes"
	"compress/lzw"
	"encoding/ascii85"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/zlib"
	tifflzw "golang.org/x/image/tiff/lzw"

	"github.com/ncdserver/ncdserver/internal/input/reading"
)

// mustDecode appends the content of a stream that the text depends on.
func (f *file) mustDecode(out []byte, object value) []byte {
	out, err := f.decode(out, object, math.MaxInt)
	if err != nil {
		f.fail(reading.Damaged("PDF", err))
	}
	return out
}

// decode appends the content of a stream, or stops soon after maxBytes. Its error is that of the stream alone.
func (f *file) decode(out []byte, object value, maxBytes int) ([]byte, error) {
	if object.kind != stream {
		return out, errors.New("a stream is missing")
	}
	data := object.bytes
	if f.cipher != nil && f.take(len(data)) {
		data = f.cipher.decrypt(object)
	}
	filters, settings := f.list(object, "Filter"), f.list(object, "DecodeParms")
	if len(filters) == 0 || len(data) == 0 {
		return f.readAll(out, bytes.NewReader(data), maxBytes)
	}
	for i, filter := range filters {
		var setting value
		if i < len(settings) {
			setting = f.resolve(settings[i])
		}
		var before []byte
		if i == len(filters)-1 {
			before = out
		}
		content, err := f.openFilter(string(f.resolve(filter).bytes), setting, data)
		if err != nil {
			return out, err
		}
		if data, err = f.readAll(before, content, maxBytes); err != nil {
			return out, err
		}
		data = data[:len(before)+f.unpredict(data[len(before):], setting)]
	}
	return data, nil
}

func (f *file) openFilter(filter string, setting value, data []byte) (_ io.Reader, err error) {
	packed := bytes.NewReader(data)
	switch filter {
	case "FlateDecode", "Fl":
		if f.inflater == nil {
			f.inflater, err = zlib.NewReader(packed)
		} else {
			err = f.inflater.(zlib.Resetter).Reset(packed, nil)
		}
		return f.inflater, err
	case "LZWDecode", "LZW":
		if early := f.get(setting, "EarlyChange"); early.kind == number && early.number == 0 {
			return lzw.NewReader(packed, lzw.MSB, 8), nil
		}
		return tifflzw.NewReader(packed, tifflzw.MSB, 8), nil
	case "ASCII85Decode", "A85":
		data, _, _ = bytes.Cut(bytes.TrimPrefix(data, []byte("<~")), []byte("~"))
		return ascii85.NewDecoder(bytes.NewReader(data)), nil
	case "ASCIIHexDecode", "AHx":
		return bytes.NewReader(fromHex(data)), nil
	case "Crypt":
		return packed, nil
	}
	return nil, fmt.Errorf("a stream has the filter %q, which is not read", filter)
}

func (f *file) readAll(out []byte, content io.Reader, maxBytes int) ([]byte, error) {
	for start := len(out); f.err == nil && len(out)-start < maxBytes; {
		grown, err := f.Grow(out, 1)
		if err != nil {
			f.fail(err)
			break
		}
		n, err := content.Read(grown[len(grown):cap(grown)])
		out = grown[:len(grown)+n]
		f.spend(n)
		// Many writers leave out a stream's checksum.
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) && len(out) > start {
			break
		}
		if err != nil {
			return out, err
		}
	}
	return out, nil
}

// unpredict undoes PNG's row filters in place, and returns the new length. Only indexes use them, a byte a column.
func (f *file) unpredict(data []byte, setting value) int {
	columns := max(1, f.get(setting, "Columns").integer())
	if f.get(setting, "Predictor").number < 10 || columns > len(data) {
		return len(data)
	}
	above, n := make([]byte, columns), 0
	for rest := data; len(rest) > columns; rest = rest[columns+1:] {
		method, row := rest[0], data[n:n+columns]
		var left, corner byte
		for i, b := range rest[1 : columns+1] {
			left, corner = b+predict(method, int(left), int(above[i]), int(corner)), above[i]
			row[i] = left
		}
		above, n = row, n+columns
	}
	return n
}

func predict(method byte, left, above, corner int) byte {
	switch method {
	case 1:
		return byte(left)
	case 2:
		return byte(above)
	case 3:
		return byte((left + above) / 2)
	case 4:
		miss := func(guess int) int { return max(left+above-corner-guess, guess-left-above+corner) }
		best := left
		for _, guess := range []int{above, corner} {
			if miss(guess) < miss(best) {
				best = guess
			}
		}
		return byte(best)
	}
	return 0
}
