package ncd_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strconv"

	"github.com/ncdserver/ncdserver/ncd"
)

var texts = []ncd.Item{
	{Name: "cat", Label: "pets", Data: []byte("The cat sat on the mat and watched the birds in the garden.")},
	{Name: "dog", Label: "pets", Data: []byte("The dog sat on the mat and watched the cat in the garden.")},
	{Name: "rise", Label: "markets", Data: []byte("Shares rose sharply after the bank cut its interest rate.")},
	{Name: "fall", Label: "markets", Data: []byte("Shares fell sharply after the bank raised its interest rate.")},
}

func ExampleDistance() {
	draft := []byte("The quick brown fox jumps over the lazy dog.")
	final := []byte("The quick brown fox jumped over the lazy dogs.")
	result, err := ncd.Distance(context.Background(), draft, final)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("alike:", result.NCD < 0.5, "reliable:", result.Reliable)
	// Output: alike: true reliable: true
}

// gzip sees 32 KiB at a time, so it cannot find a longer input in its own copy. The result says so.
func ExampleDistance_warnings() {
	var long []byte
	for i := range 20_000 {
		long = strconv.AppendInt(long, int64(i*i), 36)
	}
	result, err := ncd.Distance(context.Background(), long, long, ncd.Codec("gzip"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f %v %s\n", result.NCD, result.Reliable, result.Warnings[0].Code)
	// Output: 1.0 false window_exceeded
}

func ExampleMatrix() {
	result, err := ncd.Matrix(context.Background(), texts)
	if err != nil {
		log.Fatal(err)
	}
	for i, row := range result.Distances {
		for j := range i {
			if row[j] < 0.7 {
				fmt.Println(result.Names[j], "is like", result.Names[i])
			}
		}
	}
	// Output:
	// cat is like dog
	// rise is like fall
}

func ExampleNearest() {
	queries := []ncd.Item{{Data: []byte("Shares rose sharply after the bank held its interest rate.")}}
	result, err := ncd.Nearest(context.Background(), queries, texts, ncd.K(2))
	if err != nil {
		log.Fatal(err)
	}
	found := result.Results[0]
	fmt.Println(found.Label, found.Neighbors[0].Name, found.Neighbors[1].Name)
	// Output: markets rise fall
}

func ExampleError() {
	_, err := ncd.Matrix(context.Background(), texts, ncd.Codec("gzip:12"))
	if refusal, ok := errors.AsType[*ncd.Error](err); ok {
		fmt.Printf("%s: %s\n", refusal.Code, refusal.Detail)
	}
	// Output: unknown_level: gzip has no level "12"; use 1 to 9, fast or best
}
