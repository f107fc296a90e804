package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/api"
)

// Client calls one server.
type Client struct{ URL string }

var connections = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 512}}

// Disconnect closes the connections that are kept for reuse.
func Disconnect() { connections.CloseIdleConnections() }

// Body is a request's content.
type Body struct {
	Type string
	Data []byte
}

// File is a part of a form.
type File struct {
	Part, Name string
	Data       []byte
}

// Form returns a multipart body.
func Form(files ...File) Body {
	var body bytes.Buffer
	writer := multipart.NewWriter(&body)
	for _, file := range files {
		part, _ := writer.CreateFormFile(file.Part, file.Name) // a buffer takes everything
		_, _ = part.Write(file.Data)
	}
	writer.Close()
	return Body{writer.FormDataContentType(), body.Bytes()}
}

// Pair returns the form of x and y.
func Pair(x, y []byte) Body { return Form(File{"x", "x", x}, File{"y", "y", y}) }

// Files names each input by its place.
func Files(part string, inputs [][]byte) (files []File) {
	for i, data := range inputs {
		files = append(files, File{part, fmt.Sprintf("%06d", i), data})
	}
	return files
}

// Refusal is an answer that is a problem.
type Refusal struct {
	Status int
	Body   string
}

func (r Refusal) Error() string { return fmt.Sprintf("%d %.300s", r.Status, r.Body) }

// Send returns the body of an answer, or a Refusal. headers are names and values in turn.
func (c Client) Send(method, path string, body Body, headers ...string) ([]byte, error) {
	var answer bytes.Buffer
	if err := c.Stream(&answer, method, path, body, headers...); err != nil {
		return nil, err
	}
	return answer.Bytes(), nil
}

// Stream is Send to a writer.
func (c Client) Stream(answer io.Writer, method, path string, body Body, headers ...string) error {
	request, err := http.NewRequest(method, c.URL+path, bytes.NewReader(body.Data))
	if err != nil {
		return err
	}
	for header := range slices.Chunk(append(headers, "Content-Type", body.Type), 2) {
		request.Header.Set(header[0], header[1])
	}
	response, err := connections.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		problem, _ := io.ReadAll(response.Body) // as much of it as came
		return Refusal{response.StatusCode, string(problem)}
	}
	_, err = io.Copy(answer, response.Body)
	return err
}

// Get sends a GET.
func (c Client) Get(path string) ([]byte, error) { return c.Send(http.MethodGet, path, Body{}) }

// Post sends a POST.
func (c Client) Post(path string, body Body) ([]byte, error) {
	return c.Send(http.MethodPost, path, body)
}

// Decode reads an answer as JSON.
func Decode[Value any](answer []byte, err error) (value Value, _ error) {
	if err == nil {
		err = json.Unmarshal(answer, &value)
	}
	return value, err
}

// Submit sends a computation as a job, and returns the job's path.
func (c Client) Submit(path string, body Body) (string, error) {
	job, err := Decode[api.Job](c.Send(http.MethodPost, path, body, "Prefer", "respond-async"))
	return "/v1/jobs/" + job.ID, err
}

// Await returns a job's result once it has ended.
func (c Client) Await(job string) ([]byte, error) {
	if _, err := c.Get(job + "/events"); err != nil {
		return nil, err
	}
	return c.Get(job + "/result")
}

// Metric returns the sum of the samples whose name and labels start with a prefix.
func (c Client) Metric(prefix string) (sum float64, err error) {
	text, err := c.Get("/metrics")
	for line := range strings.SplitSeq(string(text), "\n") {
		if strings.HasPrefix(line, prefix) {
			value, _ := strconv.ParseFloat(line[strings.LastIndexByte(line, ' ')+1:], 64)
			sum += value
		}
	}
	return sum, err
}
