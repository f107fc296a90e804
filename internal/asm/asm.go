// Package asm has the shorthands that the programs which write our assembly share. The service does not import it.
package asm

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // Instructions read as assembly.
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // So do operands.
	"github.com/mmcloughlin/avo/reg"
)

// Pointer loads a parameter that is an address.
func Pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

var constants = map[string]Mem{}

// Bytes returns a constant of 32 bytes. A name stands for one constant, however often it is asked for.
func Bytes(name string, lane func(i int) byte) Mem {
	if _, known := constants[name]; !known {
		constants[name] = GLOBL(name, RODATA|NOPTR)
		for start := 0; start < 32; start += 8 {
			var quad uint64
			for i := range 8 {
				quad |= uint64(lane(start+i)) << (8 * i)
			}
			DATA(start, U64(quad))
		}
	}
	return constants[name]
}

// Vector returns a constant of 16-bit lanes.
func Vector(name string, lane func(i int) uint16) Mem {
	return Bytes(name, func(i int) byte { return byte(lane(i/2) >> (i % 2 * 8)) })
}

// Words returns a constant with one value in all of its 16-bit lanes.
func Words(name string, value uint16) Mem { return Vector(name, func(int) uint16 { return value }) }

// DoubleWords returns a register with one value in all of its 32-bit lanes.
func DoubleWords(name string, value uint32) reg.VecVirtual {
	return Into(VPBROADCASTD, ConstData(name, U32(value)))
}

// Into runs an instruction, of any of avo's signatures, with a new vector as its destination.
func Into(instruction any, sources ...Op) reg.VecVirtual { return run(instruction, sources, YMM()) }

// Half is like Into, for vectors of 128 bits.
func Half(instruction any, sources ...Op) reg.VecVirtual { return run(instruction, sources, XMM()) }

func run(instruction any, sources []Op, result reg.VecVirtual) reg.VecVirtual {
	switch emit := instruction.(type) {
	case func(Op, Op):
		emit(sources[0], result)
	case func(Op, Op, Op):
		emit(sources[0], sources[1], result)
	case func(Op, Op, Op, Op):
		emit(sources[0], sources[1], sources[2], result)
	default:
		instruction.(func(...Op))(append(sources, result)...)
	}
	return result
}

// Holding returns a register that holds a value.
func Holding(value uint64) reg.GPVirtual {
	r := GP64()
	MOVQ(U64(value), r)
	return r
}

// Cleared returns a register that holds 0.
func Cleared() reg.GPVirtual {
	r := GP64()
	XORL(r.As32(), r.As32())
	return r
}

// Zeros returns a vector of zeros.
func Zeros() reg.VecVirtual {
	v := YMM()
	VPXOR(v, v, v)
	return v
}
