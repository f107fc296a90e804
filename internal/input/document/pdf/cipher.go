package pdf

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"slices"
)

// fileCipher decrypts a file that opens without a password, as one does that only forbids printing or changes.
// The algorithms are those of ISO 32000-2, section 7.6.
type fileCipher struct {
	key []byte
	// method is V2 for RC4, AESV2 or AESV3.
	method string
}

// locked is the cipher of a file that needs a password.
var locked = new(fileCipher)

// emptyPassword is the padding that the standard gives every password.
var emptyPassword = []byte("\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08" +
	"\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a")

func (f *file) unlock() {
	settings := f.get(f.trailer, "Encrypt")
	if settings.kind != dictionary {
		return
	}
	c, keyBytes := &fileCipher{method: "V2"}, f.get(settings, "Length").integer()/8
	if f.get(settings, "V").number >= 4 {
		filter := string(f.get(settings, "StmF").bytes)
		c.method, keyBytes = string(f.get(settings, "CF", filter, "CFM").bytes), 16
	}
	switch revision := f.get(settings, "R").integer(); {
	case !f.get(settings, "Filter").is(name, "Standard"):
	case revision >= 5:
		c.key = modernKey(f.get(settings, "U").bytes, f.get(settings, "UE").bytes, revision)
	default:
		c.key = f.legacyKey(settings, max(5, min(keyBytes, 16)), revision)
	}
	f.cipher = c
	if c.key == nil {
		f.cipher = locked
	}
}

// legacyKey returns the key of revisions 2 to 4, or nil if the password is not empty.
func (f *file) legacyKey(settings value, keyBytes, revision int) []byte {
	var id []byte
	if ids := f.list(f.trailer, "ID"); len(ids) > 0 {
		id = ids[0].bytes
	}
	owner, permissions := f.get(settings, "O").bytes, uint32(int64(f.get(settings, "P").number))
	seed := slices.Concat(emptyPassword, owner[:min(len(owner), 32)])
	seed = append(binary.LittleEndian.AppendUint32(seed, permissions), id...)
	if revision == 4 && f.get(settings, "EncryptMetadata").is(keyword, "false") {
		seed = append(seed, 0xff, 0xff, 0xff, 0xff)
	}
	sum, check, rounds := md5.Sum(seed), emptyPassword, 1
	if revision >= 3 {
		for range 50 {
			sum = md5.Sum(sum[:keyBytes])
		}
		start := md5.Sum(slices.Concat(emptyPassword, id))
		check, rounds = start[:], 20
	}
	for round := range rounds {
		key := bytes.Clone(sum[:keyBytes])
		for i := range key {
			key[i] ^= byte(round)
		}
		check = decryptRC4(key, check)
	}
	if !bytes.HasPrefix(f.get(settings, "U").bytes, check) {
		return nil
	}
	return sum[:keyBytes]
}

// modernKey returns the key of revisions 5 and 6, or nil if the password is not empty.
func modernKey(user, wrapped []byte, revision int) []byte {
	if len(user) < 48 || len(wrapped) < 32 || !bytes.Equal(modernHash(user[32:40], revision), user[:32]) {
		return nil
	}
	return decryptAES(modernHash(user[40:48], revision), make([]byte, aes.BlockSize), wrapped[:32])
}

func modernHash(salt []byte, revision int) []byte {
	first := sha256.Sum256(salt)
	key := first[:]
	for round, done := 1, revision == 5; !done; round++ {
		block, _ := aes.NewCipher(key[:16]) // the length is right
		mixed := bytes.Repeat(key, 64)
		cipher.NewCBCEncrypter(block, key[16:32]).CryptBlocks(mixed, mixed)
		choice := 0
		for _, b := range mixed[:16] {
			choice += int(b)
		}
		hash := sha256.New()
		switch choice % 3 {
		case 1:
			hash = sha512.New384()
		case 2:
			hash = sha512.New()
		}
		hash.Write(mixed)
		key, done = hash.Sum(nil), round >= 64 && int(mixed[len(mixed)-1]) <= round-32
	}
	return key[:32]
}

func (c *fileCipher) decrypt(object value) []byte {
	key, data := c.key, object.bytes
	if c == locked || c.method == "" || c.method == "None" {
		return data
	}
	if c.method != "AESV3" {
		id, generation := object.integer(), object.generation
		seed := append(bytes.Clone(key), byte(id), byte(id>>8), byte(id>>16), byte(generation), byte(generation>>8))
		if c.method == "AESV2" {
			seed = append(seed, "sAlT"...)
		}
		sum := md5.Sum(seed)
		key = sum[:min(len(key)+5, len(sum))]
	}
	if c.method == "V2" {
		return decryptRC4(key, data)
	}
	if len(data) < 2*aes.BlockSize {
		return nil
	}
	padded := decryptAES(key, data[:aes.BlockSize], data[aes.BlockSize:len(data)&^(aes.BlockSize-1)])
	return padded[:max(0, len(padded)-int(padded[len(padded)-1]))]
}

func decryptRC4(key, data []byte) []byte {
	out := make([]byte, len(data))
	if stream, err := rc4.NewCipher(key); err == nil {
		stream.XORKeyStream(out, data)
	}
	return out
}

// decryptAES gives zeros for a key of a wrong length.
func decryptAES(key, iv, data []byte) []byte {
	out := make([]byte, len(data))
	if block, err := aes.NewCipher(key); err == nil {
		cipher.NewCBCDecrypter(block, iv).CryptBlocks(out, data)
	}
	return out
}
