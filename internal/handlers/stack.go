package handlers

// growStack gives the calling goroutine the stack that a computation needs. Each connection starts with a small one,
// and the runtime would otherwise double it several times, deep in the request, where each move costs far more.
//
//go:noinline
func growStack() {
	var frame [40 << 10]byte
	keep(frame[:])
}

//go:noinline
func keep([]byte) {}
