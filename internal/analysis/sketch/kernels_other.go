//go:build !amd64 || purego

package sketch

func choose(masks []uint32, data []byte, k int, limit uint32) int {
	return chooseGo(masks, data, k, limit)
}
