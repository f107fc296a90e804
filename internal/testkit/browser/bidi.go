package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// object is the parameters of a command.
type object = map[string]any

// message is an answer to a command, or an event.
type message struct {
	Type    string // success, error or event
	ID      int
	Result  json.RawMessage
	Error   string
	Message string
	Method  string
	Params  json.RawMessage
}

// connection speaks WebDriver BiDi: https://www.w3.org/TR/webdriver-bidi/.
type connection struct {
	socket *websocket.Conn
	closed chan struct{}

	mutex   sync.Mutex
	lastID  int
	waiting map[int]chan message
	events  []message
}

func dial(ctx context.Context, url string) (*connection, error) {
	socket, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1) // a screenshot is one message
	c := &connection{socket: socket, closed: make(chan struct{}), waiting: map[int]chan message{}}
	go c.receive()
	return c, nil
}

func (c *connection) receive() {
	defer close(c.closed)
	for {
		var m message
		if wsjson.Read(context.Background(), c.socket, &m) != nil {
			return
		}
		c.mutex.Lock()
		if m.Type == "event" {
			c.events = append(c.events, m)
		} else if answer, found := c.waiting[m.ID]; found {
			answer <- m
			delete(c.waiting, m.ID)
		}
		c.mutex.Unlock()
	}
}

// takeEvents returns the events that have come since it was last called.
func (c *connection) takeEvents() []message {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	events := c.events
	c.events = nil
	return events
}

// call sends a command, and decodes its answer into result unless that is nil.
func (c *connection) call(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	answer := make(chan message, 1)
	c.mutex.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = answer
	c.mutex.Unlock()

	if err := wsjson.Write(ctx, c.socket, object{"id": id, "method": method, "params": params}); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	select {
	case m := <-answer:
		if m.Type == "error" {
			return fmt.Errorf("%s: %s: %s", method, m.Error, m.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-c.closed:
		return fmt.Errorf("%s: the browser has gone", method)
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", method, ctx.Err())
	}
}
