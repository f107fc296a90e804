package testkit

import (
	"bytes"
	"math/rand/v2"
)

func source(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0x6e6364)) }

// Text returns n bytes that compress about as prose does. Each seed has a vocabulary of its own.
func Text(seed, n int) []byte {
	const letters = "eeeeeeeeeetttttttaaaaaaoooooiiiiinnnnnssssshhhhrrrrdddllluuccmmwfgypbvk"
	random := source(seed)
	words := make([][]byte, 20_000)
	for i := range words {
		for range 2 + random.IntN(min(3+i/10, 8)) {
			words[i] = append(words[i], letters[random.IntN(len(letters))])
		}
	}
	rank := rand.NewZipf(random, 1.15, 2, uint64(len(words)-1))
	text := make([]byte, 0, n+16)
	for len(text) < n {
		text = append(text, words[rank.Uint64()]...)
		text = append(text, "           \n"[random.IntN(12)])
	}
	return text[:n:n]
}

// DNA returns n independent upper-case bases.
func DNA(seed, n int) []byte {
	bases := Noise(seed, n)
	for i, b := range bases {
		bases[i] = "ACGT"[b&3]
	}
	return bases
}

// Noise returns n bytes that nothing compresses.
func Noise(seed, n int) []byte {
	random := source(seed)
	noise := make([]byte, n)
	for i := range noise {
		noise[i] = byte(random.Uint32())
	}
	return noise
}

// Edited returns a copy of data in which about one byte in oneIn is replaced by another of its bytes.
func Edited(seed int, data []byte, oneIn int) []byte {
	random := source(seed)
	edited := bytes.Clone(data)
	for range (len(data) + oneIn - 1) / oneIn {
		at, replacement := random.IntN(len(data)), data[random.IntN(len(data))]
		for try := 0; try < 50 && replacement == data[at]; try++ {
			replacement = data[random.IntN(len(data))]
		}
		edited[at] = replacement
	}
	return edited
}
