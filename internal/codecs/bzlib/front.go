package bzlib

import "encoding/binary"

// moveToFrontGo replaces the lowest byte of each run by its rank in a list that starts as used.
func moveToFrontGo(runs []uint32, used []byte) {
	var bytes [256]byte
	copy(bytes[:], used)
	// The list has eight bytes to a word, lowest first.
	var list [len(bytes) / 8]uint64
	for i := range list {
		list[i] = binary.LittleEndian.Uint64(bytes[8*i:])
	}
	for at, run := range runs {
		b := uint64(byte(run))
		for i, carried := 0, b; ; i++ {
			word := list[i]
			if found := zeroBytes(word ^ b*lowBits); found != 0 {
				runs[at], list[i] = run&^0xff|uint32(8*i+firstByte(found)), pushUpTo(word, carried, found)
				break
			}
			list[i], carried = word<<8|carried, word>>56
		}
	}
}

// pushUpTo puts b in the lowest byte of word, and moves the others up as far as the one that found marks.
func pushUpTo(word, b, found uint64) uint64 {
	return word ^ (word^(word<<8|b))&(found^(found-1))
}
