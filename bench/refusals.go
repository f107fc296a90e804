package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/testkit/rig"
)

// An oversized archive has so many members of this size, which is under the limit for one object.
const members, memberBytes = 1000, 100 << 20

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	must(writer.Write(data))
	check(writer.Close())
	return packed.Bytes()
}

func oversizedTar() (packed []byte) {
	zeros := gzipped(make([]byte, memberBytes))
	for i := range members {
		var header bytes.Buffer
		check(tar.NewWriter(&header).WriteHeader(&tar.Header{Name: fmt.Sprint(i), Size: memberBytes}))
		packed = append(append(packed, gzipped(header.Bytes())...), zeros...)
	}
	return packed
}

func oversizedZip() []byte {
	var deflated, archive bytes.Buffer
	zeros, writer := make([]byte, memberBytes), zip.NewWriter(&archive)
	deflater := must(flate.NewWriter(&deflated, flate.DefaultCompression))
	must(deflater.Write(zeros))
	check(deflater.Close())
	header := zip.FileHeader{
		Method: zip.Deflate, CRC32: crc32.ChecksumIEEE(zeros), CompressedSize64: uint64(deflated.Len()),
		UncompressedSize64: memberBytes,
	}
	for i := range members {
		header.Name = fmt.Sprint(i)
		must(must(writer.CreateRaw(new(header))).Write(deflated.Bytes()))
	}
	check(writer.Close())
	return archive.Bytes()
}

// repeated yields one piece again and again. A limit on it keeps the load bounded even if the server never refuses.
type repeated []byte

func (r repeated) Read(p []byte) (int, error) { return copy(p, r), nil }

// refusals sends what no server could take to one with 1 GiB, while ordinary requests go on.
func (l *lab) refusals() {
	server := l.start("--memory=1GiB")
	pair := smallPair(server)
	var sending atomic.Bool
	sending.Store(true)
	ordinary := make(chan []time.Duration)
	go func() {
		var times []time.Duration
		for ; sending.Load(); time.Sleep(5 * time.Millisecond) {
			times = append(times, once(func() { check(pair.send(server)) }))
		}
		ordinary <- times
	}()
	header("Sent", "To", "Refused in", "As", "Naming")
	send := func(name, path, mediaType string, body io.Reader) {
		var problem api.Problem
		took := once(func() {
			response, err := http.Post(server.URL+path, mediaType, body)
			check(err)
			defer response.Body.Close()
			check(json.NewDecoder(response.Body).Decode(&problem))
		})
		expect(problem.Status/100 == 4, "%s: %+v", name, problem)
		row(name, strings.Split(path, "?")[0], took, fmt.Sprint(problem.Status, " ", problem.Code),
			flagPattern.FindString(problem.Detail))
	}
	sendForm := func(name, path string, body rig.Body) { send(name, path, body.Type, bytes.NewReader(body.Data)) }
	const toImport = "/v1/corpora/c/import"
	nested := []byte("core")
	for range 50 {
		nested = gzipped(nested)
	}
	for _, file := range []rig.File{
		{Name: "100 GB.tar.gz", Data: oversizedTar()}, {Name: "100 GB.zip", Data: oversizedZip()},
		{Name: "50 layers.gz", Data: nested},
	} {
		sendForm(file.Name, "/v1/ncd", rig.Pair(file.Data, nil))
		file.Part = "files"
		sendForm(file.Name, "/v1/matrix", rig.Form(file))
		sendForm(file.Name, toImport, rig.Form(file))
	}
	endless := func(start string) io.Reader {
		return io.MultiReader(strings.NewReader(start),
			io.LimitReader(repeated(bytes.Repeat([]byte("a"), 1<<16)), 8<<30))
	}
	const form = "multipart/form-data; boundary=b"
	const filePart = "--b\r\nContent-Disposition: form-data; name=\"files\"; filename=\"f\"\r\n\r\n"
	send("An endless part", "/v1/matrix", form, endless(filePart))
	send("An endless part", toImport, form, endless(filePart))
	send("An endless body", "/v1/objects", "text/plain", endless(""))
	send("An endless string", "/v1/ncd", "application/json", endless(`{"x": {"text": "`))
	for _, path := range []string{"/v1/matrix", toImport} {
		send("A million parts", path, form, strings.NewReader(strings.Repeat(filePart+"a\r\n", 1e6)+"--b--"))
	}
	send("JSON a million deep", "/v1/tree", "application/json",
		strings.NewReader(`{"matrix": `+strings.Repeat("[", 1e6)))
	sendForm("50,000 items", "/v1/matrix", rig.Form(rig.Files("files", tinyTexts(50_000))...))
	sendForm("Hours of work", "/v1/matrix?codec=bzip2", rig.Form(rig.Files("files", pieces(logs(20e6), 1000))...))
	sending.Store(false)
	times := <-ordinary
	fmt.Printf("\nMeanwhile all %d ordinary pairs were answered, the slowest in %s. Peak memory was %s.\n",
		len(times), percentile(times, 100).Round(time.Millisecond), megabytes(server.PeakBytes()))
}

var flagPattern = regexp.MustCompile(`--[a-z-]+`)
